"""A loaded data set, and the questions that can be put to it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from threading import RLock
from typing import Any, Protocol, runtime_checkable

from mrdm.errors import MrdmError
from mrdm.grounding.definitions import Definitions
from mrdm.grounding.inference.key import explain_no_key
from mrdm.grounding.sheets import read_again
from mrdm.grounding.thresholds import read_definition
from mrdm.logic.constants import to_python
from mrdm.logic.language import DEFAULT_MAX_VARS, Bias, Language
from mrdm.logic.literals import Predicate
from mrdm.logic.modes import Role
from mrdm.logic.program import Program
from mrdm.logic.relations import Relations
from mrdm.logic.rules import RULE_SECONDS
from mrdm.logic.schema import Schema
from mrdm.logic.terms import members
from mrdm.runtime.wording import counted
from mrdm.syntax.parser import parse_term
lazy from mrdm.engine.queries import Check, QueryEngine, Typed
lazy from mrdm.grounding.derived.asked import with_asked
lazy from mrdm.grounding.derived.language import has_full_language
lazy from mrdm.grounding.evaluation import declared_bias, evaluate
lazy from mrdm.grounding.inference.modefile import mode_lines
lazy from mrdm.readers.tables.reports import unused_columns
lazy from mrdm.runtime.budget import cores
lazy from mrdm.syntax.queries import TypedQuery, parse_query

_KEPT = 4


@runtime_checkable
class Mined(Protocol):
    @property
    def literals(self) -> Sequence[str]: ...
    @property
    def types(self) -> Sequence[str]: ...
    @property
    def distinct(self) -> bool: ...


type QueryLike = str | Sequence[str] | Mined
type Value = str | int | float


class Database:
    """Facts, rules and modes. It can be pickled, and shares nothing with any other database.

    A query is text such as `"drug(D), atm(D, A, cl)"`, a list of literals, or a mined query. With
    `distinct`, variables of one type take different values; graphs and mined queries bring that.
    Queries are answered by SWI-Prolog.
    """

    def __init__(self, program: Program, *, rule_seconds: float = RULE_SECONDS) -> None:
        self.program = program
        self.rule_seconds = rule_seconds
        self._lock = RLock()
        self._evaluated: list[tuple[Bias, int | None, Relations]] = []
        self._engine: tuple[Relations, QueryEngine] | None = None
        self._reread: Database | None = None
        self._whole: Database | None = None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_lock": None, "_engine": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=RLock())

    def __repr__(self) -> str:
        return f"<Database of {self.summary}>"

    @property
    def summary(self) -> str:
        program = self.program
        rules = sum(map(len, program.rules.clauses.values()))
        counts = {"fact": len(program.facts), "rule": rules, "mode": len(program.declared.modes)}
        return ", ".join(counted(n, noun) for noun, n in counts.items() if n) or "nothing"

    @property
    def files(self) -> tuple[Path, ...]:
        """Every file that was read, included ones too."""
        return tuple(self.program.log.files.values())

    @property
    def bias(self) -> Bias:
        """The key and the modes, as declared or inferred."""
        if self.program.key.head is None:
            raise MrdmError(explain_no_key(self.program))
        return declared_bias(self.program.key.head, self.program)

    @property
    def notes(self) -> tuple[str, ...]:
        """How the data was understood: the links that were used, the settings that were not."""
        return self.notes_for(self.bias if self.program.key.head else None)

    def notes_for(self, bias: Bias | None) -> tuple[str, ...]:
        """The notes, and the columns that this language does not use."""
        notes = tuple(self.program.log.notes)
        if not (bias and self.program.sheets and self.schema and self.schema.key):
            return notes
        definitions = Definitions(self.program, bias, self.rule_seconds)
        used = {mode.predicate for mode in bias.modes}
        unused = unused_columns(self.schema, used.union(*map(definitions.needs, used)))
        return (*notes, unused) if unused else notes

    @property
    def schema(self) -> Schema | None:
        """What each column of the tables is taken for, if there are tables."""
        return self.program.schema

    def read_for(self, bias: Bias) -> Database:
        """This data, with its tables read as those were that the bias is from."""
        if not self.program.sheets or bias.schema in (
            None,
            self.schema,
            self.program.options.schema,
        ):
            return self
        with self._lock:
            if self._reread is None or self._reread.program.options.schema != bias.schema:
                stored = replace(bias.schema or Schema(), is_stored=True)
                program = read_again(self.program, stored, self.rule_seconds)
                self._reread = Database(program, rule_seconds=self.rule_seconds)
            return self._reread

    def with_all_keys(self) -> Database:
        """Also those without a class, which a model is to predict. Then none has a class."""
        if not self.program.key.has_unclassed:
            return self
        with self._lock:
            if self._whole is None:
                key = replace(self.program.key, sources=[], has_unclassed=False)
                program = replace(self.program, key=key)
                self._whole = Database(program, rule_seconds=self.rule_seconds)
            return self._whole

    def mode_file(self) -> str:
        """The modes and the cut points as Prolog text, to edit and to load beside the data."""
        bias = self.relations(max(DEFAULT_MAX_VARS, len(self.bias.key.slots))).bias
        return "".join(f"{line}\n" for line in mode_lines(self.program, bias))

    @property
    def max_vars_served(self) -> int | None:
        """For a part of a split database, the most variables that it was cut for."""
        return self.program.declared.max_vars_served

    @property
    def key_count(self) -> int:
        bias = self.bias
        evaluated = (relations for asked, _, relations in self._evaluated if asked == bias)
        return len((next(evaluated, None) or self.relations(len(bias.key.slots))).keys)

    def keys(self, bias: Bias | None = None) -> Relations:
        """The relations of no mode."""
        bias = bias or self.bias
        return self.relations(len(bias.key.slots), Bias(bias.key, (), schema=bias.schema))

    def relations(self, max_vars: int, bias: Bias | None = None) -> Relations:
        """The keys and ground facts that queries of up to `max_vars` variables can use.

        A `bias`, such as a stored result's, takes the place of the data's own.
        """
        bias = bias or self.bias
        if (other := self.read_for(bias)) is not self:
            return other.relations(max_vars, bias)
        self._check_served(max_vars)
        with self._lock:
            for asked, served, relations in self._evaluated:
                if bias in (asked, relations.bias) and served in (None, max_vars):
                    return relations
            definitions = Definitions(self.program, bias, self.rule_seconds)
            relations, serves_any = evaluate(definitions, bias, max_vars)
            entry = bias, None if serves_any else max_vars, relations
            self._evaluated = [entry, *self._evaluated[: _KEPT - 1]]
            return relations

    def count(self, query: QueryLike, *, distinct: bool | None = None) -> int:
        """The number of keys for which the query has an answer."""
        typed, relations, distinct = self._prepare(query, distinct)
        with self._lock:
            return self._prolog(relations).count(typed[:2], distinct=distinct)

    def support(self, query: QueryLike, *, distinct: bool | None = None) -> float:
        """The count as a share of all keys."""
        return self.count(query, distinct=distinct) / max(1, self.key_count)

    def answers(
        self, query: QueryLike, *, distinct: bool | None = None, spelt: bool = False
    ) -> list[dict[str, Value]]:
        """The different bindings of the query's named variables.

        An atom comes as a str and a number as a number or, with `spelt`, all as Prolog text.
        """
        typed, relations, distinct = self._prepare(query, distinct)
        with self._lock:
            rows = self._prolog(relations).answers(typed[:2], distinct=distinct)
        named = [at for at in range(len(typed.names)) if at not in typed.anonymous]
        names = [typed.names[at] for at in named]
        unique = dict.fromkeys(tuple(row[at] for at in named) for row in rows)
        return [dict(zip(names, row, strict=True)) for row in _values(unique, relations, spelt)]

    def covered(self, query: QueryLike, *, distinct: bool | None = None) -> list[tuple[Value, ...]]:
        """The keys for which the query has an answer, each as a tuple of its arguments."""
        typed, relations, distinct = self._prepare(query, distinct)
        with self._lock:
            keys = self._prolog(relations).keys(typed[:2], distinct=distinct)
        return _values(keys, relations, spelt=False)

    def closure(self, query: QueryLike, *, distinct: bool | None = None) -> tuple[str, ...]:
        """The query's literals, then all others on its variables that hold in all its answers."""
        typed, relations, distinct = self._prepare(query, distinct)
        with self._lock:
            (check,) = self._prolog(relations).check([typed[:2]], distinct=distinct)
        if not check.count:
            raise MrdmError("the query has no answers, so every literal is in its closure")
        return tuple(map(typed.spell, (*typed.literals, *check.added)))

    def check(
        self, language: Language, queries: Iterable[Typed], *, jobs: int | None = None
    ) -> Iterator[Check]:
        """For each query of the language, in order, Prolog's counts and what its closure adds.

        A query is its literals, the key atom first, and the type of each variable.
        """
        engine = self.checker(language)
        return engine.check(queries, distinct=language.distinct, jobs=jobs or cores())

    def checker(self, language: Language) -> QueryEngine:
        """An engine that has run the rules for itself, and has no relation of the search's."""
        if (other := self.read_for(language.bias)) is not self:
            return other.checker(language)
        self._check_served(language.max_vars)
        with self._lock:
            definitions = Definitions(self.program, language.bias, self.rule_seconds, is_check=True)
            return QueryEngine(evaluate(definitions, language.bias, language.max_vars)[0])

    def _check_served(self, max_vars: int) -> None:
        if self.max_vars_served is not None and max_vars > self.max_vars_served:
            raise MrdmError(
                f"this part was cut for {self.max_vars_served} variables, and lacks facts that "
                f"{max_vars} can reach; split again with --max-vars {max_vars}"
            )

    def _prepare(
        self, query: QueryLike, distinct: bool | None
    ) -> tuple[TypedQuery, Relations, bool]:
        if isinstance(query, Mined):
            distinct = query.distinct if distinct is None else distinct
            text = ", ".join(query.literals)
            typed = parse_query(text, asked := self._bias_for(text), types=query.types)
        else:
            text = query if isinstance(query, str) else ", ".join(query)
            distinct = self.program.declared.distinct if distinct is None else distinct
            typed = parse_query(text, asked := self._bias_for(text), distinct=distinct)
        if asked.derivations:
            bias = _with_thresholds(asked, typed, self.program)
            with self._lock:
                definitions = Definitions(self.program, bias, self.rule_seconds, in_prolog=True)
                return typed, evaluate(definitions, bias, len(typed.types))[0], bool(distinct)
        bias = _with_thresholds(self.relations(len(typed.types), asked).bias, typed, self.program)
        return typed, self.relations(len(typed.types), bias), bool(distinct)

    def _bias_for(self, query: str) -> Bias:
        """A query on tables may use any predicate of their full language."""
        if not has_full_language(self.program):
            return self.bias
        goals = members(parse_term(query.strip().removeprefix("?-"), "<query>"))
        return with_asked(self.bias, goals, self.program)

    def _prolog(self, relations: Relations) -> QueryEngine:
        if self._engine is None or self._engine[0] is not relations:
            self._engine = relations, QueryEngine(relations)
        return self._engine[1]


def _with_thresholds(bias: Bias, query: TypedQuery, program: Program) -> Bias:
    """A user may ask about a threshold that is not one of the cut points, if a rule can tell."""
    cut_points = {}
    for mode, points in bias.cut_points.items():
        position = [slot.role for slot in mode.slots].index(Role.CONSTANT)
        asked = [one.args[position] for one in query.literals if one.predicate == mode.predicate]
        new = [arg for arg in asked if isinstance(arg, str)]
        cut_points[mode] = tuple(dict.fromkeys([*points, *new]))
        known = {point for own in bias.cut_points.values() for point in own}
        if {*new} - known and _is_only_stated(mode.predicate, bias, program):
            raise MrdmError(f"{mode} is stated only at its cut points, {', '.join(points)}")
    return replace(bias, cut_points=cut_points)


def _is_only_stated(predicate: Predicate, bias: Bias, program: Program) -> bool:
    ruled = {
        *program.rules.clauses,
        *(read_definition(text)[0].predicate for text in bias.definitions),
    }
    return predicate in {*program.facts.predicates, *program.rules.may_be_empty} - ruled


def _values(
    rows: Iterable[Sequence[int]], relations: Relations, spelt: bool
) -> list[tuple[Value, ...]]:
    value = cache(lambda number: (str if spelt else to_python)(relations.constants[number]))
    return [tuple(map(value, row)) for row in rows]

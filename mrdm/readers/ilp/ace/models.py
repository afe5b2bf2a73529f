"""ACE's models format, turned into its key format: a model's id becomes a first argument.

begin(model(2)).  circle(o3).  end(model(2)).      becomes      model(2).  circle(2,o3).
round(X) :- circle(X).                             becomes      round(M,X) :- circle(M,X).
"""

from collections import defaultdict
from collections.abc import Iterator, Set
from typing import NamedTuple

import numpy as np

from mrdm.engine.builtins import META
from mrdm.errors import MrdmError, Place, SourceError
from mrdm.logic.literals import Predicate
from mrdm.logic.program import Program
from mrdm.logic.relations import Table
from mrdm.logic.rules import TRUE, Rule, split_clause
from mrdm.logic.terms import (
    AND,
    OR,
    Chain,
    Compound,
    Term,
    Variable,
    arguments,
    is_ground,
    predicate_of,
    spell,
)
from mrdm.readers.datalog import DatalogReader, refuse_variables
from mrdm.syntax.source import Block, Source, directive_of

# No file can spell this variable, so it clashes with none of a rule's own.
MODEL = Variable("the model")

_BEGIN, _END = Predicate("begin", 1), Predicate("end", 1)


class Models(NamedTuple):
    """The ids, and the predicates, with their arity as written, that depend on the model."""

    ids: Table
    local: Set[Predicate]


def widened(predicate: Predicate) -> Predicate:
    return Predicate(predicate.name, predicate.arity + 1)


def in_model(term: Term, model: Term = MODEL) -> Compound:
    name = term.name if isinstance(term, Compound) else spell(term)
    return Compound(name, (model, *arguments(term)))


class ModelReader(DatalogReader):
    """Holds what stands inside models back until all the background has been read."""

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self._ids: dict[int, None] = {}
        self._tables: dict[Predicate, list[Table]] = defaultdict(list)
        self._rules: dict[Predicate, list[tuple[str, Rule]]] = defaultdict(list)

    def divert(self, source: Source) -> Source:
        for term, place, _ in source.clauses:
            if predicate_of(term) in (_BEGIN, _END) and not is_ground(term):
                refuse_variables(term, place)
        marks = self._marks(source)
        if not marks:
            return source
        ids = self.program.facts.number(model for _, _, model in marks)
        self._check_pairs(source, marks, ids.tolist())
        bounds = np.array([order for order, _, _ in marks])
        blocks, clauses = {}, []
        # Marks alternate, so a clause is inside a model if an odd number of them precede it.
        for predicate, (table, orders) in source.blocks.items():
            before = bounds.searchsorted(orders)
            is_data = bounds[np.minimum(before, len(bounds) - 1)] != orders
            inside, outside = is_data & (before % 2 == 1), is_data & (before % 2 == 0)
            if inside.any():
                self._tables[predicate].append(
                    np.column_stack([ids[before[inside]], table[inside]])
                )
            if outside.any():
                blocks[predicate] = Block(table[outside], orders[outside])
        for clause in source.clauses:
            passed = int(bounds.searchsorted(clause.order))
            if passed % 2 == 0 or directive_of(clause.term) is not None:
                clauses.append(clause)
                continue
            predicate, head, body = split_clause(clause.term, clause.place)
            model = marks[passed][2]
            if body == TRUE and is_ground(head):
                row = self.program.facts.number([model, *map(spell, arguments(head))])
                self._tables[predicate].append(row[None])
            else:
                self._rules[predicate].append((model, Rule(head, body, clause.place)))
        return source._replace(blocks=blocks, clauses=clauses)

    def finish(self) -> Models | None:
        """Add the models to the program. None means that the files have none."""
        if not self._ids:
            return None
        program = self.program
        local = self._local_predicates()
        stated = set(program.facts.predicates)
        if clashes := set(map(widened, local)) & (stated | (program.rules.clauses.keys() - local)):
            raise MrdmError(
                f"{min(clashes)} stands outside the models, and is also what a predicate inside "
                "them becomes with its model as a first argument; rename one of the two"
            )
        shared = {
            one: program.rules.clauses.pop(one) for one in local & program.rules.clauses.keys()
        }
        for predicate in sorted(local):
            rules = [(MODEL, rule) for rule in shared.get(predicate, [])]
            own = [_threaded(rule, model, local) for model, rule in self._rules[predicate] + rules]
            if predicate in stated:
                own.insert(0, self._in_every_model(predicate, own))
            for table in self._tables[predicate]:
                program.facts.add_table(predicate.name, table)
            if own:
                count = program.facts.count(widened(predicate))
                program.rules.clauses[widened(predicate)] = [
                    rule._replace(facts_before=count) for rule in own
                ]
        program.rules.dynamic.update(map(widened, local))
        tabled = {one: program.rules.tabled.pop(one) for one in local & program.rules.tabled.keys()}
        program.rules.tabled |= {
            widened(one): modes and ("_", *modes) for one, modes in tabled.items()
        }
        return Models(np.array(list(self._ids), np.int32)[:, None], local)

    def _marks(self, source: Source) -> list[tuple[int, Predicate, str]]:
        """Each `begin(model(id))` and `end(model(id))`, in order, with its id."""
        return sorted(
            (order, mark, text[len("model(") : -1])
            for mark in (_BEGIN, _END)
            if (block := source.blocks.get(mark))
            for order, text in zip(
                block.orders.tolist(), self.program.facts.spell(block.table[:, 0]), strict=True
            )
            if text.startswith("model(") and text.endswith(")")
        )

    def _check_pairs(
        self, source: Source, marks: list[tuple[int, Predicate, str]], ids: list[int]
    ) -> None:
        for at in range(0, len(marks), 2):
            order, mark, model = marks[at]
            if mark != _BEGIN:
                problem = f"there is no begin(model({model})). before this end"
            elif [following[1:] for following in marks[at + 1 : at + 2]] != [(_END, model)]:
                problem = f"this model is not closed; put end(model({model})). after its facts"
            elif ids[at] in self._ids:
                problem = f"there is a model {model} already; give each model its own id"
            else:
                self._ids[ids[at]] = None
                continue
            raise SourceError(problem, source.locate(order))

    def _local_predicates(self) -> set[Predicate]:
        callers = defaultdict(set)
        for predicate, rules in self.program.rules.clauses.items():
            for called in (called for rule in rules for called in _calls(rule.body)):
                callers[called].add(predicate)
        local: set[Predicate] = set()
        new = {*self._tables, *self._rules}
        while new:
            local |= new
            new = {caller for predicate in new for caller in callers[predicate]} - local
        return local

    def _in_every_model(self, predicate: Predicate, rules: list[Rule]) -> Rule:
        """A rule by which the facts that stand outside the models hold in each of them."""
        args = tuple(Variable(f"A{at}") for at in range(predicate.arity))
        fact = Compound(predicate.name, args) if args else predicate.name
        place = rules[0].place if rules else Place("<background>", 1)
        return Rule(in_model(fact), fact, place)


def _goal_positions(goal: Term, extra: int) -> dict[int, int]:
    """The arguments that are goals, each with the number of arguments that its call adds."""
    if isinstance(goal, Chain):
        return dict.fromkeys(range(len(goal.args)), 0) if goal.name in (AND, OR) else {}
    called = predicate_of(goal)
    if called == ("'>>'", 2):
        return {1: 0}
    return META.get(called, {}) if called and not extra else {}


def _called(goal: Term, extra: int) -> Predicate | None:
    called = predicate_of(goal)
    return called and Predicate(called.name, called.arity + extra)


def _calls(goal: Term, extra: int = 0) -> Iterator[Predicate | None]:
    yield _called(goal, extra)
    for position, added in _goal_positions(goal, extra).items():
        yield from _calls(arguments(goal)[position], added)


def _threaded(rule: Rule, model: Term, local: Set[Predicate]) -> Rule:
    def thread(goal: Term, extra: int) -> Term:
        if _called(goal, extra) in local:
            return in_model(goal, model)
        if not isinstance(goal, Compound | Chain):
            return goal
        goals = _goal_positions(goal, extra)
        args = (thread(arg, goals[at]) if at in goals else arg for at, arg in enumerate(goal.args))
        return goal._replace(args=tuple(args))

    return rule._replace(head=in_model(rule.head, model), body=thread(rule.body, 0))

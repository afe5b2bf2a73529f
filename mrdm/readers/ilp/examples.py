"""Positive and negative examples, which become keys with the classes `pos` and `neg`."""

import re
from collections import defaultdict
from pathlib import Path

import numpy as np

from mrdm.errors import MrdmError, Place, SourceError
from mrdm.logic.constants import atom
from mrdm.logic.facts import first_rows, unique_rows
from mrdm.logic.literals import Literal, Predicate
from mrdm.logic.modes import Mode, Role, Slot
from mrdm.logic.program import UNKNOWN_TYPE
from mrdm.logic.relations import Table
from mrdm.logic.rules import TRUE, split_clause
from mrdm.logic.terms import Compound, Term, arguments, is_ground, members, spell
from mrdm.readers.datalog import DatalogReader, refuse_variables
from mrdm.syntax.parser import parse_fact
from mrdm.syntax.source import Source, directive_of, read_text

POS, NEG, BOTH = "pos", "neg", "both"

_WRAPPERS = (Predicate(POS, 1), Predicate(NEG, 1))
_WRAPPED = re.compile(r"'(pos|neg)\((\w+)'")


class Examples:
    """Collects examples until the key is known.

    `active(d1).` has the class of its file, and `:- active(d5).` is a negative. Popper's
    `pos(active(d1)).` and `neg(active(d5)).` name their own class.
    """

    def __init__(self, reader: DatalogReader) -> None:
        self.places: dict[Predicate, Place] = {}
        """Where each predicate has its first example."""
        self._reader = reader
        self._program = reader.program
        self._tables: dict[tuple[Predicate, str], list[Table]] = defaultdict(list)
        self._rows: dict[tuple[Predicate, str], list[str]] = defaultdict(list)

    def read_file(self, path: Path, label: str) -> None:
        self._program.log.add_file(path)
        self.add_source(self._reader.parse(read_text(path), str(path), unwraps=True), label)

    def add_source(self, source: Source, label: str) -> None:
        for predicate, (table, orders) in source.blocks.items():
            place = source.locate(int(orders[0]))
            if wrapped := _WRAPPED.fullmatch(predicate.name):
                inner = Predicate(atom(wrapped[2]), predicate.arity)
                self.add_table(inner, table, wrapped[1], place)
            elif predicate in _WRAPPERS:
                for constant, order in zip(
                    self._program.facts.spell(table[:, 0]), orders.tolist(), strict=True
                ):
                    example = parse_fact(constant)
                    if (_predicate(example), predicate.name) not in self._rows:
                        place = source.locate(order)
                    self.add(example, predicate.name, place)
            else:
                self.add_table(predicate, table, label, place)
        for term, place, _ in source.clauses:
            if (denied := directive_of(term)) is not None:
                for goal in members(denied):
                    if not self._reader.obey_at(goal, place):
                        self.add(goal, NEG, place)
                continue
            self.add_clause(*split_clause(term, place)[1:], label, place)

    def add_clause(self, head: Term, body: Term, label: str, place: Place) -> None:
        if body != TRUE:
            raise SourceError("an example is a fact, not a rule; is a full stop missing?", place)
        if (wrapper := _predicate(head)) in _WRAPPERS:
            head, label = arguments(head)[0], wrapper.name
        self.add(head, label, place)

    def add(self, example: Term, label: str, place: Place) -> None:
        if not isinstance(example, Compound):
            raise SourceError(f"{spell(example)} is not an example, such as active(d1)", place)
        if not is_ground(example):
            refuse_variables(example, place)
        self.places.setdefault(_predicate(example), place)
        self._rows[_predicate(example), label] += map(spell, example.args)

    def add_table(self, predicate: Predicate, table: Table, label: str, place: Place) -> None:
        self.places.setdefault(predicate, place)
        self._tables[predicate, label].append(table)

    def choose_target(self) -> None:
        """Of examples of several predicates, keep those that `--key` names."""
        name = self._program.options.key
        named = [one for one in self.places if name and one.is_called(name)]
        if len(named) == 1 and (others := [one for one in self.places if one not in named]):
            self.places = {named[0]: self.places[named[0]]}
            self._program.log.note(
                f"left out the examples of {', '.join(map(str, others))}, since the key is {name}"
            )

    def make_keys(self) -> None:
        """Without a declared key, the examples' own predicate is the key."""
        program = self._program
        self.choose_target()
        if not self.places:
            raise MrdmError("the example files have no examples, such as active(d1).")
        if program.key.head is None:
            program.key.set_head(untyped_head(next(iter(self.places))))
        head = program.key.head
        assert head is not None
        for predicate, place in self.places.items():
            if predicate != head.predicate:
                raise SourceError(
                    f"this is an example of {predicate}, but the key is {head.predicate}. Check "
                    "its name and its arguments, or choose one with --key; other facts belong "
                    "with the background",
                    place,
                )
        positives, negatives = (self._table(head, label) for label in (POS, NEG))
        counted = [at for at, slot in enumerate(head.slots) if slot.is_variable]
        classes = [at for at, slot in enumerate(head.slots) if slot.role is Role.CONSTANT]
        if not classes:
            program.key.examples.append(
                self._labelled(positives[:, counted], negatives[:, counted])
            )
            return
        program.key.examples.append(positives[:, counted + classes])
        if len(negatives):
            program.log.note(f"the # of {head} is the class, so the negative examples are not used")

    def _table(self, head: Mode, label: str) -> Table:
        facts, own = self._program.facts, (head.predicate, label)
        rows = facts.number(self._rows[own]).reshape(-1, len(head.slots))
        table = np.concatenate([*self._tables[own], rows])
        for at, slot in enumerate(head.slots):
            if slot.role is Role.FIXED and len(
                odd := table[table[:, at] != facts.number([slot.name])]
            ):
                example = Literal(head.name, tuple(facts.spell(odd[0])))
                raise MrdmError(
                    f"the example {example} does not fit the key {head}; "
                    f"to make that argument the class, write #class in place of {slot.name}"
                )
        return table

    def _labelled(self, positives: Table, negatives: Table) -> Table:
        facts = self._program.facts
        positives, negatives = unique_rows(positives), unique_rows(negatives)
        labels = facts.number([POS, NEG]).repeat([len(positives), len(negatives)])
        rows = np.concatenate([positives, negatives])
        firsts = first_rows(rows)
        if len(firsts) < len(rows):
            lasts = len(rows) - 1 - first_rows(rows[::-1])
            both = np.setdiff1d(firsts, lasts)
            labels[both] = facts.number([BOTH])
            first = Literal(next(iter(self.places)).name, tuple(facts.spell(rows[both[0]])))
            others = f", as are {len(both) - 1:,} more" if len(both) > 1 else ""
            self._program.log.warn_once(
                f"{first} is a positive and a negative example{others}; such keys get the class "
                f"{BOTH}"
            )
        return np.column_stack([rows, labels])[firsts]


def untyped_head(predicate: Predicate) -> Mode:
    return Mode(predicate.name, (Slot(Role.INPUT, UNKNOWN_TYPE),) * predicate.arity)


def _predicate(example: Term) -> Predicate:
    name = example.name if isinstance(example, Compound) else spell(example)
    return Predicate(name, len(arguments(example)))

"""Prolog files as Aleph and Progol read them: Datalog, with examples and determinations."""

import math
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from mrdm.errors import Place
from mrdm.logic.literals import Predicate
from mrdm.logic.modes import Mode
from mrdm.logic.program import Program
from mrdm.logic.terms import Compound, Term, is_ground, predicate_of, spell
from mrdm.readers.datalog import DatalogReader, located
from mrdm.readers.declarations import indicator, mode_at
from mrdm.readers.formats import example_files
from mrdm.readers.ilp.examples import NEG, POS, Examples, untyped_head
from mrdm.readers.ilp.settings import UnusedSettings, closest
from mrdm.syntax.parser import NestedMode
from mrdm.syntax.source import Clause, Source, directive_of

_SUFFIXES = {POS: ".f", NEG: ".n"}
_SECTIONS = {"begin_in_pos": POS, "begin_in_neg": NEG}
_MARKS = {*_SECTIONS, "end_in_pos", "end_in_neg", "begin_bg", "end_bg", "aleph", "aleph_read_all"}
# Rules by which Aleph steers its own search.
_HOOKS = (
    Predicate("false", 0),
    Predicate("prune", 1),
    Predicate("refine", 2),
    Predicate("cost", 3),
)


def read(files: Sequence[Path], program: Program, text: str | None = None) -> None:
    reader = AlephReader(program)
    examples = _example_files(files, program)
    taken = {path.resolve() for path, _ in examples}
    for path in files:
        if path.suffix.lower() not in _SUFFIXES.values() and path.resolve() not in taken:
            reader.read_file(path)
    if text is not None:
        reader.read_text(text, "<text>")
    for path, label in examples:
        reader.examples.read_file(path, label)
    reader.finish(expects_examples=bool(examples))
    del reader.examples  # they refer to each other, and would keep the facts until a collection


def _example_files(files: Sequence[Path], program: Program) -> list[tuple[Path, str]]:
    """Those that are named take the place of the `.f` or the `.n` beside a `.b`."""
    found = []
    for label, named in ((POS, program.options.pos), (NEG, program.options.neg)):
        suffix = _SUFFIXES[label]
        own = [path for path in files if path.suffix.lower() == suffix]
        beside = [path.with_suffix(suffix) for path in files if path.suffix.lower() == ".b"]
        chosen = example_files(named, suffix) or own or filter(Path.is_file, beside)
        found += [(path, label) for path in chosen]
    return found


class AlephReader(DatalogReader):
    """What a clause means may depend on the key, which any file may declare: see `finish`."""

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self.examples = Examples(self)
        self._heads: dict[Mode, Place] = {}
        self._either: dict[Mode, Place] = {}
        self._determinations: dict[Predicate, dict[Predicate, Place]] = defaultdict(dict)
        self._unknown: list[Clause] = []
        self._settings = UnusedSettings(program)

    def keeps_clauses(self, name: str) -> bool:
        return name == "determination" or super().keeps_clauses(name)

    def divert(self, source: Source) -> Source:
        """Take out the sections of examples that Aleph for SWI-Prolog keeps in its one file."""
        marks = [(directive_of(term), order) for term, _, order in source.clauses]
        marks = [(mark, order) for mark, order in marks if isinstance(mark, str) and mark in _MARKS]
        for at, (mark, start) in enumerate(marks):
            if label := _SECTIONS.get(str(mark)):
                end = marks[at + 1][1] if at + 1 < len(marks) else math.inf
                section, source = source.cut(start + 1, end)
                self.examples.add_source(section, label)
        return source

    def obey(self, goal: Term, place: Place) -> bool:
        try:
            return self._obey(goal, place)
        except NestedMode as error:
            if isinstance(goal, Compound) and goal.name == "modeh":
                raise
            self.program.log.warn_once(f"{place}: skipped this mode: {error}")
            return True

    def _obey(self, goal: Term, place: Place) -> bool:
        match goal:
            case Compound("modeh", (_, head) | (head,)):
                self._heads.setdefault(mode_at(head, place), place)
            case Compound("mode", (_, mode)):
                self._either.setdefault(mode_at(mode, place), place)
            case Compound("determination", (target, body)):
                self._determinations[indicator(target)].setdefault(indicator(body), place)
            case Compound("set" | "aleph_set" | "noset", (name, *_)):
                self._settings.add(spell(name), place)
            case _:
                return (isinstance(goal, str) and goal in _MARKS) or super().obey(goal, place)
        return True

    def skip(self, directives: list[Clause]) -> None:
        self._unknown += directives

    def tolerates_missing_files(self, place: Place) -> bool:
        return place.file.lower().endswith(".b")

    def finish(self, *, expects_examples: bool) -> None:
        self._choose_head()
        self._take_denials()
        if expects_examples or self.examples.places:
            self.examples.make_keys()
        self._apply_determinations()
        for hook in _HOOKS:
            if hook in self.program.rules.clauses and self.examples.places:
                self._settings.add(
                    f"the rules for {hook}", self.program.rules.clauses[hook][0].place
                )
        self._settings.report()

    def _choose_head(self) -> None:
        """Of several heads, the one that the examples or the determinations are about."""
        targets = self.examples.places or self._determinations
        heads = [(head, place) for head, place in self._heads.items() if head.predicate in targets]
        either = [
            (head, place) for head, place in self._either.items() if head.predicate in targets
        ]
        for head, place in heads[:1] or self._heads.items() or either[:1]:
            with located(place):
                if self.program.key.head == untyped_head(head.predicate):
                    self.program.key.head = None
                self.program.key.set_head(head, place)
        key = self.program.key.head
        for head, place in self._heads.items():
            if head != key:
                self.program.log.note(f"{place}: skipped the head {head}, since the key is {key}")
        for mode, place in self._either.items():
            if key is None or mode.predicate != key.predicate:
                self.program.declared.add_mode(mode, place)

    def _take_denials(self) -> None:
        """In Progol's one file, `:- active(d5).` is a negative, and `active(d1).` a positive."""
        program = self.program
        key = program.key.head.predicate if program.key.head else None
        denials, others = list[Clause](), list[Clause]()
        for clause in self._unknown:
            is_denial = predicate_of(clause.term) == key and is_ground(clause.term)
            (denials if is_denial else others).append(clause)
        super().skip(others)
        if key is None or not denials:
            return
        for rule in program.rules.clauses.get(key, []):
            self.examples.add_clause(rule.head, rule.body, POS, rule.place)
        for example, place, _ in denials:
            self.examples.add(example, NEG, place)
        self.examples.add_table(key, program.facts.table(key), POS, denials[0].place)
        for mode in [mode for mode in program.declared.modes if mode.predicate == key]:
            program.log.note(
                f"{program.declared.modes.pop(mode)}: skipped {mode}, which gives the class away"
            )

    def _apply_determinations(self) -> None:
        program = self.program
        if not self._determinations or program.key.head is None:
            return
        key = program.key.head.predicate
        if key not in self._determinations:
            target, bodies = next(iter(self._determinations.items()))
            program.log.warn_once(
                f"{next(iter(bodies.values()))}: skipped the determinations, which are for "
                f"{target}, while the key is {key}"
            )
            return
        bodies = self._determinations[key]
        program.declared.allowed = set(bodies)
        declared = {mode.predicate: place for mode, place in program.declared.modes.items()}
        left_out = {str(one): place for one, place in declared.items() if one not in bodies}
        for body, place in bodies.items():
            if not declared or body in declared or body == key:
                continue
            if meant := closest(str(body), left_out):
                program.log.warn_once(
                    f"{left_out.pop(meant)}: skipped the mode for {meant}, since the determination "
                    f"at {place} is for {body}; make the two agree"
                )
            else:
                program.log.warn_once(f"{place}: {body} has a determination but no mode")
        if left_out:
            program.log.note(f"left out, since they have no determination: {', '.join(left_out)}")

"""Prolog files as Aleph and Progol read them: Datalog, with examples and determinations."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from mrdm.errors import MrdmError, Place, SourceError
from mrdm.logic.constants import unquote
from mrdm.logic.literals import Predicate
from mrdm.logic.modes import Mode, Role, Slot
from mrdm.logic.program import UNKNOWN_TYPE, Program
from mrdm.logic.terms import CONS, Compound, Term, is_ground, members, predicate_of, spell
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
_FOLLOWED = ("dependent", "classes", "train_pos", "train_neg", "clauselength", "c")
# Rules by which Aleph steers its own search.
_HOOKS = (
    Predicate("false", 0),
    Predicate("prune", 1),
    Predicate("refine", 2),
    Predicate("cost", 3),
)


def read(files: Sequence[Path], program: Program, text: str | None = None) -> None:
    reader = AlephReader(program)
    taken = {path.resolve() for path, _ in _example_files(files, program, {})}
    for path in files:
        if path.suffix.lower() not in _SUFFIXES.values() and path.resolve() not in taken:
            reader.read_file(path)
    if text is not None:
        reader.read_text(text, "<text>")
    examples = _example_files(files, program, reader.training_files())
    for path, label in examples:
        reader.examples.read_file(path, label)
    reader.finish(expects_examples=bool(examples))
    del reader.examples  # they refer to each other, and would keep the facts until a collection


def _example_files(
    files: Sequence[Path], program: Program, training: Mapping[str, list[Path]]
) -> list[tuple[Path, str]]:
    """Those that the user names go first, then `train_pos` and `train_neg`, then a `.b`'s own."""
    found = []
    for label, named in ((POS, program.options.pos), (NEG, program.options.neg)):
        suffix = _SUFFIXES[label]
        own = [path for path in files if path.suffix.lower() == suffix]
        beside = [path.with_suffix(suffix) for path in files if path.suffix.lower() == ".b"]
        chosen = example_files(named, suffix) or own or training.get(label)
        chosen = chosen or list(filter(Path.is_file, beside))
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
        self._values: dict[str, tuple[Term, Place]] = {}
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
            case Compound("modeb", (_, mode, "commutative")):  # GILPS's
                self.program.declared.add_mode(mode_at(mode, place), place)
                self._settings.add("commutative", place, only_steers=True)
            case Compound("mode", (_, mode)):
                self._either.setdefault(mode_at(mode, place), place)
            case Compound("determination", (target, body)):
                self._determinations[indicator(target)].setdefault(indicator(body), place)
            case Compound("set" | "aleph_set", (str(name), value)) if name in _FOLLOWED:
                self._values[name] = value, place
            case Compound("noset", (str(name),)) if name in _FOLLOWED:
                self._values.pop(name, None)
            case Compound("set" | "aleph_set" | "noset", (name, *_)):
                self._settings.add(spell(name), place)
            case _:
                return (isinstance(goal, str) and goal in _MARKS) or super().obey(goal, place)
        return True

    def skip(self, directives: list[Clause]) -> None:
        self._unknown += directives

    def tolerates_missing_files(self, place: Place) -> bool:
        return place.file.lower().endswith(".b")

    def training_files(self) -> dict[str, list[Path]]:
        """Those that `train_pos` and `train_neg` name, with or without their extension."""
        found: dict[str, list[Path]] = defaultdict(list)
        for label, suffix in _SUFFIXES.items():
            is_overridden = getattr(self.program.options, label)
            names, place = self._values.get(f"train_{label}", (None, None))
            if names is None or place is None or is_overridden:
                continue
            for name in map(spell, members(names, CONS)):
                given = Path(place.file).parent / (unquote(name) if name[0] in "'\"" else name)
                path = next(filter(Path.is_file, (given, Path(f"{given}{suffix}"))), None)
                if path is None:
                    raise SourceError(f"train_{label} names {given}, which is not a file", place)
                found[label].append(path)
        return found

    def finish(self, *, expects_examples: bool) -> None:
        self._choose_head()
        self._take_dependent()
        self._take_denials()
        if expects_examples or self.examples.places:
            self.examples.make_keys()
        self._apply_determinations()
        self._take_bounds()
        for hook in _HOOKS:
            if hook in self.program.rules.clauses and self.examples.places:
                self._settings.add(
                    f"the rules for {hook}",
                    self.program.rules.clauses[hook][0].place,
                    only_steers=hook.name == "cost",
                )
        self._settings.report()

    def _number(self, name: str) -> int | None:
        if name not in self._values:
            return None
        value, place = self._values[name]
        if not spell(value).isdigit():
            raise SourceError(f"{name} takes a whole number, not {spell(value)}", place)
        return int(spell(value))

    def _take_dependent(self) -> None:
        """The argument of the head that is predicted is the class."""
        key, at = self.program.key, self._number("dependent")
        if not at or not (key.head or self.examples.places):
            return
        head = key.head or untyped_head(next(iter(self.examples.places)))
        with located(self._values["dependent"][1]):
            if at > len(head.slots):
                raise MrdmError(f"dependent is {at}, but {head.predicate} has no such argument")
            name = head.slots[at - 1].name
            label = Slot(Role.CONSTANT, "class" if name in ("", UNKNOWN_TYPE) else name)
            key.head = None
            key.set_head(Mode(head.name, (*head.slots[: at - 1], label, *head.slots[at:])))

    def _take_bounds(self) -> None:
        """Aleph's `clauselength` counts the head, and Progol's `c` does not."""
        declared, head = self.program.declared, self.program.key.head
        for name, heads in (("c", 0), ("clauselength", 1)):
            if (length := self._number(name)) is not None:
                declared.theory.max_body = max(0, length - heads)
                self._settings.add_bound(name, self._values[name][1])
        if "classes" in self._values and "dependent" not in self._values:
            self._settings.add("classes", self._values["classes"][1])
        if head and self.examples.places and head.predicate in (declared.allowed or ()):
            declared.theory.wants_recursion = True

    def _choose_head(self) -> None:
        """Of several heads, the one that the examples or the determinations are about."""
        self.examples.choose_target()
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

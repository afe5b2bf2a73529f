"""Popper's task folder: `bk.pl`, `exs.pl` and `bias.pl`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypeAlias

from mrdm.errors import MrdmError, Place, SourceError
from mrdm.logic.constants import is_atom
from mrdm.logic.literals import Predicate
from mrdm.logic.modes import Mode, Role, Slot
from mrdm.logic.program import UNKNOWN_TYPE, Program
from mrdm.logic.terms import Compound, Term, members, spell
from mrdm.readers.datalog import DatalogReader, located
from mrdm.readers.ilp.asp import Fact, read_facts
from mrdm.readers.ilp.examples import POS, Examples
from mrdm.readers.ilp.settings import UnusedSettings, did_you_mean
from mrdm.syntax.limits import MAX_ARITY

_USAGE = {
    "head_pred": "head_pred(f,1)",
    "body_pred": "body_pred(has_car,2)",
    "type": "type(has_car,(train,car))",
    "direction": "direction(has_car,(in,out))",
}
_DIRECTIONS = {"in": Role.INPUT, "out": Role.OUTPUT}

_Columns: TypeAlias = dict[Predicate, tuple[str, ...]]


def read(files: Sequence[Path], program: Program) -> None:
    bias, background, examples_file = files
    reader = DatalogReader(program)
    program.log.add_file(bias)
    _declare(bias, program)
    reader.read_file(background)
    if not (program.options.pos or program.options.neg):
        examples = Examples(reader)
        examples.read_file(examples_file, POS)
        examples.make_keys()


def _declare(bias: Path, program: Program) -> None:
    settings = UnusedSettings(program, _USAGE)
    facts = read_facts(bias, _USAGE, program, settings)
    heads, bodies = _predicates(facts["head_pred"]), _predicates(facts["body_pred"])
    if not heads:
        raise MrdmError(f"{bias} does not say what to count; add a line such as head_pred(f,1).")
    types = _columns(facts["type"], heads | bodies, program)
    directions = _columns(facts["direction"], heads | bodies, program)

    def mode(predicate: Predicate, roles: Sequence[Role]) -> Mode:
        names = types.get(predicate, (UNKNOWN_TYPE,) * predicate.arity)
        return Mode(predicate.name, tuple(map(Slot, roles, names)))

    for head, place in heads.items():
        with located(place):
            program.key.set_head(mode(head, [Role.INPUT] * head.arity))
    for body, place in bodies.items():
        given = directions.get(body, ("out",) * body.arity)
        program.declared.add_mode(
            mode(body, [_DIRECTIONS[direction] for direction in given]), place
        )
    settings.report()


def _predicates(facts: list[Fact]) -> dict[Predicate, Place]:
    found: dict[Predicate, Place] = {}
    for fact in facts:
        name, arity = _name_and_value(fact)
        if not isinstance(arity, str) or not arity.isdigit() or int(arity) > MAX_ARITY:
            raise _misuse(fact)
        found.setdefault(Predicate(name, int(arity)), fact.place)
    return found


def _columns(facts: list[Fact], declared: dict[Predicate, Place], program: Program) -> _Columns:
    """The type, or the direction, of each argument of the predicates that have them."""
    found: _Columns = {}
    strays: dict[Predicate, Fact] = {}
    for fact in facts:
        name, value = _name_and_value(fact)
        values = tuple(map(spell, members(value)))
        if fact.term.name == "direction" and not set(values) <= set(_DIRECTIONS):
            raise SourceError("a direction is in or out, as in " + _USAGE["direction"], fact.place)
        if not all(map(is_atom, values)):
            raise _misuse(fact)
        predicate = Predicate(name, len(values))
        if predicate not in declared:
            strays[predicate] = fact
        elif found.setdefault(predicate, values) != values:
            program.log.warn_once(
                f"{fact.place}: skipped a second {fact.term.name} for {predicate}; the first holds"
            )
    lacking = {predicate.name: predicate for predicate in declared if predicate not in found}
    for stray, fact in strays.items():
        if meant := lacking.get(stray.name):
            raise SourceError(
                f"this {fact.term.name} is for {stray}, but line {declared[meant].line} declares "
                f"{meant}; give one entry for each argument",
                fact.place,
            )
        if hint := did_you_mean(stray.name, lacking):
            program.log.warn_once(f"{fact.place}: {stray} has no head_pred or body_pred{hint}")
    return found


def _name_and_value(fact: Fact) -> tuple[str, Term]:
    match fact.term:
        case Compound(_, (str(name), value)) if is_atom(name):
            return name, value
        case Compound(_, (Compound("'-'", _) as name, _)):
            raise SourceError(
                f"a hyphen in a name is read as minus; write {spell(name).replace('-', '_')}",
                fact.place,
            )
    raise _misuse(fact)


def _misuse(fact: Fact) -> SourceError:
    return SourceError(f"write {fact.term.name} as in {_USAGE[fact.term.name]}", fact.place)

"""Popper's task folder: `bk.pl`, `exs.pl` and `bias.pl`."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from mrdm.errors import MrdmError, Place, SourceError
from mrdm.logic.constants import is_atom
from mrdm.logic.literals import Predicate
from mrdm.logic.modes import Mode, Role, Slot
from mrdm.logic.program import UNKNOWN_TYPE, Program, TheoryBounds
from mrdm.logic.terms import Compound, Term, members, spell
from mrdm.readers.datalog import DatalogReader, located
from mrdm.readers.ilp.asp import AnswerSet, Statement, read_answer_set
from mrdm.readers.ilp.examples import POS, Examples
from mrdm.readers.ilp.settings import UnusedSettings, did_you_mean
from mrdm.runtime.wording import counted
from mrdm.syntax.limits import MAX_ARITY

_USAGE = {
    "head_pred": "head_pred(f,1)",
    "body_pred": "body_pred(has_car,2)",
    "type": "type(has_car,(train,car))",
    "direction": "direction(has_car,(in,out))",
}
_BOUNDS = ("max_vars", "max_body", "max_clauses")
_SWITCHES = ("enable_recursion", "enable_pi")
_POPPERS_MAX_VARS = 6
# Popper's tasks keep a clause to one example with either of these, written without layout.
_ONE_OF_A_TYPE = re.compile(
    r":-(?:clause\(\w+\),)?(?:(not)|(1!=|1<))?"
    r"#count\{(?P<v>\w+):(?:clause_var\(\w+,(?P=v)\),)?var_type\(\w+,(?P=v),(?P<type>[a-z]\w*)\)\}"
    r"(?(1)==?1|(?(2)|(?:!=1|>1|>=2)))(?:,clause\(\w+\))?\."
)
_ONLY_THE_HEADS = re.compile(
    r"bad_body\(([a-z]\w*),(\w+)\):-vars\(\w+,\2\),\2=\(([\w,]+)\),(\w+)!=(\d+)\."
)
_DIRECTIONS = {"in": Role.INPUT, "out": Role.OUTPUT}

type _Columns = dict[Predicate, tuple[str, ...]]


class Fact(NamedTuple):
    term: Compound
    place: Place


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
    settings = UnusedSettings(program, [*_USAGE, *_BOUNDS, *_SWITCHES])
    answer_set = read_answer_set(bias, [*_USAGE, *_BOUNDS, *_SWITCHES], program, settings)
    facts = {name: [*map(Fact._make, answer_set.facts[name].items())] for name in _USAGE}
    heads, bodies = _predicates(facts["head_pred"]), _predicates(facts["body_pred"])
    if not heads:
        raise MrdmError(f"{bias} does not say what to count; add a line such as head_pred(f,1).")
    types = _columns(facts["type"], heads | bodies, program)
    directions = _columns(facts["direction"], heads | bodies, program)

    def mode(predicate: Predicate, roles: Sequence[Role]) -> Mode:
        names = types.get(predicate, (UNKNOWN_TYPE,) * predicate.arity)
        return Mode(predicate.name, tuple(map(Slot, roles, names, strict=False)))

    for head, place in heads.items():
        with located(place):
            program.key.set_head(mode(head, [Role.INPUT] * head.arity))
    modes = {}
    for body, place in bodies.items():
        given = directions.get(body, ("out",) * body.arity)
        modes[mode(body, [_DIRECTIONS[direction] for direction in given])] = place
    skipped = [one for one in answer_set.others if not _constrain(one, modes, program)]
    for one, place in modes.items():
        program.declared.add_mode(one, place)
        if one.predicate not in directions:
            program.declared.undirected[one.signature] = {*one.positions(Role.OUTPUT)}
    _take_bounds(answer_set, program, settings)
    if skipped:
        program.log.note(
            f"{bias}: skipped {counted(len(skipped), 'ASP constraint')}, so queries may be found "
            "that Popper would not allow"
        )
    settings.report()


def _constrain(statement: Statement, modes: dict[Mode, Place], program: Program) -> bool:
    """Follow a constraint that keeps a type to the key's variable: no `+` adds a variable."""
    text = re.sub(r"\s", "", statement.text)
    key = [slot.name for slot in program.key.head.slots] if program.key.head else []
    inputs: dict[Mode, list[int]] = {}
    if found := _ONE_OF_A_TYPE.fullmatch(text):
        kind = found["type"]
        inputs = {one: [at for at, s in enumerate(one.slots) if s.name == kind] for one in modes}
    elif (found := _ONLY_THE_HEADS.fullmatch(text)) and found[4] in (args := found[3].split(",")):
        kind = "".join(key[int(found[5]) :][:1])
        own = (one for one in modes if one.predicate == (found[1], len(args)))
        inputs = {one: [args.index(found[4])] for one in own}
    else:
        return False
    if key.count(kind) != 1 or kind == UNKNOWN_TYPE:
        return False
    changed = {one.with_inputs(inputs.get(one, ())): place for one, place in modes.items()}
    modes.clear()
    modes.update(changed)
    return True


def _take_bounds(answer_set: AnswerSet, program: Program, settings: UnusedSettings) -> None:
    bounds: dict[str, int] = {}
    for name in _BOUNDS:
        for fact, place in answer_set.facts[name].items():
            number = ",".join(map(spell, fact.args))
            if not number.isdigit() or not int(number):
                raise SourceError(f"{name} takes a whole number, as in {name}(6)", place)
            if bounds.setdefault(name, int(number)) != int(number):
                raise SourceError(f"{name} is {bounds[name]} already", place)
    for name in (*_BOUNDS[1:], *_SWITCHES):
        for place in answer_set.facts[name].values():
            settings.add_bound(name, place)
    program.declared.max_vars = bounds.get("max_vars")
    program.declared.theory = TheoryBounds(
        bounds.get("max_vars", _POPPERS_MAX_VARS),
        bounds.get("max_body"),
        bounds.get("max_clauses"),
        *(bool(answer_set.facts[name]) for name in _SWITCHES),
    )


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

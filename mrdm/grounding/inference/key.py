"""The key and the class that the user names, or might."""

import numpy as np

from mrdm.errors import MrdmError
from mrdm.grounding.definitions import Definitions
from mrdm.grounding.inference.survey import Column
from mrdm.grounding.keys import key_of
from mrdm.grounding.slots import open_mode
from mrdm.logic.constants import atom, to_python
from mrdm.logic.facts import first_rows, unique_rows
from mrdm.logic.literals import Literal, Predicate
from mrdm.logic.modes import CLASS_SLOT, Mode, Role, Slot
from mrdm.logic.program import UNKNOWN_TYPE, Program
lazy from mrdm.readers.datalog import DatalogReader

_MOST_LISTED = 8
_SIMILAR = 0.5


def likely_keys(program: Program) -> list[str]:
    """Tables with most links to and from them, or predicates that name each object once."""
    facts, typed = program.facts, program.column_types
    ends = [kind for kinds in typed.values() if None not in kinds for kind in kinds if kind]
    if ends:
        return sorted(set(ends), key=lambda kind: (-ends.count(kind), kind))[:_MOST_LISTED]

    def rank(predicate: Predicate) -> tuple[bool, bool, int, Predicate]:
        first = Column(unique_rows(facts.table(predicate))[:, 0], facts)
        return predicate.arity > 1, not first.is_unique, -len(first.distinct), predicate

    ranked = sorted((one for one in facts.predicates if one.arity), key=rank)
    return list(dict.fromkeys(one.name for one in ranked))[:_MOST_LISTED]


def explain_no_key(program: Program) -> str:
    keys = likely_keys(program)
    advice = f"Name it with --key; likely keys are {', '.join(keys)}. Or d" if keys else "D"
    return (
        f"the data does not say what to count. {advice}eclare a key and some modes, as in\n"
        "    :- modeh(1, customer(+person)).\n"
        "    :- modeb(*, buys(+person, #item))."
    )


def choose_head(name: str, definitions: Definitions) -> Mode:
    """The mode of the key that `--key` names. Its types may still be unknown."""
    program = definitions.program
    if head := program.key.head:
        if not head.predicate.is_called(name) and not key_of(head).predicate.is_called(name):
            raise MrdmError(f"--key is {name}, but the data declares the key {head}; drop either")
        return head
    named = sorted(one for one in definitions.known if one.arity and one.is_called(name))
    if not named:
        raise MrdmError(
            f"--key: there is no predicate {name}; likely keys are "
            f"{', '.join(likely_keys(program)) or 'none'}"
        )
    if len(named) > 1 and named[0].arity > 1:
        raise MrdmError(f"--key {name} may be {' or '.join(map(str, named))}; give one of these")
    return Mode(named[0].name, _roles(named[0], definitions))


def add_class(name: str, head: Mode, definitions: Definitions) -> Predicate | None:
    """Let the keys take their classes from the predicate `name`, which is returned."""
    program, key = definitions.program, key_of(head)
    if name.isdigit():
        if [slot.role for slot in head.slots[int(name) - 1 : int(name)]] != [Role.CONSTANT]:
            raise MrdmError(f"--class {name}: that is not the class argument of the key {head}")
        return None
    arity = len(key.slots) + 1
    source = next((p for p in definitions.known if p.arity == arity and p.is_called(name)), None)
    if source is None:
        raise MrdmError(
            f"--class: there is no predicate {name}/{arity}, with the key and then its class"
        )
    if source == program.key.class_source or any(
        source in {one, *definitions.needs(one)} for one in program.key.sources
    ):
        return source
    if program.key.sources or program.key.examples or head.positions(Role.CONSTANT):
        raise MrdmError("--class: the data already says what the keys and their classes are")
    _take_keys(source, head, definitions)
    return source


def _take_keys(source: Predicate, head: Mode, definitions: Definitions) -> None:
    program = definitions.program
    counted = [at for at, slot in enumerate(head.slots) if slot.is_variable]
    keys = unique_rows(definitions.tuples(open_mode(head.predicate))[:, counted])
    classed = unique_rows(definitions.tuples(open_mode(source))[:, :-1])
    either = len(first_rows(np.concatenate([keys, classed])))
    if unclassed := either - len(classed):
        program.key.has_unclassed = True
        program.log.warn_once(
            f"{unclassed:,} of the {len(keys):,} keys have no {source.name}, and are not mined"
        )
    if either > len(keys):
        args = tuple(at if at in counted else None for at in range(len(head.slots)))
        given = Literal(source.name, (*counted, len(args)))
        joined = given._replace(name=atom(f"{to_python(head.name)}_with_{to_python(source.name)}"))
        program.declared.preamble.append(f"{joined} :- {Literal(head.name, args)}, {given}.")
        DatalogReader(program).read_text(program.declared.preamble[-1], "<class>")
        source = joined.predicate
    program.key.sources.append(source)


def _roles(predicate: Predicate, definitions: Definitions) -> tuple[Slot, ...]:
    """The first argument is counted, and so are others that are objects or tell keys apart."""
    program, counted = definitions.program, Slot(Role.INPUT, UNKNOWN_TYPE)
    if predicate.arity == 1:
        return (counted,)
    table = unique_rows(definitions.tuples(open_mode(predicate)))
    columns = [Column(cells, program.facts) for cells in table.T]
    label = program.options.class_column
    if label is None and _is_class(predicate, columns, program):
        label = str(predicate.arity)
        program.log.note(f"The last argument of {predicate} is taken as the class")
    slots = []
    for at, column in enumerate(columns):
        if str(at + 1) == label:
            slots.append(CLASS_SLOT)
        elif counted not in slots or not columns[slots.index(counted)].is_unique:
            slots.append(counted)
        else:
            is_pair = predicate.arity == 2 and _occurs(column, predicate, program, slice(None))
            slots.append(counted if is_pair and not len(column.numbers) else Slot(Role.IGNORED))
    return tuple(slots)


def _is_class(predicate: Predicate, columns: list[Column], program: Program) -> bool:
    """Whether the last argument is one of a few labels, about which nothing more is said."""
    *others, last = columns
    rest = np.column_stack([column.cells for column in others])
    if last.has_many or len(first_rows(rest)) < len(rest):
        return False
    if len(last.numbers):
        return not last.is_unique
    return last.share_in(rest) < _SIMILAR and not _occurs(last, predicate, program, slice(1))


def _occurs(column: Column, key: Predicate, program: Program, where: slice) -> bool:
    others = (one for one in program.facts.predicates if one != key and one.arity > 1)
    return any(column.share_in(program.facts.table(one)[:, where]) >= _SIMILAR for one in others)

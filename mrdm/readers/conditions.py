"""The part of a file that Prolog compiles: no `#!` line, nothing after `end_of_file.`, and of
`:- if(...)`, `:- elif(...)` and `:- else` the branch that holds."""

import re
import warnings
from collections.abc import Callable
from copy import deepcopy

import numpy as np

from mrdm.engine.analysis import RuleSet
from mrdm.engine.rules import RuleEngine, is_built_in
from mrdm.errors import Place, SourceError
from mrdm.logic.literals import Predicate
from mrdm.logic.modes import Mode, Role, Slot
from mrdm.logic.program import Program
from mrdm.logic.rules import RULE_SECONDS, TRUE, Rule
from mrdm.logic.terms import Compound, Term, Variable, arguments, predicate_of
from mrdm.syntax.parser import parse_term
from mrdm.syntax.scanner import Scanner

_MARK = re.compile(rb"end_of_file\s*\.|:-\s*(?:(if|elif)\s*(\(.*\))|(else|endif))\s*\.", re.DOTALL)
_MAY_HAVE_MARK = re.compile(r":-\s*(?:if|elif|else|endif)\b")
type _Read = Callable[[Program, str], None]

_CONDITION = Mode("'the condition'", (Slot(Role.OUTPUT),))


def compiled_text(text: str, file: str, program: Program, read: _Read) -> str:
    """The text, with its lines where they were. A condition sees what has been read before it."""
    if text.startswith("#"):
        text = text[len(text.partition("\n")[0]) :]
    if "end_of_file" not in text and not _MAY_HAVE_MARK.search(text):
        return text
    data = text.encode(errors="replace")
    scanner, kept, done = Scanner(data.decode()), bytearray(), 0
    cut = scanner.scan()
    bare = [group.starts for group in cut.groups if not group.table.shape[1]]
    # For each open `if`: is its branch being read, and is no later one to be?
    branches: list[tuple[bool, bool, Place]] = []
    for start in np.sort(np.concatenate([cut.others, *bare])).tolist():
        end = start + len(scanner.clause_at(start).encode())
        mark = _MARK.fullmatch(data, start, end)
        if mark is None:
            continue
        is_read = all(branch[0] for branch in branches)
        kept += data[done:start] if is_read else _blank(data[done:start])
        place, word = Place(file, kept.count(b"\n") + 1), mark[1] or mark[3]
        if word is None:
            done = len(data)
            break
        if word == b"if":
            is_settled = not is_read
        elif branches:
            _, is_settled, _ = branches.pop()
        else:
            raise SourceError(f"there is no :- if before this :- {word.decode()}", place)
        if word != b"endif":
            holds = not is_settled and (
                word == b"else" or _holds(mark[2].decode(), kept.decode(), place, program, read)
            )
            branches.append((holds, is_settled or holds, place))
        kept += _blank(data[start:end])
        done = end
    if branches:
        raise SourceError("this conditional part has no :- endif", branches[-1][2])
    return (kept + data[done:]).decode()


def _blank(data: bytes) -> bytes:
    return b"\n" * data.count(b"\n") + b" "


def _holds(text: str, before: str, place: Place, program: Program, read: _Read) -> bool:
    goal = parse_term(text, place.file)
    if goal in (TRUE, "fail", "false"):
        return goal == TRUE
    earlier = Program(facts=deepcopy(program.facts), rules=deepcopy(program.rules))
    earlier.log.files.update(program.log.files)
    with warnings.catch_warnings(action="ignore"):  # they are given when it is read for good
        read(earlier, before)
    clauses = earlier.rules.clauses
    defined = {*earlier.facts.predicates, *clauses, *earlier.rules.dynamic}
    head = Compound(_CONDITION.name, (TRUE,))
    clauses[_CONDITION.predicate] = [Rule(head, _answered(goal, defined), place)]
    rules = RuleSet(clauses, earlier.facts, defined)
    return bool(len(RuleEngine(earlier, rules, RULE_SECONDS).solve(_CONDITION)))


def _answered(goal: Term, defined: set[Predicate]) -> Term:
    """With `true` or `fail` for each question about the program."""
    match goal:
        case Compound("current_predicate", (Compound("'/'", (str(name), str(arity))),)):
            own = Predicate(name, int(arity)) if arity.isdigit() else None
            return TRUE if own in defined or (own and is_built_in(own, loaded=True)) else "fail"
        case Compound("current_predicate", (Compound("'/'", (str(name), _)),)):
            return TRUE if any(one.name == name for one in defined) else "fail"
        case Compound("exists_source", (Compound("library", (name,)),)):
            return Compound("has_library", (name,))
        case Compound("predicate_property", (head, "defined" | "visible")):
            own = predicate_of(head)
            return TRUE if own in defined or (own and is_built_in(own)) else "fail"
    if isinstance(goal, str | Variable):
        return goal
    return goal._replace(args=tuple(_answered(arg, defined) for arg in arguments(goal)))

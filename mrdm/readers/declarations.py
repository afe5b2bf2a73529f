"""The directives that declare something about a program."""

from mrdm.errors import MrdmError, Place, SourceError
from mrdm.logic.constants import is_atom
from mrdm.logic.literals import Predicate
from mrdm.logic.modes import Mode, Role
from mrdm.logic.program import Program
from mrdm.logic.rules import Rule, split_clause
from mrdm.logic.terms import CONS, Compound, Term, Variable, is_ground, members, spell
from mrdm.syntax.limits import MAX_ARITY
from mrdm.syntax.parser import mode_of

MODE_NAMES = ("modeh", "modeb")

# `op` has had its effect in the parser. The others change nothing that matters here.
_HARMLESS = ("op", "style_check", "meta_predicate", "encoding", "multifile", "no_style_check")
_TABLE_MODES = ("_", "index", "first", "last", "min", "max", "sum")


def declare(program: Program, goal: Term, place: Place) -> bool:
    """Record a directive in the program, or return False if it is not a declaration."""
    match goal:
        case Compound("modeh", (_, head) | (head,)):
            program.key.set_head(mode_at(head, place), place)
        case Compound("modeb", (_, mode) | (mode,)):
            program.declared.add_mode(mode_at(mode, place), place)
        case Compound("modeh" | "modeb" as name, _):
            raise MrdmError(f"{name} takes a recall and a mode, as in {name}(1, p(+type))")
        case Compound("dynamic" | "discontiguous", (predicates, *_)):
            program.rules.dynamic.update(indicators(predicates))
        case Compound("table", (specifications,)):
            for specification in _listed(specifications):
                _add_table(program, specification, place)
        case Compound("set_prolog_flag", ("double_quotes", _)) | Compound("module", _):
            pass  # the parser and the reader have seen to them
        case Compound("may_be_empty", (predicate,)):
            program.rules.may_be_empty.add(indicator(predicate))
            program.rules.dynamic.add(indicator(predicate))
        case Compound("keys", (source,)):
            _add_key_source(program, source)
        case Compound("max_vars_served", (limit,)):
            if not isinstance(limit, str) or not limit.isdigit():
                raise MrdmError("max_vars_served takes a whole number")
            served = program.declared.max_vars_served
            program.declared.max_vars_served = (
                int(limit) if served is None else min(served, int(limit))
            )
        case Compound("defaults", (options,)):
            _add_defaults(program, options)
        case Compound("cut_points", (mode, values)):
            _add_cut_points(program, mode, values)
        case _:
            return isinstance(goal, Compound) and goal.name in _HARMLESS
    return True


def mode_at(term: Term, place: Place) -> Mode:
    """A mode's name may hold the same typing mistakes as a fact's."""
    return mode_of(split_clause(term, place)[1] if isinstance(term, Compound) else term)


def _add_key_source(program: Program, source: Term) -> None:
    predicate = _indicator(source)
    if predicate is None or not 0 < predicate.arity <= MAX_ARITY:
        raise MrdmError("keys takes a predicate, as in keys(owned/1)")
    program.key.sources.append(predicate)


def _add_defaults(program: Program, options: Term) -> None:
    for option in members(options, CONS):
        match option:
            case "distinct" | "connected":
                setattr(program.declared, option, True)
            case Compound("max_vars", (str(limit),)) if limit.isdigit():
                program.declared.max_vars = int(limit)
            case _:
                raise MrdmError("defaults takes a list such as [max_vars(5), distinct, connected]")


def _add_cut_points(program: Program, declared: Term, values: Term) -> None:
    mode = mode_of(declared)
    if sum(slot.role is Role.CONSTANT for slot in mode.slots) != 1 or not is_ground(values):
        raise MrdmError("cut_points takes a mode with one # argument, and a list of its constants")
    points = tuple(dict.fromkeys(map(spell, members(values, CONS))))
    if program.declared.cut_points.setdefault(mode, points) != points:
        raise MrdmError(f"{mode} has other cut points already")


def _listed(term: Term) -> list[Term]:
    if isinstance(term, Compound) and term.name == "as":
        return _listed(term.args[0])
    parts = [item for part in members(term) for item in members(part, CONS)]
    return parts if parts == [term] else [item for part in parts for item in _listed(part)]


def indicators(term: Term) -> set[Predicate]:
    """Those of a list or a conjunction, which may hold other things too."""
    return {*filter(None, map(_indicator, _listed(term)))}


def indicator(term: Term) -> Predicate:
    if predicate := _indicator(term):
        return predicate
    raise MrdmError(
        f"{spell(term)} is not a predicate; write its name, in lower case and without hyphens, "
        "and its number of arguments, as in has_car/2"
    )


def _indicator(term: Term) -> Predicate | None:
    match term:
        case Compound("':'", (_, inner)):
            return _indicator(inner)
        case Compound("'/'", (Compound("':'", (_, name)), arity)):
            return _indicator(Compound("'/'", (name, arity)))
        case Compound("'//'", (str(name), str(arity))) if is_atom(name) and arity.isdigit():
            return Predicate(name, int(arity) + 2)
        case Compound("'/'", (str(name), str(arity))) if is_atom(name) and arity.isdigit():
            return Predicate(name, int(arity))
    return None


def _add_table(program: Program, term: Term, place: Place) -> None:
    """A mode that is not known, such as `lattice`, is an error only where the table is needed."""
    problem = f"table takes name/arity, or a head with {', '.join(_TABLE_MODES)} in it"
    if predicate := _indicator(term):
        program.rules.tabled[predicate] = ()
    elif isinstance(term, Compound) and term.name != "'/'":
        modes = tuple("_" if isinstance(arg, Variable) else spell(arg) for arg in term.args)
        predicate = Predicate(term.name, len(modes))
        if set(modes) <= set(_TABLE_MODES):
            program.rules.tabled[predicate] = modes
        else:
            unusable = Rule(term, "fail", place, fault=SourceError(problem, place))
            program.rules.clauses.setdefault(predicate, []).append(unusable)
    else:
        raise MrdmError(problem)

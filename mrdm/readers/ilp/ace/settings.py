"""ACE's settings file, whose facts declare the key, the classes, the modes and the threshold."""

from decimal import Decimal

from mrdm.engine.builtins import BUILTINS
from mrdm.errors import MrdmError, Place
from mrdm.logic.constants import numeric_value
from mrdm.logic.literals import Predicate
from mrdm.logic.modes import Mode, Role, Slot
from mrdm.logic.program import MODEL_TYPE, UNKNOWN_TYPE, Program
from mrdm.logic.rules import TRUE, split_clause
from mrdm.logic.terms import (
    CONS,
    Compound,
    Term,
    Variable,
    arguments,
    is_ground,
    members,
    predicate_of,
    spell,
    variables,
)
from mrdm.readers.datalog import DatalogReader, located, refuse_variables
from mrdm.readers.ilp.ace.classes import ClassTest, key_models
from mrdm.readers.ilp.ace.models import Models, widened
from mrdm.readers.ilp.ace.rmodes import Types, modes_of, split_mark
from mrdm.readers.ilp.examples import NEG, POS
from mrdm.readers.ilp.settings import UnusedSettings
from mrdm.syntax.parser import NestedMode
from mrdm.syntax.source import Source, directive_of

_USAGE = {
    "rmode": "rmode(5: in(+A, +-B))",
    "warmode": "warmode(in(+object, -object))",
    "warmode_key": "warmode_key(picture(-picture))",
    "type": "type(in(object, object))",
    "predict": "predict(picture(+id, -class))",
    "classes": "classes([pos, neg])",
    "root": "root((picture(P, C), in(P, _)))",
    "minfreq": "minfreq(0.2)",
}
_MODEL = Slot(Role.INPUT, MODEL_TYPE)
_TYPED = Compound("typed_language", ("yes",))


class Settings(DatalogReader):
    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self._given: dict[str, list[tuple[Term, Place]]] = {name: [] for name in _USAGE}
        self._types = Types()
        self._unused = UnusedSettings(program, _USAGE)
        self._is_regression = False

    def keeps_clauses(self, name: str) -> bool:
        return True

    def divert(self, source: Source) -> Source:
        for term, place, _ in source.clauses:
            if directive_of(term) is None:
                predicate, head, body = split_clause(term, place)
                if body == TRUE:
                    self.obey_at(head, place)
                elif predicate.name in _USAGE:
                    self.program.log.warn_once(
                        f"{place}: skipped this rule for {predicate}; state its results as facts"
                    )
                else:
                    self._unused.add(predicate.name, place)
        return source._replace(clauses=[one for one in source.clauses if directive_of(one.term)])

    def obey(self, goal: Term, place: Place) -> bool:
        predicate = predicate_of(goal)
        if predicate is not None and predicate.name in _USAGE:
            if predicate.arity != 1:
                raise MrdmError(f"write {predicate.name} as in {_USAGE[predicate.name]}")
            self._given[predicate.name].append((arguments(goal)[0], place))
        elif goal == Compound("tilde_mode", ("regression",)):
            self._is_regression = True
        elif predicate is not None and goal != _TYPED and not super().obey(goal, place):
            self._unused.add(predicate.name, place, only_steers=predicate.name == "load")
        return True

    def apply(self, models: Models | None) -> None:
        for literal, place in self._given["type"]:
            with located(place):
                self._types.declare(literal, place)
        rmodes = self._given["rmode"] + self._given["warmode"]
        if models is None:
            self._declare_key()
        else:
            slot = _MODEL if rmodes else Slot(Role.INPUT, UNKNOWN_TYPE)
            key_models(self.program, models, self._class_tests(models), slot)
        roots = [(self._root_modes(root), place) for root, place in self._given["root"]]
        for place in (place for own, place in roots if own):
            self.program.log.note(
                f"{place}: the literals of root are modes, and a query need not start with them"
            )
        for rmode, place in [(one, place) for own, place in roots for one in own] + rmodes:
            with located(place):
                self._declare_modes(rmode, place, models)
        for share, place in self._given["minfreq"]:
            with located(place):
                self.program.declared.min_support = _percentage(share)
        self._unused.report()

    def _root_modes(self, root: Term) -> list[Term]:
        """Each query starts with the root, so its literals must be in the language."""
        key, literals = self.program.key.head, members(root)
        keys = [one for one in literals if key and predicate_of(one) == key.predicate]
        bound = {name for one in keys for name in variables(one)}
        rmodes: list[Term] = []
        for literal in literals:
            if isinstance(literal, Compound) and literal not in keys:
                args = (
                    Compound("'+'" if arg.name in bound - {"_"} else "'-'", (arg,))
                    if isinstance(arg, Variable)
                    else arg
                    for arg in literal.args
                )
                rmodes.append(Compound(literal.name, tuple(args)))
                bound.update(variables(literal))
        return rmodes

    def _declare_key(self) -> None:
        if not self._given["predict"]:
            for _, place in self._given["classes"]:
                self._unused.add("classes", place)
        for key, place in self._given["predict"][:1] or self._given["warmode_key"][:1]:
            with located(place):
                if not isinstance(key, Compound):
                    raise MrdmError(f"write the key as in {_USAGE['predict']}")
                slots = map(self._key_slot, key.args, self._types.of(key)[0], strict=False)
                self.program.key.set_head(Mode(key.name, tuple(slots)))

    def _key_slot(self, arg: Term, type_name: str) -> Slot:
        role, _ = split_mark(arg)
        if role is Role.OUTPUT and self._given["predict"]:
            name = "class" if type_name == UNKNOWN_TYPE else type_name
            return Slot(Role.IGNORED) if self._is_regression else Slot(Role.CONSTANT, name)
        return Slot(Role.IGNORED) if role is None else Slot(Role.INPUT, type_name)

    def _class_tests(self, models: Models) -> list[ClassTest]:
        if self._is_regression:
            return []
        for target, place in self._given["predict"]:
            roles = [split_mark(arg)[0] for arg in arguments(target)]
            if isinstance(target, Compound) and Role.OUTPUT in roles:
                args = tuple(Variable(f"A{at}") for at in range(len(roles)))
                label = args[roles.index(Role.OUTPUT)]
                return [ClassTest(Compound(target.name, args), label, place)]
        for names, place in self._given["classes"]:
            if not is_ground(names):
                refuse_variables(names, place)
            return [ClassTest(name, name, place) for name in members(names, CONS)]
        usual = [name for name in (POS, NEG) if Predicate(name, 0) in models.local]
        return [ClassTest(name, name, Place("<classes>", 1)) for name in usual]

    def _declare_modes(self, rmode: Term, place: Place, models: Models | None) -> None:
        try:
            modes = list(modes_of(rmode, self._types, place))
        except NestedMode as error:
            self.program.log.warn_once(f"{place}: skipped this mode: {error}")
            return
        for mode, either in modes:
            if models is not None and self._depends_on_model(mode.predicate, models):
                mode, either = Mode(mode.name, (_MODEL, *mode.slots)), {at + 1 for at in either}
            self.program.declared.add_mode(mode, place)
            if either:
                self.program.declared.undirected.setdefault(mode.signature, set()).update(either)

    def _depends_on_model(self, predicate: Predicate, models: Models) -> bool:
        """An unknown predicate does, so that its message can name the one that was meant."""
        is_known = predicate in self.program.rules.clauses or self.program.facts.count(predicate)
        is_background = is_known and predicate not in map(widened, models.local)
        return predicate in models.local or not (is_background or predicate in BUILTINS)


def _percentage(share: Term) -> str:
    if not 0 < (numeric_value(spell(share)) or 0) <= 1:
        raise MrdmError(f"minfreq is a share above 0 and at most 1, as in {_USAGE['minfreq']}")
    return f"{Decimal(spell(share)).scaleb(2):f}%"

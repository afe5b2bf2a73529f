"""`predict`."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from mrdm.api.database import Database
from mrdm.api.heads import head_of
from mrdm.api.theory import Theory, read_theory
from mrdm.engine.builtins import BUILTINS
from mrdm.errors import MrdmError
from mrdm.grounding.definitions import Definitions
from mrdm.grounding.derived.asked import with_asked
from mrdm.grounding.derived.language import has_full_language
from mrdm.grounding.keys import Keys, find_keys
from mrdm.grounding.predictions import run_theory
from mrdm.grounding.thresholds import read_definition
from mrdm.logic.language import Bias
from mrdm.logic.literals import Predicate
from mrdm.logic.modes import CLASS_SLOT, Mode
from mrdm.logic.terms import Term, arguments
from mrdm.logic.theories import Head
from mrdm.runtime.files import PathLike
from mrdm.views.predictions import Predictions


def predict(data: Database, theory: Theory | PathLike) -> Predictions:
    """Run a theory, or its file, on each key of the data. It is guarded as any rule is.

    >>> import mrdm
    >>> db = mrdm.load(mrdm.example("popper"))
    >>> predict(db, mrdm.learn(db, exact=True)).accuracy
    1.0
    """
    if not isinstance(data, Database):
        raise TypeError(f"predict takes what mrdm.load returns, not a {type(data).__name__}")
    return predict_rows(data, theory if isinstance(theory, Theory) else read_theory(theory), None)


def predict_rows(data: Database, theory: Theory, rows: NDArray[np.intp] | None) -> Predictions:
    """For these of the keys that have a class, each once; or for all keys."""
    bias = theory.language.bias if theory.language else data.bias
    data = data.read_for(bias)
    program = data.program
    definitions = Definitions(program, bias, data.rule_seconds)
    keys = find_keys(bias.key, definitions)
    if theory.language:
        _warn_of_lacks(theory, bias, definitions)
    head = theory.head or _head_by_hand(theory, data, keys)
    if head.mode.predicate not in {*theory.rules.clauses, *theory.rules.dynamic}:
        raise MrdmError(
            f"{theory.file} has no clause for {head.mode.predicate}, as in {head.literal('Class')}"
        )
    table, labels = keys.table, np.array([*map(head.label_of, keys.classes), None], object)
    known = labels[keys.key_classes].tolist()
    if rows is not None:
        table, known = table[rows], labels[keys.key_classes[rows]].tolist()
    elif program.key.has_unclassed:
        by_key = dict(zip(map(tuple, table.tolist()), known, strict=True))
        table = data.with_all_keys().keys(bias).keys
        known = [by_key.get(tuple(key)) for key in table.tolist()]
    columns = bias.schema.origins().keys() if bias.schema else set()
    rules = replace(
        theory.rules, dynamic=theory.rules.dynamic | (_called(bias) - BUILTINS) | columns
    )
    classes, numbers = run_theory(
        rules, head, program, _offered(data, theory, bias), table, data.rule_seconds
    )
    predicted = np.where(classes < 0, None, program.facts.spell(classes.clip(0)))  # type: ignore[call-overload]
    return Predictions(
        bias.key,
        head.mode.predicate,
        list(map(tuple, program.facts.spell(table).tolist())),
        predicted.tolist(),
        known,
        [number or None for number in numbers.tolist()],
        data.files,
    )


def _warn_of_lacks(theory: Theory, bias: Bias, definitions: Definitions) -> None:
    """A column may well be empty in a few new rows, but a predicate without facts is suspect."""
    program = definitions.program
    known = definitions.known | program.rules.dynamic | BUILTINS | theory.rules.clauses.keys()
    known |= bias.schema.origins().keys() if bias.schema and program.sheets else set()
    if lacking := sorted(map(str, _called(bias) - known)):
        program.log.warn_once(
            f"{theory.file} calls {', '.join(lacking)}, which this data does not have; is a "
            "file missing? Clauses that need them never fire"
        )


def _called(bias: Bias) -> set[Predicate]:
    sources = {read_definition(text)[0].source for text in bias.definitions}
    return sources | {mode.predicate for mode in bias.modes}


def _head_by_hand(theory: Theory, data: Database, keys: Keys) -> Head:
    """Data without classes does not name their predicate, and so the first clause does."""
    key = data.bias.key
    mode, first = head_of(data.program, key, keys.classes), next(iter(theory.rules.clauses), None)
    if not keys.classes and first and mode.predicate not in theory.rules.clauses:
        slots = (*key.slots, CLASS_SLOT)[: first.arity]
        mode = Mode(first.name, slots) if len(key.slots) <= first.arity == len(slots) else mode
    return Head(mode)


def _offered(data: Database, theory: Theory, stored: Bias) -> Bias:
    """What an edited theory may call without defining it: all that a query may."""
    if data.program.key.head is None:
        return stored
    bias = data.bias
    if has_full_language(data.program):
        goals: list[Term] = [rule.body for own in theory.rules.clauses.values() for rule in own]
        for goal in goals:
            goals += arguments(goal)
        columns = stored.schema.origins() if stored.schema else {}  # the data may lack some
        defined = {predicate.name for predicate in (*theory.rules.clauses, *columns)}
        asked = [goal for goal in goals if arguments(goal) and goal[0] not in defined]
        bias = with_asked(bias, asked, data.program)
    return bias

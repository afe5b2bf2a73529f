"""The page of a theory: a row for each clause, with the keys for which it fires."""

from collections import Counter, defaultdict
from itertools import accumulate, count

from mrdm.logic.constants import to_python
from mrdm.logic.literals import Argument, Literal, variable_name
from mrdm.logic.rules import CUT, TRUE, Rule
from mrdm.logic.terms import Compound, Term, Variable, is_flat, members, operand, spell, substituted
from mrdm.runtime.wording import counted
from mrdm.views.drawing.page import Covered, context_of, drawn, page_text
from mrdm.views.predictions import Predictions

Goal = Literal | str
"""What is no plain literal, such as a test or a negation, is shown as text and is not drawn."""


def theory_page(rules: list[Rule], predictions: Predictions, covered: Covered) -> str:
    """The last row has the keys for which no clause fires, if there are any."""
    names = list(predictions.confusion)
    outcomes = list(zip(predictions.clauses, predictions.classes, strict=True))
    tally = Counter(outcome for outcome in outcomes if outcome[1] or not names)
    counts = Counter(number for number, _ in tally.elements())
    numbers = row_numbers(rules, predictions)
    key = Literal(predictions.key.name, tuple(range(len(predictions.key.slots))))
    rows = [_goals(rules[number - 1]) if number else [key] for number in numbers]
    bodies = [goal for row in rows for goal in row[1:] if isinstance(goal, Literal)]
    context, literals = context_of(key, bodies), []
    for head, *body in rows:
        literals.append(_drawn(head, set()) | {"text": f"{head}{' :-' * bool(body)}"})
        literals += (_drawn(goal, context) for goal in body)
    predicted = dict(zip(predictions.clauses, predictions.predicted, strict=True))
    data = {
        "literals": literals,
        "members": list(range(len(literals))),
        "starts": [0, *accumulate(map(len, rows))],
        "keys": tally.total(),
        "counts": [counts[number] for number in numbers],
        "classes": [
            {"name": name, "keys": row.total(), "counts": [tally[n, name] for n in numbers]}
            for name, row in predictions.confusion.items()
        ],
        "measures": ["rank", "count"],
        "tags": [f"clause {number}" if number else "no clause" for number in numbers],
        "remarks": [_remark(number, predicted) for number in numbers],
    }
    facts = [f"{counted(len(rules), 'clause')}, run on {counted(tally.total(), 'key')}"]
    if predictions.accuracy is not None:
        facts += (
            f"accuracy {predictions.accuracy:.1%}",
            f"balanced {predictions.balanced_accuracy:.1%}",
        )
    if unknown := len(predictions) - tally.total():
        facts.append(f"not counting {counted(unknown, 'key')} without a class")
    return page_text(f"A theory of {predictions.predicate}", " · ".join(facts), data, covered)


def row_numbers(rules: list[Rule], predictions: Predictions) -> list[int | None]:
    return [*range(1, len(rules) + 1), *[None] * (None in predictions.clauses)]


def _remark(number: int | None, predicted: dict[int | None, str | None]) -> str:
    if number is None:
        return f"No clause fires for these keys, so they get {predicted[None] or 'no class'}."
    return f"Clause {number} decides these keys: it is the first that fires for them."


def _goals(rule: Rule) -> list[Goal]:
    """The head and the body. A class that is bound after a last cut goes into the head."""
    head, body = rule.head, [goal for goal in members(rule.body) if goal != TRUE]
    match body:
        case [*others, cut, Compound("=", (Variable() as own, str(label)))] if cut == CUT:
            head, body = substituted(head, lambda one: label if one == own else one), others
    numbers: dict[Variable, int] = defaultdict(count().__next__)

    def argument(term: Term) -> Argument:
        if isinstance(term, Variable):
            return None if term.name == "_" else numbers[term]
        return spell(term)

    def renamed(one: Variable) -> Variable:
        return one if one.name == "_" else Variable(variable_name(numbers[one]))

    return [
        Literal(term.name, tuple(map(argument, term.args)))
        if isinstance(term, Compound) and all(map(is_flat, term.args)) and not _symbol(term.name)
        else _text(substituted(term, renamed))
        for term in (head, *body)
    ]


def _text(goal: Term) -> str:
    match goal:
        case Compound(name, (left, right)) if _symbol(name):
            return f"{operand(left)} {_symbol(name)} {operand(right)}"
        case Compound(name, (only,)) if _symbol(name):
            return f"{_symbol(name)} {operand(only)}"
    return "!" if goal == CUT else spell(goal)


def _symbol(name: str) -> str:
    return "" if any(map(str.isalnum, name)) else str(to_python(name))


def _drawn(goal: Goal, context: set[int]) -> dict[str, object]:
    return {"text": goal, "variables": []} if isinstance(goal, str) else drawn(goal, context)

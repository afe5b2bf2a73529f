"""In plain words: what a theory costs, and whether any could do better."""

from collections.abc import Sequence
from typing import NamedTuple

from mrdm.logic.language import MAX_VARS, Language
from mrdm.logic.theories import Head
from mrdm.runtime.wording import counted

_FLAGS = {"time": "--time-limit", "memory": "--max-memory"}


class Outcome(NamedTuple):
    """`errors` has the wrong keys of each class, of which `example` is one.

    `reached` has the numbers of variables and literals that were searched before a `stop`.
    """

    head: Head
    largest: Language
    max_clauses: int | None
    exact: bool
    classes: int
    errors: list[int]
    example: str
    stop: str | None
    reached: Sequence[tuple[int, int]]

    @property
    def is_best(self) -> bool:
        """A list is chosen class by class, which need not be the best for the whole."""
        return not self.stop and self.classes == 2 and not (self.exact and any(self.errors))

    def conclusion(self, sizes: Sequence[int]) -> str:
        errors = counted(sum(self.errors), "error")
        if not self.head.has_class and any(self.errors):
            kinds = "false negative", "false positive", "contradictory example"
            errors = ", ".join(counted(n, kind) for n, kind in zip(self.errors, kinds) if n)  # noqa: B905
        figures = f"{counted(len(sizes), 'clause')} of size {sum(sizes)}, with {errors}"
        cost = sum(sizes) + sum(self.errors)
        return f"{self.head.mode.predicate} in {figures}: cost {cost:,}. {self._verdict()}"

    def _verdict(self) -> str:
        bounds = self._bounds()
        if self.exact and any(self.errors[self.classes :]):
            return "There is no exact theory, since some examples are both positive and negative."
        if self.stop:
            doubt = "No exact theory was found" if self.exact and any(self.errors) else None
            reached = ", or ".join(
                f"{counted(literals, 'literal')} with {counted(variables, 'variable')}"
                for variables, literals in self.reached[-2:]
            )
            return (
                f"{doubt or 'It is not proved the best'}: the search ran out of {self.stop}"
                f"{reached and f', after bodies of up to {reached}'}. "
                f"To go on, raise {_FLAGS[self.stop]}."
            )
        if self.exact and any(self.errors):
            kind = "list in this order of the classes" if self.classes > 2 else "theory"
            if self.max_clauses:
                return f"There is no exact {kind}{bounds}."
            return (
                f"There is no exact {kind}{bounds}: each clause that covers {self.example} also "
                "covers a key of another class."
            )
        if self.classes > 2:
            return f"Each class has the best clauses{bounds}, given those before them."
        bounds = " with this default" * self.head.has_class + bounds
        least = "no exact theory{} is smaller" if self.exact else "no theory{} costs less"
        return f"It is proved the best: {least.format(bounds)}."

    def _bounds(self) -> str:
        variables, literals = self.largest.max_vars, self.largest.max_literals
        bounds = [
            counted(number, noun)
            for number, noun in (
                (self.max_clauses, "clause"),
                (variables if variables < MAX_VARS else None, "variable"),
                (literals, "body literal"),
            )
            if number
        ]
        return f" within {' and '.join(bounds)}" if bounds else ""

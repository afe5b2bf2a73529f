"""What `discover` returns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, cast, overload

import numpy as np
from numpy.typing import NDArray

from mrdm.api.result import Query, Result
from mrdm.runtime.files import PathLike, check_not_input
from mrdm.runtime.wording import counted
from mrdm.storage.findings import FindingSet, write_findings
from mrdm.views.findings import REAL, conclusion, finding_columns, plot_findings, verdict
from mrdm.views.listing import Columns
from mrdm.views.notebook import html_table

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Finding(Query):
    """A query in its short form. `rate` is the target's share of its keys or, of numbers, the mean.

    `p` takes it by itself. `adjusted_p` allows for every query that was searched, and is None if
    there was no time to establish it.
    """

    rate: float
    p: float
    adjusted_p: float | None

    @property
    def is_real(self) -> bool:
        return verdict(self.adjusted_p) == REAL


class Findings(Result):
    """A sequence of `Finding`, the first the most telling. `language` is the one that was searched.

    `stopped_by` is `"time"` or `"memory"` if that limit kept the search from a larger language.
    """

    def __init__(
        self, found: FindingSet, stopped_by: str | None = None, inputs: Sequence[PathLike] = ()
    ) -> None:
        super().__init__(found.queries, inputs=inputs)
        self.found, self.stopped_by = found, stopped_by

    @property
    def target(self) -> str:
        return str(self.found.aim)

    @property
    def base_rate(self) -> float:
        """The target's share of all keys or, of numbers, the mean."""
        return self.found.aim.mean

    @property
    def conclusion(self) -> str:
        """In plain words, how many of the findings could not be chance."""
        return conclusion(self.found)

    @property
    def options(self) -> dict[str, Any]:
        """The keywords that, with the others given, repeat these findings on any machine."""
        language = self.language
        limits = {"max_literals": language.max_literals, "max_vars": language.max_vars}
        return limits | {"time_limit": float("inf")}

    def save(self, path: PathLike) -> None:
        check_not_input(path, self.inputs)
        write_findings(self.found, path)

    def plot(self) -> Figure:
        """Each finding's rate with its 95% interval. Chosen for their rates, they err upwards."""
        return plot_findings(self.found)

    def columns(self, indexes: NDArray[np.intp]) -> Columns:
        return finding_columns(self.found, indexes)

    def __iter__(self) -> Iterator[Finding]:
        return map(self._query, range(len(self)))

    @overload  # type: ignore[override]
    def __getitem__(self, index: int) -> Finding: ...
    @overload
    def __getitem__(self, index: slice) -> list[Finding]: ...
    def __getitem__(self, index: int | slice) -> Finding | list[Finding]:
        return cast("Finding | list[Finding]", super().__getitem__(index))

    def __repr__(self) -> str:
        real = sum(finding.is_real for finding in self)
        return f"<Findings: {counted(len(self), 'finding')} on {self.target}, {real} real>"

    def _repr_html_(self) -> str:
        columns = self.columns(np.arange(len(self)))
        caption = f"{counted(len(self), 'finding')} on {self.target}. {self.conclusion}"
        return html_table(columns, caption)

    def _query(self, index: int) -> Finding:
        mean, _, p, adjusted_p = self.found.figures[index]
        return Finding(**vars(super()._query(index)), rate=mean, p=p, adjusted_p=adjusted_p)

"""`Sites`."""

import os
from collections.abc import Iterable, Sequence
from typing import Any

from mrdm.errors import MrdmError
from mrdm.runtime.files import PathLike


class Sites:
    """Databases that are never loaded together. Each is a path or a list of paths.

    The worker that mines a site reads its files, with `options` as for `load`. It stops at
    once if one of them is `output`, where the result is meant to go.
    """

    def __init__(
        self,
        sites: Iterable[PathLike | Sequence[PathLike]],
        *,
        output: PathLike | None = None,
        **options: Any,
    ) -> None:
        self.paths = [[site] if isinstance(site, str | os.PathLike) else site for site in sites]
        self.output = output
        self.options = options
        self.notes: list[str] = []
        """After mining: how the sites' tables were understood."""
        if not self.paths:
            raise MrdmError("there are no sites")

"""From a database and the user's options to the relations and language of a search."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from mrdm.database import Database
from mrdm.errors import MrdmError
from mrdm.files import PathLike
from mrdm.logic.language import DEFAULT_MAX_VARS, Language
from mrdm.relations import Relations


@dataclass(frozen=True)
class Shape:
    """The options that shape the language. Those left unset come from `language`, if given."""

    max_vars: int | None = None
    distinct: bool = False
    connected: bool = False
    language: Language | None = None

    def __post_init__(self) -> None:
        if self.language and (
            self.max_vars not in (None, self.language.max_vars)
            or self.distinct > self.language.distinct
            or self.connected > self.language.connected
        ):
            raise MrdmError(
                "--language brings its own --max-vars, --distinct and --connected, and these "
                "differ from those given; leave them out"
            )

    def prepare(self, database: Database) -> tuple[Relations, Language]:
        max_vars = DEFAULT_MAX_VARS if self.max_vars is None else self.max_vars
        language = self.language or Language(database.bias, max_vars, self.distinct, self.connected)
        served = database.max_vars_served
        if served is not None and language.max_vars > served:
            raise MrdmError(
                f"this part was cut for {served} variables, and lacks facts that "
                f"{language.max_vars} can reach; split again with --max-vars {language.max_vars}"
            )
        relations = database.relations(language.max_vars, language.bias if self.language else None)
        return relations, replace(language, bias=relations.bias)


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
        if not self.paths:
            raise MrdmError("there are no sites")

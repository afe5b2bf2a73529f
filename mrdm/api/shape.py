"""From a database and the user's options to the relations and language of a search."""

from dataclasses import dataclass, replace
from numbers import Integral

from mrdm.api.database import Database
from mrdm.errors import MrdmError
from mrdm.logic.language import DEFAULT_MAX_VARS, Language
from mrdm.logic.relations import Relations


@dataclass(frozen=True)
class Shape:
    """The options that shape the language. Those left unset come from it, or from the data."""

    max_vars: int | None = None
    distinct: bool | None = None
    connected: bool | None = None
    language: Language | None = None

    def __post_init__(self) -> None:
        if self.language and (
            self.max_vars not in (None, self.language.max_vars)
            or self.distinct not in (None, self.language.distinct)
            or self.connected not in (None, self.language.connected)
        ):
            raise MrdmError(
                "--language brings its own --max-vars, --distinct and --connected, and these "
                "differ from those given; leave them out"
            )

    def prepare(self, database: Database) -> tuple[Relations, Language]:
        language = self.language or self.language_for(database)
        relations = database.relations(language.max_vars, language.bias if self.language else None)
        return relations, replace(language, bias=relations.bias)

    def language_for(self, database: Database) -> Language:
        declared = database.program.declared
        max_vars = (
            (declared.max_vars or DEFAULT_MAX_VARS) if self.max_vars is None else self.max_vars
        )
        if not isinstance(max_vars, Integral):
            raise MrdmError(f"--max-vars is a whole number, not {max_vars!r}")
        return Language(
            database.bias,
            int(max_vars),
            bool(declared.distinct if self.distinct is None else self.distinct),
            bool(declared.connected if self.connected is None else self.connected),
        )

"""From a database and the user's options to the relations and language of a search."""

from dataclasses import dataclass, replace

from mrdm.api.database import Database
from mrdm.errors import MrdmError
from mrdm.logic.language import DEFAULT_MAX_VARS, Language
from mrdm.logic.relations import Relations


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
        relations = database.relations(language.max_vars, language.bias if self.language else None)
        return relations, replace(language, bias=relations.bias)

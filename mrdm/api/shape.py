"""From a database and the user's options to the relations and language of a search."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from numbers import Integral

from mrdm.api.database import Database
from mrdm.api.deriving import derive
from mrdm.api.result import Result
from mrdm.discovery.target import choose_target
from mrdm.errors import MrdmError
from mrdm.grounding.derived.language import has_full_language
from mrdm.logic.language import DEFAULT_MAX_VARS, MAX_VARS, Language
from mrdm.logic.relations import Relations
from mrdm.logic.targets import Classes
from mrdm.runtime.files import PathLike
from mrdm.storage.reader import read_header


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

    def for_deepening(
        self, database: Database, max_literals: int | None, target: Classes | None = None
    ) -> tuple[Callable[[int], Relations], Language]:
        """The relations for each number of variables, and the largest language to try.

        For tables that is their full language, with the cut points that `target` asks for.
        """
        if self.language:
            language, bias = self.language, self.language.bias
            database = database.read_for(bias)
        else:
            language, bias = self.largest(database, max_literals), None
            if has_full_language(database.program):
                keys = database.keys()
                bias, _ = derive(database, language.bias, keys.keys, [choose_target(keys, target)])
                language = replace(language, bias=bias)
        return partial(database.relations, bias=bias), replace(language, max_literals=max_literals)

    def with_full_language(self, database: object) -> Shape:
        """For mining, whose cut points do not depend on the classes."""
        if self.language or not (
            isinstance(database, Database) and has_full_language(database.program)
        ):
            raise MrdmError(
                "--full-language is inferred from the tables of one database, and so does not go "
                "with declared modes, --language or --sites. Sites can take it from a result"
            )
        bias = derive(database, database.bias, database.keys().keys, []).bias
        return Shape(language=replace(self.language_for(database), bias=bias))

    def largest(self, database: Database, max_literals: int | None) -> Language:
        """With the data's own modes."""
        most = database.program.declared.max_vars or database.max_vars_served or MAX_VARS
        shape = replace(self, max_vars=most if self.max_vars is None else self.max_vars)
        return replace(shape.language_for(database), max_literals=max_literals)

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


def language_of(source: Result | PathLike | None) -> Language | None:
    """What `--language` takes from a result or from findings."""
    if source is None:
        return None
    language = source.language if isinstance(source, Result) else read_header(source).language
    return replace(language, max_literals=None)

"""A theory, as learned or as read from its file."""

from dataclasses import dataclass, field
from functools import cached_property
from html import escape
from pathlib import Path

from mrdm.errors import MrdmError
from mrdm.logic.language import Language
from mrdm.logic.program import Rules
from mrdm.logic.theories import Clause, Head
from mrdm.readers.theories import read_rules
from mrdm.runtime.files import PathLike, check_not_input, replacing
from mrdm.runtime.wording import counted
from mrdm.storage.theories import read_stamp, without_stamp
from mrdm.syntax.source import read_text
lazy from mrdm.views.sql.theories import theory_statements


@dataclass(frozen=True, repr=False)
class Theory:
    """Prolog `text` that defines the task's predicate. `mrdm.predict` runs it.

    `head` and `language` say how to read new data. They are None if it was written by hand.
    """

    text: str
    file: str = field(default="<theory>", kw_only=True, compare=False)
    inputs: tuple[Path, ...] = field(default=(), kw_only=True, compare=False)

    def __str__(self) -> str:
        return without_stamp(self.text)

    def __repr__(self) -> str:
        return f"<Theory from {self.file}>"

    def _repr_html_(self) -> str:
        return f'<pre class="tex2jax_ignore mathjax_ignore">{escape(str(self))}</pre>'

    @property
    def head(self) -> Head | None:
        return self._stamp[0] if self._stamp else None

    @property
    def language(self) -> Language | None:
        return self._stamp[1] if self._stamp else None

    @cached_property
    def rules(self) -> Rules:
        """All its clauses, as terms."""
        return read_rules(self.text, self.file)

    def save(self, path: PathLike) -> None:
        check_not_input(path, self.inputs)
        with replacing(path) as draft:
            draft.write_text(self.text, "utf-8")

    def to_sql(self, dialect: str | None = None) -> list[str]:
        """For each clause, a SELECT of the keys that it gives its class."""
        if self._stamp is None:
            raise MrdmError(f"{self.file} was not written by `mrdm learn`, so it names no tables")
        return theory_statements(self.rules, *self._stamp, dialect)

    @cached_property
    def _stamp(self) -> tuple[Head, Language] | None:
        return read_stamp(self.text, self.file)


@dataclass(frozen=True, repr=False)
class LearnedTheory(Theory):
    """What `learn` returns. The first of the `clauses` that covers a key gives its class.

    Other keys get the `default`. `errors` are those on the training keys. It `is_best` if it is
    proved that no theory within the bounds costs less. `conclusion` says so in plain words.
    """

    clauses: tuple[Clause, ...]
    default: str
    errors: int
    is_best: bool
    stopped_by: str | None
    conclusion: str

    @property
    def size(self) -> int:
        """The number of literals, heads included. The default is free."""
        return sum(1 + len(clause.body) for clause in self.clauses)

    @property
    def cost(self) -> int:
        return self.size + self.errors

    def __repr__(self) -> str:
        clauses, errors = counted(len(self.clauses), "clause"), counted(self.errors, "error")
        return f"<Theory: {clauses}, size {self.size}, {errors}>"


def read_theory(path: PathLike) -> Theory:
    """A file from `learn`, edited or not, or one that was written by hand."""
    try:
        return Theory(read_text(Path(path)), file=str(path))
    except OSError as error:
        raise MrdmError(f"cannot read {path}: {error.strerror}") from error

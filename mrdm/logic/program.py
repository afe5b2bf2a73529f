"""What every reader yields. Nothing after the readers knows a file format."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from mrdm.errors import MrdmError, Place, warn
from mrdm.logic.facts import Facts
from mrdm.logic.literals import Predicate
from mrdm.logic.modes import Mode, Role
from mrdm.logic.options import ReadOptions
from mrdm.logic.relations import Table
from mrdm.logic.rules import Rule
from mrdm.logic.schema import Schema
from mrdm.logic.sheets import Cells, Sheet

UNKNOWN_TYPE = "?"
"""A slot of this type gets its type by inference, once all readers have run."""
MODEL_TYPE = "model_id"
"""The type of the id that ACE's models get as a first argument. No rule of the task sees it."""


@dataclass
class Rules:
    """The clauses that are not ground facts, and what is declared of their predicates."""

    clauses: dict[Predicate, list[Rule]] = field(default_factory=dict)
    dynamic: set[Predicate] = field(default_factory=set)
    """Predicates that a rule may call even if they have no clauses."""
    may_be_empty: set[Predicate] = field(default_factory=set)
    """Predicates that a part of a split database lacks, though other parts have them."""
    tabled: dict[Predicate, tuple[str, ...]] = field(default_factory=dict)
    """Predicates declared with `table`, each with its argument modes, such as `_` or `min`."""
    modules: set[str] = field(default_factory=lambda: {"user"})
    """The modules that the files declare. Their predicates are all in one name space."""


@dataclass
class Key:
    """What is counted.

    `head` is the mode of the key as declared, so a `#` slot in it holds the class. The keys are
    the rows of `examples` and of `sources` if there is either, and otherwise the head's own
    tuples. A row of those two has the key's arguments and then, or not, a class.
    """

    head: Mode | None = None
    place: Place | None = None
    examples: list[Table] = field(default_factory=list)
    sources: list[Predicate] = field(default_factory=list)
    class_source: Predicate | None = None
    """The predicate that `--class` names."""
    has_unclassed: bool = False
    """Whether `sources` leave out some of the head's tuples, for want of a class."""

    def set_head(self, head: Mode, place: Place | None = None) -> None:
        if not any(slot.is_variable for slot in head.slots):
            raise MrdmError(f"the key {head} needs an argument such as +type, which is counted")
        if sum(slot.role is Role.CONSTANT for slot in head.slots) > 1:
            raise MrdmError(f"the key {head} may have just one # argument, the class")
        if self.head not in (None, head):
            raise MrdmError(f"there is just one key, and it is already {self.head}")
        self.head, self.place = head, self.place or place


class Spread(NamedTuple):
    """What cut points were drawn from, in brief: rising values, and the rows from each on."""

    constants: tuple[str, ...]
    counts: tuple[int, ...]
    bins: int
    dates: bool


@dataclass
class TheoryBounds:
    """What a task says of the theories to learn. None is where it says nothing."""

    max_vars: int | None = None
    """For Popper's tasks, that system's default if they state none."""
    max_body: int | None = None
    """The most literals in the body of a clause."""
    max_clauses: int | None = None
    wants_recursion: bool = False
    wants_invention: bool = False


@dataclass
class Declarations:
    """The body's modes, stated or inferred, and the settings that the files ask for."""

    modes: dict[Mode, Place | None] = field(default_factory=dict)
    allowed: set[Predicate] | None = None
    """If set, the only predicates whose modes count."""
    undirected: dict[tuple[str, tuple[Role, ...]], set[int]] = field(default_factory=dict)
    """By a mode's signature, the `-` arguments that a call may have bound or not."""
    theory: TheoryBounds = field(default_factory=TheoryBounds)
    cut_points: dict[Mode, tuple[str, ...]] = field(default_factory=dict)
    spreads: dict[Mode, Spread] = field(default_factory=dict)
    """For the modes whose cut points come from the data."""
    is_inferred: bool = False
    inferred_rules: dict[Mode, str] = field(default_factory=dict)
    """The rule of each inferred threshold, also if there are too few values to cut."""
    uniform: dict[Mode, str] = field(default_factory=dict)
    """The modes that were left out since all objects have this one value."""
    definitions: list[str] = field(default_factory=list)
    spare_modes: list[Mode] = field(default_factory=list)
    """What inference left out, and a mode file offers in comments."""
    preamble: list[str] = field(default_factory=list)
    """The clauses that stand for the user's options in a mode file."""
    min_support: str | None = None
    """The threshold that the files ask for, as `--min-support` takes it."""
    max_vars: int | None = None
    """Like `distinct` and `connected`, what suits the files. The user's options go first."""
    distinct: bool = False
    connected: bool = False
    max_vars_served: int | None = None

    def add_mode(self, mode: Mode, place: Place | None = None) -> None:
        self.modes.setdefault(mode, place)


@dataclass
class Log:
    """What was read, and what the user has been told about it."""

    files: dict[Path, Path] = field(default_factory=dict)
    """By their resolved paths, each as it was named."""
    notes: list[str] = field(default_factory=list)
    warned: set[str] = field(default_factory=set)
    is_quiet: bool = False

    def add_file(self, path: Path) -> bool:
        """Record a file that is about to be read, or return False if it has been."""
        before = len(self.files)
        self.files.setdefault(path.resolve(), path)
        return len(self.files) > before

    def note(self, message: str) -> None:
        """Say, once, how the data was understood. That is no warning."""
        if message not in self.notes:
            self.notes.append(message)

    def warn_once(self, message: str, kind: str = "") -> None:
        """Warn, unless this message, or another of this kind, has been given."""
        if (kind or message) not in self.warned and not self.is_quiet:
            self.warned.add(kind or message)
            warn(message)


@dataclass
class Program:
    """Facts, rules and declarations. Readers add to one program in turn."""

    options: ReadOptions = field(default_factory=ReadOptions)
    facts: Facts = field(default_factory=Facts)
    rules: Rules = field(default_factory=Rules)
    key: Key = field(default_factory=Key)
    declared: Declarations = field(default_factory=Declarations)
    log: Log = field(default_factory=Log)
    sheets: list[Sheet] = field(default_factory=list)
    """Tables that wait to become facts, since they may refer to those of other readers."""
    schema: Schema | None = None
    rows: dict[str, Cells] = field(default_factory=dict)
    """For each table, the object of each row."""
    as_read: Program | None = None
    """The program before its tables became facts."""
    column_types: dict[Predicate, tuple[str | None, ...]] = field(default_factory=dict)
    """Where a reader knows: the type of each object, and None for each value. A predicate without
    an object gets no inferred mode, and nor does a rule that uses it."""

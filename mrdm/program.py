"""What every reader yields. Nothing after the readers knows a file format."""

from dataclasses import dataclass, field
from pathlib import Path

from mrdm.errors import MrdmError, Place, warn
from mrdm.facts import Facts
from mrdm.logic.literals import Predicate
from mrdm.logic.modes import Mode, Role
from mrdm.logic.rules import Rule
from mrdm.relations import Table


@dataclass
class Program:
    """Facts, rules and declarations. Readers add to one program in turn.

    `head` is the mode of the key as declared, so a `#` slot in it holds the class. The keys are
    the rows of `examples` and of `key_sources` if there is either, and otherwise the head's own
    tuples. A row of those two has the key's arguments and then, or not, a class.
    """

    facts: Facts = field(default_factory=Facts)
    rules: dict[Predicate, list[Rule]] = field(default_factory=dict)
    dynamic: set[Predicate] = field(default_factory=set)
    """Predicates that a rule may call even if they have no clauses."""
    tabled: dict[Predicate, tuple[str, ...]] = field(default_factory=dict)
    """Predicates declared with `table`, each with its argument modes, such as `_` or `min`."""

    head: Mode | None = None
    examples: list[Table] = field(default_factory=list)
    key_sources: list[Predicate] = field(default_factory=list)
    modes: dict[Mode, Place | None] = field(default_factory=dict)
    cut_points: dict[Mode, tuple[str, ...]] = field(default_factory=dict)
    definitions: list[str] = field(default_factory=list)

    min_support: str | None = None
    """The threshold that the files ask for, as `--min-support` takes it."""
    max_vars_served: int | None = None
    files: dict[Path, Path] = field(default_factory=dict)
    """The files read, by their resolved paths, each as it was named."""
    warned: set[str] = field(default_factory=set)

    def set_head(self, head: Mode) -> None:
        if not any(slot.is_variable for slot in head.slots):
            raise MrdmError(f"the key {head} needs an argument such as +type, which is counted")
        if sum(slot.role is Role.CONSTANT for slot in head.slots) > 1:
            raise MrdmError(f"the key {head} may have just one # argument, the class")
        if self.head not in (None, head):
            raise MrdmError(f"there is just one key, and it is already {self.head}")
        self.head = head

    def add_mode(self, mode: Mode, place: Place | None = None) -> None:
        self.modes.setdefault(mode, place)

    def add_file(self, path: Path) -> bool:
        """Record a file that is about to be read, or return False if it has been."""
        before = len(self.files)
        self.files.setdefault(path.resolve(), path)
        return len(self.files) > before

    def warn_once(self, message: str, kind: str = "") -> None:
        """Warn, unless this message, or another of this kind, has been given."""
        if (kind or message) not in self.warned:
            self.warned.add(kind or message)
            warn(message)

"""From files, text and Python objects to a database."""

import os
from collections.abc import Iterable, Mapping
from importlib.resources import files
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Any

from mrdm.api.database import Database
from mrdm.errors import MrdmError
from mrdm.grounding.inference.completion import complete
from mrdm.logic.options import ReadOptions
from mrdm.logic.program import Program
from mrdm.logic.rules import RULE_SECONDS
from mrdm.readers.formats import read_paths
from mrdm.readers.tables.objects import add_sheets
from mrdm.readers.tuples import PythonFacts, read_tuples
from mrdm.runtime.files import PathLike

if TYPE_CHECKING:
    import pandas as pd

    from mrdm.readers.graphs.networks import Graphs


def load(
    *paths: PathLike,
    text: str | None = None,
    facts: PythonFacts | None = None,
    tables: "Mapping[str, pd.DataFrame] | None" = None,
    graphs: "Graphs | None" = None,
    read_as: str | None = None,
    key: str | None = None,
    class_column: str | None = None,
    links: str | Iterable[str] = (),
    pos: PathLike | Iterable[PathLike] = (),
    neg: PathLike | Iterable[PathLike] = (),
    bins: int | None = None,
    rule_seconds: float = RULE_SECONDS,
) -> Database:
    """Read any mix of files, folders, Datalog `text`, Python `facts` and data frames as one whole.

    `key` names the table or the predicate to count, and `class_column` the one with its classes.
    Without modes, they are inferred, and numbers are cut into `bins`, 4 by default. Each of `links`
    reads `"loan.account_id=account.id"`. `pos` and `neg` are files of examples.

    `graphs` are networkx graphs, in a list or by their names. `read_as` names the format of files
    whose names do not tell it, such as `"baskets"`.

    A rule may run for `rule_seconds`. Rules are evaluated when they are first needed.

    >>> db = load(text=":- modeh(1, p(+t)). :- modeb(1, q(+t)).", facts={"p": [1, 2], "q": [2]})
    >>> db.support("p(X), q(X)")
    0.5
    """
    if any(not isinstance(path, str | os.PathLike) for path in paths):
        raise TypeError("load takes paths, one by one; other data goes in text=, facts= or tables=")
    has_tables = tables is not None and len(tables)
    if not paths and text is None and facts is None and graphs is None and not has_tables:
        raise MrdmError("there is nothing to load: give files or folders, text=, facts= or tables=")
    if not rule_seconds > 0:
        raise MrdmError(f"--rule-seconds must be above 0, not {rule_seconds}")
    options = ReadOptions(
        read_as=read_as,
        pos=tuple(map(Path, several(pos))),
        neg=tuple(map(Path, several(neg))),
        key=key,
        class_column=None if class_column is None else str(class_column),
        links=several(links),
        bins=bins,
    )
    program = Program(options)
    try:
        read_paths(map(Path, paths), program, text)
    except OSError as error:
        raise MrdmError(f"cannot read {str(error.filename)[:200]}: {error.strerror}") from error
    if facts is not None:
        read_tuples(facts, program)
    if graphs is not None:
        from mrdm.readers.graphs.networks import read_networks

        read_networks(graphs, program)
    if tables is not None:
        from mrdm.readers.tables.frames import read_frames

        read_frames(tables, program)
    if program.sheets:
        add_sheets(program)
    elif options.links:
        raise MrdmError("--link joins tables, but the data has no CSV file, SQLite file or frame")
    complete(program, rule_seconds)
    return Database(program, rule_seconds=rule_seconds)


def several(given: Any) -> tuple[Any, ...]:
    return (given,) if isinstance(given, str | PurePath) else tuple(given)


def example(name: str) -> Path:
    """The folder of an example that comes with mrdm, such as `family` or `mutagenesis`."""
    root = Path(str(files("mrdm.examples")))
    names = sorted(path.name for path in root.iterdir() if path.is_dir() and path.name[0] != "_")
    if name not in names:
        raise MrdmError(f"there is no example {name}; there are {', '.join(names)}")
    return root / name

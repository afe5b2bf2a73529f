"""From files, text and Python objects to a database."""

import codecs
import os
from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path, PurePath
from typing import Any
lazy from importlib.resources import files

from mrdm.api.database import Database
from mrdm.errors import MrdmError
from mrdm.grounding.sheets import finish
from mrdm.logic.options import ReadOptions
from mrdm.logic.program import Program
from mrdm.logic.rules import RULE_SECONDS
from mrdm.logic.schema import Schema
from mrdm.readers.formats import read_paths
from mrdm.readers.tuples import PythonFacts, read_tuples
from mrdm.runtime.files import PathLike
from mrdm.runtime.memory import LOADING, limited, watched
from mrdm.runtime.urls import is_url
lazy from mrdm.api.result import Result
lazy from mrdm.readers.graphs.networks import Graphs, read_networks
lazy from mrdm.readers.tables.frames import read_frames
lazy from mrdm.readers.tables.purchases import take_baskets
lazy from mrdm.readers.tables.servers import file_of, read_server
lazy from mrdm.storage.reader import read_header
lazy from mrdm.tables.schemafile import read_schema

type SchemaSource = Schema | Result | PathLike | None


def load(
    *paths: PathLike,
    text: str | None = None,
    facts: PythonFacts | None = None,
    tables: Mapping[str, Any] | None = None,
    graphs: Graphs | None = None,
    read_as: str | None = None,
    key: str | None = None,
    class_column: str | None = None,
    links: str | Iterable[str] | None = (),
    pos: PathLike | Iterable[PathLike] | None = (),
    neg: PathLike | Iterable[PathLike] | None = (),
    ignore: str | Iterable[str] | None = (),
    as_of: str | Iterable[str] | None = (),
    schema: SchemaSource = None,
    header: bool = True,
    encoding: str | None = None,
    bins: int | None = None,
    rule_seconds: float = RULE_SECONDS,
    max_memory: float | None = None,
) -> Database:
    """Read any mix of files, folders, database URLs, Datalog `text`, Python `facts` and `tables`.

    Those are data frames of pandas or Polars, or Arrow tables, by their names.
    `key` names the table or the predicate to count, and `class_column` the one with its classes.
    Without modes, they are inferred, and numbers are cut into `bins`, 4 by default. Each of `links`
    reads `"loan.account_id=account.id"`. `pos` and `neg` are files of examples.

    Of tables, `ignore` leaves out each `"table.column"`. `schema` is a file from `mrdm schema`, or
    a result, whose way of reading them is repeated. `header` and `encoding` are those of CSV files.
    With `as_of="loan.date"`, the rows that are dated after a key do not exist for it.

    `graphs` are networkx graphs, in a list or by their names. `read_as` names the format of files
    whose names do not tell it, such as `"baskets"`.

    A rule may run for `rule_seconds`. Rules are evaluated when they are first needed.
    Loading raises `LimitError` once the process takes more than `max_memory` GiB.

    >>> db = load(text=":- modeh(1, p(+t)). :- modeb(1, q(+t)).", facts={"p": [1, 2], "q": [2]})
    >>> db.support("p(X), q(X)")
    0.5
    """
    keywords = {name: value for name, value in locals().items() if name != "paths"}
    with nullcontext() if keywords.pop("max_memory") is None else limited(max_memory):
        program = finish(read(*paths, **keywords), rule_seconds)
    return Database(program, rule_seconds=rule_seconds)


@watched(LOADING)
def read(
    *paths: PathLike,
    text: str | None = None,
    facts: PythonFacts | None = None,
    tables: Mapping[str, Any] | None = None,
    graphs: Graphs | None = None,
    rule_seconds: float = RULE_SECONDS,
    **given: Any,
) -> Program:
    """The first half of `load`, with its keywords. Tables are not yet facts."""
    if any(not isinstance(path, str | os.PathLike) for path in paths):
        raise TypeError("load takes paths, one by one; other data goes in text=, facts= or tables=")
    has_tables = tables is not None and len(tables)
    if not paths and text is None and facts is None and graphs is None and not has_tables:
        raise MrdmError("there is nothing to load: give files or folders, text=, facts= or tables=")
    if not rule_seconds > 0:
        raise MrdmError(f"--rule-seconds must be above 0, not {rule_seconds}")
    given |= {name: several(given.get(name, ())) for name in ("links", "ignore", "as_of")}
    given |= {name: tuple(map(Path, several(given.get(name, ())))) for name in ("pos", "neg")}
    if given.get("class_column") is not None:
        given["class_column"] = str(given["class_column"])
    try:
        schema = given.pop("schema", None)
        program = Program(ReadOptions(schema=_schema_of(schema), **given))
        if isinstance(schema, str | os.PathLike):
            program.log.add_file(Path(schema))
        read_paths([file for path in paths for file in _files(path, program)], program, text)
    except OSError as error:
        raise MrdmError(f"cannot read {str(error.filename)[:200]}: {error.strerror}") from error
    if facts is not None:
        read_tuples(facts, program)
    if graphs is not None:
        read_networks(graphs, program)
    if tables is not None:
        read_frames(tables, program)
    if program.sheets:
        take_baskets(program)
    return program


def _files(source: PathLike, program: Program) -> list[Path]:
    """A server has none, and is read at once."""
    if not is_url(source):
        return [Path(source)]
    if file := file_of(source):
        return [file]
    read_server(source, program)
    return []


def _schema_of(given: SchemaSource) -> Schema:
    """A result of data without tables has none, and so leaves all to inference."""
    if isinstance(given, str | os.PathLike):
        with Path(given).open("rb") as file:
            is_result = file.read(4).removeprefix(codecs.BOM_UTF8).startswith(b"{")
        if not is_result:
            return read_schema(Path(given))
        return read_header(given).language.bias.schema or Schema()
    if given is None or isinstance(given, Schema):
        return given or Schema()
    return replace(given.language.bias.schema or Schema(), is_stored=True)


def several(given: Any) -> tuple[Any, ...]:
    if given is None:
        return ()
    return (given,) if isinstance(given, str | PurePath) else tuple(given)


def example(name: str) -> Path:
    """The folder of an example that comes with mrdm, such as `family` or `mutagenesis`."""
    root = Path(str(files("mrdm.examples")))
    names = sorted(path.name for path in root.iterdir() if path.is_dir() and path.name[0] != "_")
    if name not in names:
        raise MrdmError(f"there is no example {name}; there are {', '.join(names)}")
    return root / name

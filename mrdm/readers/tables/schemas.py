"""The schema of a program's tables, from what the user said and what the cells show."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from mrdm.errors import MrdmError
from mrdm.logic.constants import atom, to_python
from mrdm.logic.literals import Predicate
from mrdm.logic.program import Program
from mrdm.logic.schema import ColumnRole, Link, Schema
from mrdm.logic.sheets import Sheet
from mrdm.tables.dating import with_dates
from mrdm.tables.deciding import decide, plain_name
from mrdm.tables.links import find_column, parse_link
from mrdm.tables.names import find, is_own_id_name, lookup, respelt
from mrdm.tables.summary import Summary, summarise
from mrdm.tables.upgrade import upgrade

STATED = Predicate("table_link", 4)
"""The facts by which a mode file says what `--link` says."""


def sheets_of(program: Program) -> dict[str, Sheet]:
    """By name. Names that differ from the schema's only in case and spacing become the schema's."""
    given = program.options.schema.tables
    found: dict[str, Sheet] = {}
    names = {sheet.name for sheet in program.sheets}
    for sheet in sorted(program.sheets, key=lambda sheet: sheet.name):
        if not sheet.columns:
            raise MrdmError(f"{sheet.source} has no columns")
        name = sheet.name if sheet.name in given else lookup(sheet.name, given.keys() - names)
        if name is None and len(given) == len(program.sheets) == 1:  # test.csv after train.csv
            name = next((one for one in given if {*given[one].columns} & {*sheet.columns}), None)
        if name is not None and not (sheet.primary_key or sheet.links):
            titles = respelt(sheet.columns, given[name].columns)
            columns = {titles[title]: one for title, one in sheet.columns.items()}
            sheet = replace(sheet, name=name, columns=columns)
        if found.setdefault(sheet.name, sheet) is not sheet:
            raise MrdmError(
                f"two tables are called {sheet.name}: {found[sheet.name].source} and "
                f"{sheet.source}. Rename one or, if they are sites, use --sites"
            )
    return found


def survey(
    sheets: Mapping[str, Sheet], program: Program, *, of_site: bool = False
) -> tuple[Summary, Schema]:
    """What the tables hold, and what is given, with the key and the class under their own names."""
    options = program.options
    given = _with_key(options.schema, sheets, program)
    _check_given(given, sheets, program)
    links = [*(parse_link(text, sheets) for text in options.links), *_in_mode_file(program)]
    summary = summarise(sheets, given, links, options.ignore, program.log.warn_once, of_site)
    _keep_numbers(summary, given, program)
    return summary, given


def _keep_numbers(summary: Summary, given: Schema, program: Program) -> None:
    """240315 is no date as the class, nor to modes and rules that may compare it as a number."""
    names = {mode.name for mode in program.declared.modes}
    is_declared = names or program.rules.clauses or given.old_modes is not None
    for name, table in summary.tables.items():
        for title, own in table.columns.items():
            is_dated = program.options.as_of or atom(f"{plain_name(name, title)}_since") in names
            if (is_declared and not is_dated) or (name, title) == (given.key, given.class_column):
                own.compact_days = frozenset()


def find_schema(sheets: Mapping[str, Sheet], program: Program) -> Schema:
    summary, given = survey(sheets, program)
    program.declared.preamble += [
        f"{STATED.name}({', '.join(map(atom, (table, '+'.join(here), target, '+'.join(there))))})."
        for table, here, target, there in dict.fromkeys([*summary.stated, *given.links])
    ]
    schema = (decide if given.old_modes is None else upgrade)(summary, given)
    schema = with_dates(
        schema, (find_column(one, sheets, "--as-of") for one in program.options.as_of)
    )
    for name, table in summary.tables.items():
        for title, own in table.columns.items():
            role = schema.tables[name].columns[title].role
            is_new = name not in given.tables and role is not ColumnRole.IGNORED
            if is_new and is_own_id_name(title, name) and not own.identifies:
                fault = "an empty cell" if own.is_unique else "a value twice"
                program.log.warn_once(
                    f"{sheets[name].source}: {title} has {fault}, so it is no id, and nothing "
                    "links to it"
                )
    return schema


def _in_mode_file(program: Program) -> Iterator[Link]:
    sheets = sheets_of(program)
    for row in program.facts.spell(program.facts.table(STATED)).tolist():
        yield parse_link("{}.{}={}.{}".format(*map(to_python, row)), sheets)


def _with_key(given: Schema, sheets: Mapping[str, Sheet], program: Program) -> Schema:
    key, label = program.options.key, program.options.class_column
    if key is None and program.key.head:
        name = str(to_python(program.key.head.name))
        table = next((one for one in sheets if plain_name(one) == name), None)
        key = table if program.key.head.predicate.arity == 1 else None
        if key is None:
            return replace(given, key=None, class_column=None)
    key = key or given.key
    others = {one.name for one in [*program.facts.predicates, *program.rules.clauses]}
    if key is None or (lookup(key, sheets) is None and key.partition("/")[0] in others):
        return replace(given, key=None, class_column=None)
    if given.key and lookup(key, [sheet.name for sheet in program.sheets]) and len(sheets) == 1:
        key = next(iter(sheets))
    table = find(key, sheets, "--key: there is no table")
    titles = sheets[table].columns
    if label is not None:
        label = find(label, titles, f"--class: {table} has no column")
    elif table == given.key and given.class_column:
        label = given.class_column
        label = label if given.is_stored else find(label, titles, f"class: {table} has no column")
    else:
        sources = {str(to_python(one.name)) for one in program.key.sources}
        label = next((title for title in titles if plain_name(table, title) in sources), None)
    return replace(given, key=table, class_column=label)


def _check_given(given: Schema, sheets: Mapping[str, Sheet], program: Program) -> None:
    """In a schema file, a name that the data lacks is a slip. New data may lack any but the key."""
    ends = [
        (name, title) for name, title, one in given.columns() if one.role is not ColumnRole.IGNORED
    ]
    ends += [(name, one.named_by) for name, one in given.tables.items() if one.named_by]
    for link in given.links:
        ends += [(table, title) for table, titles in (link[:2], link[2:]) for title in titles]
    lacking = []
    for name, title in ends:
        if name in sheets and title in sheets[name].columns:
            continue
        if not given.is_stored:
            titles = sheets[find(name, sheets, "--schema: there is no table")].columns
            meant = find(title, titles, f"--schema: {name} has no column")
            raise MrdmError(f"--schema: {name}.{title} is spelt otherwise in the data, as {meant}")
        if (name, title) != (given.key, given.class_column):
            lacking.append(f"{name}.{title}" if name in sheets else f"the table {name}")
    if lacking:
        program.log.warn_once(
            f"the data lacks {', '.join(dict.fromkeys(lacking))}, which the result was mined with"
        )

"""A program with tables keeps them as they were read, so that another schema can be applied."""

from copy import deepcopy
from dataclasses import replace

from mrdm.errors import MrdmError
from mrdm.grounding.inference.completion import complete
from mrdm.logic.program import Program
from mrdm.logic.schema import CARRIED, Schema
from mrdm.logic.sheets import Sheet
from mrdm.runtime.memory import LOADING, watched
lazy from mrdm.readers.tables.objects import add_sheets
lazy from mrdm.tables.schemafile import carried_schema


@watched(LOADING)
def finish(read: Program, rule_seconds: float) -> Program:
    """From what the readers gave to facts with a key and modes."""
    program, options = read, read.options
    if read.sheets:
        program = replace(deepcopy(replace(read, sheets=[])), sheets=read.sheets, as_read=read)
        add_sheets(program)
    elif options.as_of:
        raise MrdmError("--as-of dates the rows of tables, but the data has none")
    elif (
        options.links or options.ignore or (options.schema.tables and not options.schema.is_stored)
    ):
        flag = "--link joins" if options.links else "--ignore and --schema describe"
        raise MrdmError(f"{flag} tables, but the data has no CSV file, SQLite file or frame")
    elif read.facts.count(CARRIED):
        program.schema = carried_schema(read.facts)
    complete(program, rule_seconds)
    return program


def read_again(
    program: Program, schema: Schema, rule_seconds: float, sheets: list[Sheet] | None = None
) -> Program:
    """The program under another schema. With other `sheets` it is a trial, and gives no warning."""
    read = program.as_read or program
    log = replace(read.log, warned=program.log.warned, is_quiet=sheets is not None)
    again = replace(read, options=replace(read.options, schema=schema), log=log)
    return finish(replace(again, sheets=sheets or read.sheets), rule_seconds)

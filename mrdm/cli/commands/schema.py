"""`mrdm schema`."""

import click

from mrdm.cli.data import Data, data_argument
from mrdm.cli.messages import say
from mrdm.cli.options import output_option
from mrdm.errors import MrdmError
from mrdm.runtime.files import check_not_input, is_stdout, replacing
lazy from mrdm.api.loading import read
lazy from mrdm.readers.tables.schemas import find_schema, sheets_of
lazy from mrdm.tables.schemafile import schema_lines


@click.command(short_help="Print what each column of the tables is taken for, and why.")
@output_option("Write the schema to this file, to edit and to give to --schema.")
@data_argument
def command(data: Data, output: str | None) -> None:
    """Print each column of the tables in DATA with its role and the reason, and the links.

    \b
    mrdm examples
    mrdm schema examples/tables --key loan --class status -o schema.toml
    mrdm mine examples/tables --schema schema.toml
    """
    program = read(*data.paths, **data.options)
    if not program.sheets:
        raise MrdmError("the data has no tables; `mrdm modes` shows how other data is read")
    text = "".join(f"{line}\n" for line in schema_lines(find_schema(sheets_of(program), program)))
    for note in program.log.notes:
        say(note)
    if output:
        check_not_input(output, program.log.files)
        with replacing(output) as draft:
            draft.write_text(text, "utf-8")
        say(f"Wrote {output}")
    if not output or not is_stdout(output):
        click.echo(text, nl=False)

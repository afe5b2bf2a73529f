"""`mrdm utility`, the command line of the `synthesis` package."""

from typing import Any

import click

from mrdm.cli.commands.utility.compare import compare
from mrdm.cli.commands.utility.mine import mine
from mrdm.cli.commands.utility.synthesize import synthesize
from mrdm.errors import LimitError, MrdmError, Place, SourceError
from synthesis.errors import BudgetError, InputError, SynthesisError


class _Utility(click.Group):
    """Turns the errors of `synthesis` into those of mrdm."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            place = Place(error.file, error.line, error.column, error.text)
            raise SourceError(error.message, place) from error
        except BudgetError as error:
            raise LimitError(str(error)) from error
        except SynthesisError as error:
            raise MrdmError(str(error)) from error


@click.group(cls=_Utility, commands=[mine, synthesize, compare])
def command() -> None:
    """Mine high-utility itemsets, from one source or several."""

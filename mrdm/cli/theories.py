"""Data for a theory."""

from mrdm.cli.data import Data
from mrdm.cli.messages import say
lazy from mrdm.api.database import Database
lazy from mrdm.api.theory import Theory


def load_for(theory: Theory, data: Data) -> Database:
    """Tables are read as they were when the theory was learned."""
    if theory.language and (schema := theory.language.bias.schema):
        if data.options["schema"]:
            say(f"{theory.file} brings its own schema, so {data.options['schema']} is not used")
        data = data._replace(options=data.options | {"schema": schema})
    return data.load()

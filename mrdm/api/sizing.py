"""The default `max_vars` for richly linked tables, whose queries multiply with each variable."""

from dataclasses import replace

from mrdm.api.database import Database
from mrdm.errors import LimitError, TimeLimitError, warn
from mrdm.logic.language import DEFAULT_MAX_VARS, Language
from mrdm.logic.modes import Role
from mrdm.logic.relations import Relations
from mrdm.logic.threshold import Threshold
from mrdm.search.run import Effort, mine_relations
from mrdm.storage.queries import QuerySet

_RICH = 30  # modes
_LEAST_GROWTH = 10


def may_outgrow(database: Database) -> bool:
    """Whether nobody chose its many modes, and one leads from a row to those that refer to it."""
    program, modes = database.program, database.bias.modes
    is_chosen = not program.declared.is_inferred or program.declared.max_vars
    if is_chosen or not program.schema or len(modes) <= _RICH:
        return False
    return any(mode.slots[0].role is Role.OUTPUT for mode in modes)


def smaller_result(
    relations: Relations, language: Language, threshold: Threshold, how: Effort
) -> QuerySet | None:
    """The queries with fewer variables, if those with the default would pass `max_queries`."""
    limit = how.budget.queries
    two = mine_relations(relations, replace(language, max_vars=2), threshold, how)
    trial = replace(how, budget=replace(how.budget, queries=limit // _LEAST_GROWTH))
    try:
        found = mine_relations(relations, replace(language, max_vars=3), threshold, trial)
    except TimeLimitError:
        raise
    except LimitError:
        found = two
    else:
        if len(found) * len(found) <= limit * len(two):  # if they grow again as they just did
            return None
    warn(
        f"mined with --max-vars {found.header.language.max_vars}, since with {DEFAULT_MAX_VARS} "
        f"these tables are likely to have more than {limit:,} queries. Give --max-vars to choose"
    )
    return found

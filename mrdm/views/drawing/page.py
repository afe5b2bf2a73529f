"""One HTML file that holds every query and edge, with the code to browse them."""

import json
from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from importlib.resources import files
from string import Template
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from mrdm.logic.literals import Literal, variable_name
from mrdm.storage.queries import QuerySet
from mrdm.views.covers import cover_edges
from mrdm.views.display import without_trivial
from mrdm.views.drawing.markup import xml_text
from mrdm.views.drawing.picture import Picture
from mrdm.views.drawing.svg import svg_text
from mrdm.views.ranking import SEPARATIONS, Measure, default_measure, has_contrast, scores


def page_text(
    queries: QuerySet, is_reduced: NDArray[np.bool_], picture: Picture, *, reduced_only: bool
) -> str:
    data = _data(queries, is_reduced) | {"reducedOnly": reduced_only}
    script = "\n".join(map(_source, ["placing.js", "graph.js", "page.js"]))
    return Template(_source("page.html")).substitute(
        title=xml_text(f"Closed queries of {queries.key_atom.predicate}"),
        summary=xml_text(_summary(queries, int(is_reduced.sum()))),
        style=_source("page.css"),
        picture=svg_text(picture),
        # Without a "<", nothing in the data can end the script element.
        data=json.dumps(data, separators=(",", ":")).replace("<", r"\u003c"),
        script=script,
        script_hash=f"sha256-{b64encode(sha256(script.encode()).digest()).decode()}",
    )


def _source(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


def _summary(queries: QuerySet, reduced_count: int) -> str:
    header, language = queries.header, queries.header.language
    facts = [
        f"{len(queries):,} closed, {reduced_count:,} reduced",
        f"on {header.min_count:,} or more of {header.keys:,} keys",
        f"at most {language.max_vars} variables",
        *["distinct"] * language.distinct,
        *["connected"] * language.connected,
    ]
    if header.classes:
        facts.append(f"classes {' / '.join(header.classes)}")
    return " · ".join(facts)


def _data(queries: QuerySet, is_reduced: NDArray[np.bool_]) -> dict[str, object]:
    header = queries.header
    shown = without_trivial(queries)
    context = _context(queries)
    named = len({label.name for label in queries.labels}) > 1
    general, specific = cover_edges(queries).T.tolist()
    classes = zip(header.classes.items(), queries.class_counts.T.tolist(), strict=True)
    return {
        "key": _drawn(queries.key_atom, set(), named=True),
        "literals": [_drawn(literal, context, named) for literal in queries.literal_objects],
        "variables": list(map(variable_name, range(header.language.max_vars))),
        "members": shown.members.tolist(),
        "starts": shown.starts.tolist(),
        "keys": header.keys,
        "counts": queries.counts.tolist(),
        "classes": [{"name": name, "keys": keys, "counts": own} for (name, keys), own in classes],
        "reduced": is_reduced.astype(int).tolist(),
        "rankings": _rankings(queries),
        "defaultRanking": default_measure(queries),
        "general": general,
        "specific": specific,
    }


def _rankings(queries: QuerySet) -> list[dict[str, object]]:
    """Scores keep six decimals, to keep the page small."""
    everything = np.arange(len(queries))
    return [
        {
            "name": measure,
            "scores": scores(queries, measure, everything).round(6).tolist(),
            "shown": measure in SEPARATIONS,
        }
        for measure in get_args(Measure)
        if has_contrast(queries) or measure not in SEPARATIONS
    ]


def _context(queries: QuerySet) -> set[int]:
    """The key's variables that only say where a relation holds, as A does in bond(A,B,C).

    Such a variable is in every literal that relates variables, and would be joined to every node.
    """
    related = [literal.variables for literal in queries.literal_objects]
    related = [variables for variables in related if len(variables) > 1]
    if all(len(variables) == 2 for variables in related):
        return set()
    return set(queries.key_atom.variables).intersection(*related)


def _drawn(literal: Literal, context: set[int], named: bool) -> dict[str, object]:
    """The only predicate of a language need not be `named` on every edge."""
    constants = [arg for arg in literal.args if isinstance(arg, str)]
    words = [literal.name, *constants] if named or not constants else constants
    repeats = sum(isinstance(arg, int) for arg in literal.args) > len(literal.variables)
    own: Sequence[int] = [variable for variable in literal.variables if variable not in context]
    return {
        "text": str(literal),
        "label": str(literal) if repeats else " ".join(words),
        "variables": own or literal.variables,
    }

"""One HTML file that holds a result or findings, with the code to browse them."""

import json
from base64 import b64encode
from collections import defaultdict
from collections.abc import Mapping, Sequence
from hashlib import sha256
from importlib.resources import files
from itertools import count
from string import Template

import numpy as np

from mrdm.logic.literals import Literal, variable_name
from mrdm.runtime.wording import counted
from mrdm.storage.findings import FindingSet
from mrdm.storage.queries import QuerySet
from mrdm.views.covers import cover_edges
from mrdm.views.display import without_trivial
from mrdm.views.drawing.markup import xml_text
from mrdm.views.drawing.picture import BOXES, Picture
from mrdm.views.drawing.svg import svg_text
from mrdm.views.findings import conclusion, in_words, verdict
from mrdm.views.ranking import SEPARATIONS, for_target, has_contrast
from mrdm.views.selection import reduced

type Covered = Sequence[Sequence[str]] | None
"""Some keys for each query, if the user asked for them."""

_SCRIPTS = ["placing.js", "graph.js", "measures.js", "search.js", "list.js", "page.js"]


def lattice_page(
    queries: QuerySet, covered: Covered = None, reduced_only: bool = True, boxes: int = BOXES
) -> str:
    header, language = queries.header, queries.header.language
    is_reduced = reduced(queries)
    facts = [
        f"{len(queries):,} closed, {is_reduced.sum():,} reduced",
        f"on {header.min_count:,} or more of {header.keys:,} keys",
        f"at most {language.max_vars} variables",
        *["distinct"] * language.distinct,
        *["connected"] * language.connected,
    ]
    general, specific = cover_edges(queries).T.tolist()
    data = _data(queries) | {
        "reduced": is_reduced.astype(int).tolist(),
        "reducedOnly": reduced_only,
        "general": general,
        "specific": specific,
    }
    picture = svg_text(Picture.of(queries, is_reduced if reduced_only else None, boxes))
    title = f"Closed queries of {queries.key_atom.predicate}"
    return page_text(title, " · ".join(facts), data, covered, picture)


def findings_page(findings: FindingSet, covered: Covered) -> str:
    queries, aim = findings.queries, findings.aim
    language = queries.header.language
    data = _data(for_target(queries, aim.classes) if aim.classes else queries, "rank")
    data["tags"] = [
        ("" if aim.classes else f"mean {own.mean:.4g}, base {aim.mean:.4g} · ")
        + verdict(own.adjusted_p)
        for own in findings.figures
    ]
    data["remarks"] = [in_words(findings, index) for index in range(len(queries))]
    summary = (
        f"{counted(len(queries), 'finding')} among all queries of up to {language.max_literals} "
        f"literals and {language.max_vars} variables. {conclusion(findings)}"
    )
    title = f"What marks {aim} among the keys of {queries.key_atom.predicate}"
    return page_text(title, summary, data, covered)


def page_text(
    title: str, summary: str, data: Mapping[str, object], covered: Covered, picture: str = ""
) -> str:
    if covered is not None:
        numbers: dict[str, int] = defaultdict(count().__next__)
        data = {**data, "covered": [[numbers[key] for key in keys] for keys in covered]}
        data["keyTexts"] = list(numbers)
    script = "\n".join(map(_source, _SCRIPTS))
    return Template(_source("page.html")).substitute(
        title=xml_text(title),
        summary=xml_text(summary),
        style=_source("page.css"),
        picture=picture,
        # Without a "<", nothing in the data can end the script element.
        data=json.dumps(data, separators=(",", ":")).replace("<", r"\u003c"),
        script=script,
        script_hash=f"sha256-{b64encode(sha256(script.encode()).digest()).decode()}",
    )


def _source(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


def _data(queries: QuerySet, *first_measures: str) -> dict[str, object]:
    """Query i is the literals `members[starts[i]:starts[i + 1]]`, the key atom first."""
    header, shown = queries.header, without_trivial(queries)
    context = context_of(queries.key_atom, queries.literal_objects)
    named = len({mode.name for mode in header.language.bias.modes}) > 1
    literals = [drawn(literal, context, named) for literal in queries.literal_objects]
    classes = zip(header.classes.items(), queries.class_counts.T.tolist(), strict=True)
    return {
        "literals": [*literals, drawn(queries.key_atom, set())],
        "members": np.insert(shown.members, shown.starts[:-1], len(literals)).tolist(),
        "starts": (shown.starts + np.arange(len(queries) + 1)).tolist(),
        "keys": header.keys,
        "counts": queries.counts.tolist(),
        "classes": [
            {"name": name, "keys": keys, "counts": own} for (name, keys), own in classes if keys
        ],
        "measures": [*first_measures, *SEPARATIONS * has_contrast(queries), "count", "size"],
    }


def context_of(key: Literal, literals: Sequence[Literal]) -> set[int]:
    """The key's variables that only say where a relation holds, as A does in bond(A,B,C).

    Such a variable is in every literal that relates variables, and would be joined to every node.
    """
    related = [literal.variables for literal in literals if len(literal.variables) > 1]
    if all(len(variables) == 2 for variables in related):
        return set()
    return set(key.variables).intersection(*related)


def drawn(literal: Literal, context: set[int], named: bool = True) -> dict[str, object]:
    """The only predicate of a language need not be `named` on every edge."""
    constants = [arg for arg in literal.args if isinstance(arg, str)]
    words = [literal.name, *constants] if named or not constants else constants
    repeats = sum(isinstance(arg, int) for arg in literal.args) > len(literal.variables)
    own: Sequence[int] = [variable for variable in literal.variables if variable not in context]
    return {
        "text": str(literal),
        "label": str(literal) if repeats else " ".join(words),
        "variables": list(map(variable_name, own or literal.variables)),
    }

"""Whether results can be merged, and the header of what they merge into."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from hashlib import sha256
from typing import NamedTuple

from mrdm.errors import MrdmError, NeedsAnswers
from mrdm.logic.language import Language
from mrdm.logic.schema import Schema
from mrdm.logic.threshold import Threshold, percentage
from mrdm.storage.header import Header, Request


class Named(NamedTuple):
    name: str
    header: Header


def combined(headers: Sequence[Header]) -> Header:
    """The header of the union, still at count 1. It does not depend on the order of the inputs."""
    classes: Counter[str] = Counter()
    for header in headers:
        classes.update(header.classes)
    ordered = sorted(headers, key=lambda header: header.sites)
    language = ordered[0].language
    if schemas := [one.language.bias.schema for one in ordered if one.language.bias.schema]:
        bias = replace(language.bias, schema=reduce(Schema.with_traits_of, schemas))
        language = replace(language, bias=bias)
    return Header(
        language,
        sum(header.keys for header in headers),
        dict(sorted(classes.items())),
        1,
        None,
        tuple(sorted(site for header in headers for site in header.sites)),
    )


def result_header(inputs: Sequence[Named], threshold: Threshold | None) -> Header:
    """The header of the exact merge. Raises NeedsAnswers if that takes a second round."""
    lowest = _servable(inputs)
    header = _at(lowest, threshold, inputs)
    early = [name for name, own in inputs if own.kind == "result" and own.min_count > 1]
    if early and len(inputs) > 1:
        raise NeedsAnswers(
            f"{early[0]} was mined above count 1, so this merge could miss queries or counts"
        )
    return header


def request_header(inputs: Sequence[Named], threshold: Threshold | None) -> Header:
    """The request remembers a threshold that is given, as the default of the final merge."""
    for name, own in inputs:
        if own.kind in ("request", "answer"):
            raise MrdmError(f"{name} is an {own.kind}; a request is made from the sites' results")
    lowest = _servable(inputs)
    header = _at(lowest, threshold, inputs) if threshold else lowest
    rounds = sorted((own.sites, own.min_count) for _, own in inputs)
    facts = rounds, header.min_count, header.min_support, _options(header.language)
    name = sha256(repr(facts).encode()).hexdigest()[:16]
    return replace(header, kind="request", request=Request(name, header.sites))


def _servable(inputs: Sequence[Named]) -> Header:
    """The union's header, with the lowest count that the inputs serve, and a share they share."""
    _check_alike(inputs)
    headers = [header for _, header in inputs]
    first, union = headers[0], combined(headers)
    if first.request:
        _check_answers(inputs, first.request, union)
        return replace(union, min_count=first.min_count, min_support=first.min_support)
    shared = first.min_support if len({header.min_support for header in headers}) == 1 else None
    lowest = 1 + sum(header.min_count - 1 for header in headers)
    return replace(union, min_count=lowest, min_support=shared)


def _at(lowest: Header, threshold: Threshold | None, inputs: Sequence[Named]) -> Header:
    threshold = threshold or Threshold(lowest.min_support, lowest.min_count)
    count = threshold.count_for(lowest.keys)
    if count < lowest.min_count:
        asked = f"{percentage(threshold.share)}, or {count} keys," if threshold.share else count
        raise MrdmError(
            f"a threshold of {asked} is lower than these {len(inputs)} inputs can serve: they are "
            f"complete from count {lowest.min_count} up. Raise it, or mine the sites at a lower one"
        )
    return replace(lowest, min_count=count, min_support=threshold.share)


def _check_alike(inputs: Sequence[Named]) -> None:
    if not inputs:
        raise MrdmError("there is nothing to merge")
    first_name, first = inputs[0]
    owners: dict[str, str] = {}
    for name, header in inputs:
        if header.kind == "findings":
            raise MrdmError(f"{name} has only findings; a merge needs the results of `mrdm mine`")
        if header.kind == "request":
            raise MrdmError(f"{name} is a request; each site answers it with `mrdm answer`")
        if header.kind != first.kind:
            raise MrdmError(
                f"{first_name} and {name} are a result and an answer; "
                "merge the answers of all sites, and nothing else"
            )
        if difference := _difference(first.language, header.language):
            raise MrdmError(
                f"{first_name} and {name} have different languages: {difference}. "
                f"Mine every site with --language {first_name}"
            )
        for site in header.sites if header.keys else ():
            if site in owners:
                raise MrdmError(f"one site is given twice: {owners[site]} and {name} hold its data")
            owners[site] = name
    labelled = {bool(header.classes): name for name, header in inputs if header.keys}
    if len(labelled) > 1:
        raise MrdmError(
            f"the keys of {labelled[True]} have classes, but not those of {labelled[False]}"
        )


def _check_answers(inputs: Sequence[Named], request: Request, union: Header) -> None:
    for name, header in inputs:
        if header.request != request:
            raise MrdmError(f"{inputs[0].name} and {name} answer different requests")
    if missing := sorted(set(request.sites) - set(union.sites)):
        raise MrdmError(
            f"{len(missing)} of the {len(request.sites)} sites' answers are missing; "
            f'look for the results whose header has "sites": {", ".join(missing)}'
        )


def _options(language: Language) -> dict[str, object]:
    bias = language.bias
    return {
        "the key": str(bias.key),
        "--max-vars": language.max_vars,
        "--distinct": language.distinct,
        "--connected": language.connected,
        **{f"the mode {mode}": "declared" for mode in sorted(map(str, bias.modes))},
        **dict(sorted((f"the cut points of {m}", cuts) for m, cuts in bias.cut_points.items())),
        "the threshold predicates": sorted(bias.definitions),
    }


def _difference(first: Language, second: Language) -> str | None:
    one, two = _options(first), _options(second)
    for name in one | two:
        if one.get(name) != two.get(name):
            here, there = one.get(name, "absent"), two.get(name, "absent")
            return f"{name} is {here} in one and {there} in the other"
    return None

"""The first line of a result file."""

import base64
import zlib
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mrdm.logic.language import Bias, Language
from mrdm.logic.modes import Mode
from mrdm.logic.schema import Schema
from mrdm.storage.derivations import from_fields, to_fields
from mrdm.storage.header import Header, Request
from mrdm.storage.queries import QuerySet
from mrdm.syntax.parser import parse_constant, parse_mode
lazy from mrdm.tables.schemafile import from_data, to_data

FORMATS = {kind: f"mrdm-{kind}" for kind in ("result", "request", "answer", "findings")}
VERSION = 1


def describe(queries: QuerySet) -> dict[str, object]:
    header = queries.header
    fields: dict[str, object] = {
        "format": FORMATS[header.kind],
        "version": VERSION,
        "language": language_fields(header.language),
        "min_count": header.min_count,
        "min_support": None if header.min_support is None else str(header.min_support),
        "keys": header.keys,
        "classes": header.classes,
        "queries": len(queries),
        "sites": header.sites,
    }
    if header.request:
        fields["request"] = {"name": header.request.name, "sites": header.request.sites}
    if queries.features is not None:
        packed = zlib.compress(np.packbits(queries.features).tobytes())
        fields["features"] = base64.b64encode(packed).decode()
    return fields


def language_fields(language: Language) -> dict[str, object]:
    bias = language.bias
    return {
        "key": str(bias.key),
        "modes": list(map(str, bias.modes)),
        "cut_points": {str(mode): cuts for mode, cuts in bias.cut_points.items()},
        "definitions": bias.definitions,
        "derived": bias.derived,
        **({"unsteady": bias.unsteady} if bias.derived else {}),
        **({"failing": bias.failing} if bias.derived or bias.failing else {}),
        "max_vars": language.max_vars,
        "distinct": language.distinct,
        "connected": language.connected,
        **({"max_literals": language.max_literals} if language.max_literals else {}),
        **_schema_field(bias.schema),
        **({"derivations": [*map(to_fields, bias.derivations)]} if bias.derivations else {}),
    }


def header_from(fields: dict[str, Any]) -> Header:
    """Raises KeyError, TypeError or ValueError where a field is missing or out of place."""
    kind: Any = next(kind for kind, name in FORMATS.items() if name == fields["format"])
    share = fields["min_support"]
    header = Header(
        language_from(fields["language"]),
        _whole(fields["keys"]),
        {name: _whole(size) for name, size in sorted(_typed(fields["classes"], dict).items())},
        _whole(fields["min_count"]),
        None if share is None else Fraction(*map(int, _typed(share, str).split("/"))),
        _each(fields["sites"], str),
        kind,
        _request_from(fields["request"]) if kind in ("request", "answer") else None,
    )
    if (kind == "findings") != (header.language.max_literals is not None):
        raise ValueError("findings have max_literals, and nothing else does")
    if not header.min_count or not header.sites:
        raise ValueError("no threshold or no site")
    if header.min_support is not None and not 0 < header.min_support <= 1:
        raise ValueError(f"{share} is not a share")
    if any(parse_constant(name) != name for name in header.classes):
        raise ValueError("a class is not a constant")
    if header.classes and sum(header.classes.values()) != header.keys:
        raise ValueError("the classes do not add up to the keys")
    if not all(slot.is_variable for slot in header.language.bias.key.slots):
        raise ValueError("an argument of the key is not a variable")
    return header


def features_from(fields: dict[str, Any], count: int) -> NDArray[np.bool_] | None:
    if "features" not in fields:
        return None
    packed = zlib.decompressobj().decompress(base64.b64decode(fields["features"]), count // 8 + 1)
    if len(packed) * 8 < count:
        raise ValueError("too few features")
    return np.unpackbits(np.frombuffer(packed, np.uint8), count=count).astype(bool)


def _request_from(fields: dict[str, Any]) -> Request:
    return Request(_typed(fields["name"], str), _each(fields["sites"], str))


def language_from(fields: dict[str, Any]) -> Language:
    cut_points = _typed(fields["cut_points"], dict)
    modes = _each(fields["modes"], parse_mode)
    bias = Bias(
        parse_mode(_typed(fields["key"], str)),
        modes,
        {parse_mode(mode): _each(cuts, str) for mode, cuts in cut_points.items()},
        _each(fields["definitions"], str),
        _each(fields["derived"], str),
        schema := _schema_from(fields, modes),
        _each(fields.get("unsteady", fields["derived"]), str),
        _each(fields.get("failing", []), str),
        tuple(from_fields(one, schema) for one in _typed(fields.get("derivations", []), list)),
    )
    options = _typed(fields["distinct"], bool), _typed(fields["connected"], bool)
    longest = _whole(fields["max_literals"]) if "max_literals" in fields else None
    return Language(bias, _whole(fields["max_vars"]), *options, longest)


def _schema_field(schema: Schema | None) -> dict[str, object]:
    if schema is None or schema.old_modes is not None:
        return {} if schema else {"schema": None}
    return {"schema": to_data(schema)}


def _schema_from(fields: dict[str, Any], modes: tuple[Mode, ...]) -> Schema | None:
    """Release 0.1.0 wrote no such field."""
    if "schema" not in fields:
        return Schema(is_stored=True, old_modes=modes)
    if fields["schema"] is None:
        return None
    return from_data(fields["schema"], is_stored=True)


def _typed[T](value: object, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise TypeError(f"{value!r:.40} is not of type {kind.__name__}")
    return value


def _whole(value: object) -> int:
    number = _typed(value, int)
    if not 0 <= number < 2**62:
        raise ValueError(f"{number} is out of range")
    return number


def _each[T](texts: object, read: Callable[[str], T]) -> tuple[T, ...]:
    return tuple(read(_typed(text, str)) for text in _typed(texts, list))

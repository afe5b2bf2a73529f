"""The comment at the end of a theory's file, which says how to read new data for it."""

import json

from mrdm.errors import MrdmError
from mrdm.logic.language import Language
from mrdm.logic.modes import Role
from mrdm.logic.theories import Head
from mrdm.storage.metadata import language_fields, language_from
from mrdm.syntax.parser import parse_mode

_MARK = "% mrdm-theory "
_INTRODUCTION = "% `mrdm predict` reads new data by this line.\n"
_VERSION = 1


def stamp(head: Head, language: Language) -> str:
    fields = {
        "version": _VERSION,
        "head": str(head.mode),
        "groups": head.groups,
        "language": language_fields(language),
    }
    return f"{_INTRODUCTION}{_MARK}{json.dumps(fields, separators=(',', ':'))}\n"


def without_stamp(text: str) -> str:
    lines = text.replace(_INTRODUCTION, "").split("\n")
    return "\n".join(line for line in lines if not line.startswith(_MARK)).rstrip()


def read_stamp(text: str, file: str) -> tuple[Head, Language] | None:
    """None for a theory that was written by hand."""
    lines = [line for line in text.split("\n") if line.startswith(_MARK)]
    if not lines:
        return None
    try:
        (fields,) = (json.loads(line.removeprefix(_MARK)) for line in lines)
        if fields["version"] != _VERSION:
            raise ValueError("a later release wrote it")
        groups = {label: tuple(map(str, names)) for label, names in fields["groups"].items()}
        head, language = Head(parse_mode(fields["head"]), groups), language_from(fields["language"])
        if len(head.mode.positions(Role.INPUT, Role.OUTPUT)) != len(language.bias.key.slots):
            raise ValueError("the head does not have the key")
    except (AttributeError, KeyError, TypeError, ValueError, RecursionError, MrdmError) as error:
        raise MrdmError(
            f"{file}: cannot read the line that starts with {_MARK.strip()} ({error}). Restore "
            "it, or delete it to read the data as for a theory that was written by hand"
        ) from None
    return head, language

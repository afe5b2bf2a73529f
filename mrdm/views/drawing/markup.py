"""Text from the data, made fit for XML."""

import re
from html import escape

_NOT_IN_XML = re.compile(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


def writable(text: str) -> str:
    """Spell the characters that XML cannot hold as Prolog does between quotes."""
    return _NOT_IN_XML.sub(lambda match: f"\\x{ord(match[0]):x}\\", text)


def xml_text(text: str) -> str:
    """For the content of an element, and not for an attribute."""
    return escape(writable(text), quote=False)

"""The addresses of database servers, which stand where paths do and may hold a password."""

import re
from typing import TypeGuard

_URL = re.compile(r"(\w[\w+]+://)(.*)", re.DOTALL)
_SECRET_OPTION = re.compile(r"[?&;](\w*(password|pwd)|odbc_connect)=.*", re.DOTALL | re.IGNORECASE)


def is_url(source: object) -> TypeGuard[str]:
    return isinstance(source, str) and _URL.match(source) is not None


def without_secrets(source: object) -> str:
    """A URL loses its user, password and options, even if it is malformed.

    >>> without_secrets("postgresql://me:p@ss@host/shop?sslpassword=s@lt")
    'postgresql://host/shop'
    """
    url = _URL.fullmatch(str(source))
    if url is None:
        return str(source)
    return url[1] + _SECRET_OPTION.sub("", url[2]).rpartition("@")[2].partition("?")[0]

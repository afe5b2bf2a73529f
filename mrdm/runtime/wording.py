"""Numbers in messages."""


def counted(count: int, noun: str) -> str:
    """
    >>> counted(1, "key"), counted(1200, "closed query")
    ('1 key', '1,200 closed queries')
    """
    plural = noun.removesuffix("ry") + "ries" if noun.endswith("ry") else noun + "s"
    return f"{count:,} {noun if count == 1 else plural}"

"""How a column's cells are stored, which SQL must know to read them as mrdm did."""

from enum import StrEnum, auto


class Trait(StrEnum):
    """Each holds of some cell. None tells a value, and those of several sites add up."""

    # The types. FLOATS are of 32 bits or may be NaN; OBJECTS, such as UUIDs, count as their text.
    NUMBERS = auto()
    FLOATS = auto()
    BOOLEANS = auto()
    MOMENTS = auto()
    BYTES = auto()
    TEXT = auto()
    OBJECTS = auto()

    NULLS = auto()
    BLANKS = auto()  # text that is no fact in any column
    GAPS = auto()  # NA, ?
    PADDED = auto()  # with plain spaces
    SPACED = auto()  # with other white space
    MIDNIGHT = auto()  # ends in 00:00:00
    UNUSUAL = auto()  # in full width, or with accents that are not composed

    POINTS = auto()  # 12.0
    POWERS = auto()  # 1e+05
    FORMATTED = auto()  # $1,200
    STRAYS = auto()  # words among numbers
    ODD_NUMBERS = auto()  # 1,2,3

    ISO = auto()
    ZONED = auto()  # 10:00+02:00
    LOOSELY_ZONED = auto()  # 10:00+02, 10:00 UTC
    FRACTIONS = auto()  # of a second
    YEAR_FIRST = auto()  # 2024/3/15
    IN_ORDER = auto()  # 15/03/24, in the order that the spelling says
    MONTH_NAME = auto()  # Mar 15, 2024
    YEAR_MONTH = auto()  # 2024-03
    MONTH_YEAR = auto()  # March 2024
    COMPACT = auto()  # 240315, 20240315
    ODD_DATES = auto()  # in none of those forms, or 2024-02-30

    IDENTIFYING = auto()  # together, such columns tell the rows apart
    DECLARED = auto()  # part of a foreign key
    AMENDED = auto()  # Prolog adds to its facts or to its table's rows, or chooses the keys

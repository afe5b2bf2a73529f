"""Itemsets as SPMF's lines and as CSV, in UTF-8, to binary streams."""

from collections.abc import Mapping, Sequence
from typing import IO, Any

from numpy.typing import NDArray

from synthesis.items import Item, word
from synthesis.itemsets import Itemsets
from synthesis.kernels.printing import Printer


def write_spmf(itemsets: Itemsets, stream: IO[bytes]) -> None:
    """Write lines such as `1 2 3 #UTIL: 99`."""
    printer = Printer([word(item) for item in itemsets.labels], "", " #UTIL: ", utilities=True)
    for block in itemsets.blocks():
        stream.write(printer.lines(block))


def write_csv(
    itemsets: Itemsets, stream: IO[bytes], figures: Mapping[str, NDArray[Any]] | None = None
) -> None:
    """Write the columns `itemset`, `utility` or else `figures`, and `names` if items have any."""
    header = ["itemset", *(figures or ["utility"]), *(["names"] if itemsets.names else [])]
    stream.write(",".join(header).encode() + b"\n")
    items = _cell_printer(itemsets.labels, utilities=not figures)
    names = _cell_printer(itemsets.shown_labels(), utilities=False)
    done = 0
    for block in itemsets.blocks():
        lines = items.lines(block)
        if figures or itemsets.names:
            rows = slice(done, done + len(block))
            columns = [bytes(lines).splitlines()]
            columns += [_numerals(each[rows]) for each in (figures or {}).values()]
            if itemsets.names:
                columns.append(bytes(names.lines(block)).splitlines())
            lines = memoryview(b"\n".join(map(b",".join, zip(*columns, strict=True))) + b"\n")
        stream.write(lines)
        done += len(block)


def _cell_printer(labels: Sequence[Item], utilities: bool) -> Printer:
    """No word starts like a formula, so a spreadsheet takes every cell for text."""
    words = [word(item) for item in labels]
    quote = '"' if any(text.startswith('"') for text in words) else ""
    escaped = [text.replace('"', '""') for text in words]
    return Printer(escaped, quote, quote + ("," if utilities else ""), utilities)


def _numerals(numbers: NDArray[Any]) -> list[bytes]:
    return [b"%.15g" % number for number in numbers.tolist()]

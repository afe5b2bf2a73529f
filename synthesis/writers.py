"""Itemsets as SPMF's lines and as CSV, in UTF-8, to binary streams."""

from collections import deque
from collections.abc import Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import IO, Any

from numpy.typing import NDArray

from synthesis.items import Item, word
from synthesis.itemsets import BLOCK, Itemsets
from synthesis.kernels.printing import Printer


def write_spmf(itemsets: Itemsets, stream: IO[bytes]) -> None:
    """Write lines such as `1 2 3 #UTIL: 99`."""
    printer = Printer([word(item) for item in itemsets.labels], "", " #UTIL: ", utilities=True)
    with ThreadPoolExecutor(2) as pool:  # the next blocks are printed while one is written
        printing: deque[Future[memoryview]] = deque()
        for block in itemsets.blocks():
            printing.append(pool.submit(printer.lines, block))
            if len(printing) > 2:
                stream.write(printing.popleft().result())
        stream.writelines(task.result() for task in printing)


def write_csv(
    itemsets: Itemsets, stream: IO[bytes], figures: Mapping[str, NDArray[Any]] | None = None
) -> None:
    """Write `itemset`, `utility` or else `figures`, `names` if any, and `count` without figures."""
    last = {} if figures or itemsets.counts is None else {"count": itemsets.counts}
    header = ["itemset", *(figures or ["utility"]), *(["names"] if itemsets.names else []), *last]
    stream.write(",".join(header).encode() + b"\n")
    items = _cell_printer(itemsets.labels, utilities=not figures)
    names = _cell_printer(itemsets.shown_labels(), utilities=False)
    for number, block in enumerate(itemsets.blocks()):
        rows = slice(number * BLOCK, (number + 1) * BLOCK)
        columns = [bytes(items.lines(block)).splitlines()]
        columns += [_numerals(each[rows]) for each in (figures or {}).values()]
        if itemsets.names:
            columns.append(bytes(names.lines(block)).splitlines())
        columns += [_numerals(each[rows]) for each in last.values()]
        stream.write(b"\n".join(map(b",".join, zip(*columns, strict=True))) + b"\n")


def _cell_printer(labels: Sequence[Item], utilities: bool) -> Printer:
    """No word starts like a formula, so a spreadsheet takes every cell for text."""
    words = [word(item) for item in labels]
    quote = '"' if any(text.startswith('"') for text in words) else ""
    escaped = [text.replace('"', '""') for text in words]
    return Printer(escaped, quote, quote + ("," if utilities else ""), utilities)


def _numerals(numbers: NDArray[Any]) -> list[bytes]:
    return [b"%.15g" % number for number in numbers.tolist()]

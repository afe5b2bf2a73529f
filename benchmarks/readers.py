"""Loading: ten million facts of Prolog, and each other format beside the same facts in it."""

import random
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks import peers, shapes
from benchmarks.measure import Row, Timing, best_of, run

SECTION = "Loading"
FACTS = 10_000_000
TRIPLES = 2_000_000

_INDEX = """
from mrdm.queries.encoding import encode
from mrdm.search.run import Search
from mrdm.storage.header import fingerprint
relations = db.relations(4)
fingerprint(relations)
Search(relations.bias, encode(relations, len(relations.keys) // 10, 4))
"""
_AS_PROLOG = """
from mrdm.logic.facts import fact_lines
facts = db.program.facts
with open({path!r}, "w") as file:
    for one in facts.predicates:
        file.write(fact_lines(one.name, facts.spell(facts.table(one))))
"""


def rows(shared: Path, scratch: Path) -> Iterator[Row]:
    for name, arguments in (
        ("Prolog", repr(str(shapes.write(shapes.star_schema, FACTS, scratch)))),
        ("CSV", f"{str(_write_tables(scratch))!r}, key='customer'"),
    ):
        for stage, then in ("loaded", ""), ("loaded and indexed", _INDEX):
            code = f"import mrdm\ndb = mrdm.load({arguments})\n{then}"
            ours = best_of(3, [sys.executable, "-c", code])
            met = ours.seconds <= 4 and ours.megabytes * 2**20 <= 80 * FACTS
            title = f"10 million facts of {name}, {stage}"
            yield Row(SECTION, title, ours, "4 s, 80 bytes a fact", met=met)

    peers.write_graphs(shared / "cases/nci1/nci1.pl", scratch / "nci1.lg")
    (scratch / "souffle").mkdir()
    _write(scratch / "kg.txt", "e{0}\tr{1}\te{2}")
    _write(scratch / "kg.nt", "<http://x.org/e{0}> <http://x.org/r{1}> <http://x.org/e{2}> .")
    _write(scratch / "souffle/link.facts", "e{0}\tr{1}\te{2}")
    _write(scratch / "facts.txt", "link(E{0}, R{1}, E{2}).")
    for title, path, name in (
        ("NCI1, as TU Dortmund has it", shared / "data/graphs/NCI1", "graphs"),
        ("NCI1, as `.lg`", scratch / "nci1.lg", "graphs"),
        ("the baskets of connect", shared / "data/utility/connect.txt", "baskets"),
        ("2 million triples", scratch / "kg.txt", "triples"),
        ("as N-Triples", scratch / "kg.nt", "triples"),
        ("for Soufflé", scratch / "souffle", "souffle"),
        ("for BoostSRL", scratch / "facts.txt", "boostsrl"),
    ):
        prolog = scratch / "same.pl"
        run(_command(path, name, _AS_PROLOG.format(path=str(prolog))))
        ours, theirs = _load(path, name), _load(prolog, "prolog")
        met = ours.seconds <= 1.1 * theirs.seconds
        yield Row(SECTION, title, ours, "as fast, within a tenth", "as Prolog", theirs, met)


def _write_tables(scratch: Path) -> Path:
    """Customers with 5 facts each, and five times as many sales with 9."""
    draw, customers = random.Random(0).randrange, FACTS // 50
    (folder := scratch / "tables").mkdir()
    with (folder / "customer.csv").open("w") as file:
        print("customer_id,region,age,income,plan", file=file)
        for row in range(customers):
            print(
                row, f"r{draw(8)}", draw(18, 90), draw(200_000), f"p{draw(3)}", sep=",", file=file
            )
    with (folder / "sale.csv").open("w") as file:
        print("sale_id,customer_id,product,amount,quantity,day,channel,paid,weight", file=file)
        for row in range(5 * customers):
            what = f"p{draw(5000)},{draw(100_000) / 100},{draw(1, 10)}"
            day = f"{draw(2020, 2024)}-{draw(1, 13):02}-{draw(1, 29):02}"
            how = f"c{draw(3)},{'yn'[draw(2)]},{draw(5000)}"
            print(f"s{row}", draw(customers), what, day, how, sep=",", file=file)
    return folder


def _write(path: Path, line: str) -> None:
    draw = random.Random(0).randrange
    with path.open("w") as file:
        for _ in range(TRIPLES):
            print(line.format(draw(TRIPLES // 20), draw(50), draw(TRIPLES // 20)), file=file)


def _load(path: Path, name: str) -> Timing:
    return best_of(3, _command(path, name))


def _command(path: Path, name: str, then: str = "") -> list[str]:
    code = f"import mrdm\ndb = mrdm.load({str(path)!r}, read_as={name!r})\n{then}"
    return [sys.executable, "-c", code]

import random
from collections import Counter
from decimal import Decimal
from itertools import combinations

import pytest

from synthesis import centre, pooled


class Database:
    """Random transactions with negative, zero, decimal and repeated items, and their itemsets."""

    def __init__(self, seed):
        self.random = rng = random.Random(seed)
        items = rng.sample([*range(12), 4_000_000_000], rng.randint(1, 8))
        low, high = rng.choice([(1, 9), (0, 2), (1, 1), (-9, 9), (-3, 20), (-5, 0)])
        places = rng.choice([[0], [0], [0, 1, 2]])
        self.rows = [
            [
                (rng.choice(items), Decimal(rng.randint(low, high)).scaleb(-rng.choice(places)))
                for _ in range(rng.randint(1, 9))
            ]
            for _ in range(rng.randint(1, 14))
        ]
        self.utilities = self.utilities_of(self.rows)

    @staticmethod
    def utilities_of(rows):
        totals = Counter()
        for row in rows:
            cells = Counter()
            for item, utility in row:
                cells[item] += utility
            for size in range(1, len(cells) + 1):
                for itemset in combinations(sorted(cells), size):
                    totals[itemset] += sum(cells[item] for item in itemset)
        return totals

    def best_first(self, threshold, max_size=None):
        high = [
            (items, utility)
            for items, utility in self.utilities.items()
            if utility >= threshold and len(items) <= (max_size or len(items))
        ]
        return sorted(high, key=lambda pair: (-pair[1], len(pair[0]), pair[0]))

    def write(self, folder, parts):
        """Deal the rows out to SPMF files, whose transaction utilities are wrong."""
        lines = [[] for _ in range(parts)]
        self.parts = [[] for _ in range(parts)]
        for row in self.rows:
            items, utilities = (" ".join(map(str, column)) for column in zip(*row, strict=True))
            part = self.random.randrange(parts)
            lines[part].append(f"{items}:1:{utilities}\n")
            self.parts[part].append(row)
        paths = [folder / f"{part}.txt" for part in range(parts)]
        for path, text in zip(paths, lines, strict=True):
            path.write_text("".join(text))
        return paths


@pytest.fixture
def database():
    return Database


@pytest.fixture
def file(tmp_path):
    def write(content, name="data.txt"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture(params=["whole", "in crumbs"])
def slices(request, monkeypatch):
    """Tiny slices and batches make small data share work and go back up the tree."""
    if request.param == "in crumbs":
        monkeypatch.setattr(pooled, "FIRST_EFFORT", 1)
        monkeypatch.setattr(pooled, "FULL_EFFORT", 1)
        monkeypatch.setattr(centre, "BATCH_NODES", 2)

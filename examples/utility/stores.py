"""Generate the sales of a chain of stores, which differ in size and in what sells."""

import random
import sys
from decimal import Decimal
from pathlib import Path

import pandas as pd

UNIT_PROFITS = {
    "bread": "0.35",
    "butter": "0.60",
    "whole milk": "0.20",
    "coffee": "1.90",
    "croissant": "0.55",
    "pasta": "0.40",
    "pesto": "1.25",
    "parmesan": "2.10",
    "red wine": "3.40",
    "sun cream": "4.50",
    "beach towel": "6.00",
    "bananas": "-0.15",  # sold at a loss, to bring people in
}
MEALS = [
    ["bread", "butter", "whole milk"],
    ["coffee", "croissant", "bananas"],
    ["pasta", "pesto", "parmesan", "red wine"],
]
BEACH = ["sun cream", "beach towel"]
# Each store's number of baskets, and what its customers come for.
STORES = {
    "centre": (900, MEALS),
    "station": (700, MEALS[:2]),
    "suburb": (600, MEALS),
    "seaside": (400, [*MEALS, BEACH, BEACH]),
}


def generate(seed: int = 1) -> dict[str, pd.DataFrame]:
    """Each store's sales, with one row for each sold item."""
    chance = random.Random(seed).random
    stores = {}
    for store, (baskets, errands) in STORES.items():
        rows = []
        for basket in range(1, baskets + 1):
            errand = errands[int(chance() * len(errands))]
            for item, profit in UNIT_PROFITS.items():
                if chance() < (0.8 if item in errand else 0.02):
                    rows.append((basket, item, 1 + int(chance() * 3), Decimal(profit)))
        columns = ["transaction", "item", "quantity", "unit profit"]
        stores[store] = pd.DataFrame(rows, columns=columns)
    return stores


def write(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for store, sales in generate().items():
        sales.to_csv(folder / f"{store}.csv", index=False)


if __name__ == "__main__":
    write(Path(sys.argv[1] if len(sys.argv) > 1 else "stores"))

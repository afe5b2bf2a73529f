"""A made-up shop in SQLite. Customers leave after complaints, and if they have spent little."""

import random
import sqlite3
from contextlib import closing
from datetime import date, timedelta

TABLES = """
CREATE TABLE IF NOT EXISTS customer (id INTEGER PRIMARY KEY, plan TEXT, due DATE, outcome TEXT);
CREATE TABLE IF NOT EXISTS purchase (customer INTEGER REFERENCES customer, day DATE, amount REAL);
CREATE TABLE IF NOT EXISTS ticket (customer INTEGER REFERENCES customer, day DATE, topic TEXT);
"""


def add_year(path, year, *, known=True, customers=600):
    """Add those whose contracts are due in `year`. Return their outcomes, stored if `known`."""
    rng, outcomes = random.Random(year), {}
    with closing(sqlite3.connect(path)) as shop, shop:
        shop.executescript(TABLES)
        for number in range(year * 1000, year * 1000 + customers):
            due = date(year, 1, 1) + timedelta(rng.randrange(365))
            amounts = [round(rng.uniform(5, 80), 2) for _ in range(rng.randrange(7))]
            topics = rng.choices(["complaint", "delivery", "question"], k=rng.randrange(5))
            risk = 0.05 + 0.55 * (topics.count("complaint") >= 2) + 0.35 * (sum(amounts) < 50)
            outcome = outcomes[number] = "left" if rng.random() < risk else "stayed"
            row = number, rng.choice(["basic", "plus"]), str(due), outcome if known else None
            shop.execute("INSERT INTO customer VALUES (?, ?, ?, ?)", row)
            for table, cells in ("purchase", amounts), ("ticket", topics):
                rows = [(number, str(due - timedelta(rng.randrange(1, 300))), one) for one in cells]
                shop.executemany(f"INSERT INTO {table} VALUES (?, ?, ?)", rows)
            if known and outcome == "left":  # which would give the outcome away
                row = number, str(due + timedelta(7)), "refund"
                shop.execute("INSERT INTO ticket VALUES (?, ?, ?)", row)
    return outcomes

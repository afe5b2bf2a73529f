"""A generated shop. The keys are sales, several to a customer, and cells may be missing."""

import random
import warnings
from datetime import datetime, timedelta

import pandas as pd

import mrdm


def moment(rng):
    """Few enough days that dates often coincide, around a leap day."""
    day = datetime(2023, 12, 1) + timedelta(days=rng.randrange(60) * 2)
    return (day + timedelta(hours=rng.choice([0, 0, 9, 17]))).isoformat(" ")


def shop(seed, sales=60):
    rng = random.Random(seed)

    def maybe(value):
        return None if rng.random() < 0.1 else value

    def rows(name, count, **columns):
        made = [{title: make() for title, make in columns.items()} for _ in range(count)]
        frame = pd.DataFrame(made, dtype=object)
        frame.insert(0, f"{name}_id", [f"{name[:2]}{at}" for at in range(count)])
        return frame

    def one_of(name, count):
        return lambda: maybe(f"{name[:2]}{rng.randrange(count)}")

    def money():
        return maybe(rng.randrange(-5, 60) / 10)

    def date():
        return maybe(moment(rng))

    def label(*labels):
        return lambda: maybe(rng.choice(labels))

    people = sales // 3
    customer = one_of("customer", people)
    return {
        "sale": rows(
            "sale",
            sales,
            customer_id=customer,
            day=date,
            total=money,
            y=lambda: rng.choice(["yes", "no"]),
        ),
        "customer": rows("customer", people, region=label("north", "south"), age=money),
        "payment": rows(
            "payment",
            sales * 2,
            customer_id=customer,
            paid=date,
            amount=money,
            kind=label("cash", "O'Card", "3"),
        ),
        "coupon": rows(
            "coupon", sales, customer_id=customer, payment_id=one_of("payment", sales * 2)
        ),
        "refund": rows(
            "refund", sales, payment_id=one_of("payment", sales * 2), sent=date, fee=money
        ),
    }


def load(tables, **options):
    with warnings.catch_warnings(action="ignore"):
        return mrdm.load(tables=tables, key="sale", class_column="y", **options)


def with_claims(tables, seed=0):
    """A claim has no date, and nor has the line of a payment that it is about."""
    rng, count = random.Random(seed), len(tables["sale"])
    lines = [f"li{at}" for at in range(count)]

    def drawn(ids):
        return rng.choices([*ids, None], k=count)

    line = {"line_id": lines, "payment_id": drawn(tables["payment"].payment_id)}
    claim = {"line_id": drawn(lines), "customer_id": drawn(tables["customer"].customer_id)}
    return tables | {
        "line": pd.DataFrame(line, dtype=object),
        "claim": pd.DataFrame(claim, dtype=object),
    }


def with_returns(seed=0, count=80):
    """Sales that may follow another, often on one day, and may have been returned since."""
    rng = random.Random(seed)
    sales = pd.DataFrame(
        {
            "sale_id": [f"sa{at}" for at in range(count)],
            "customer_id": [f"cu{rng.randrange(20)}" for _ in range(count)],
            "follows": [f"sa{rng.randrange(at + 1) if at % 3 else at}" for at in range(count)],
            "day": [f"2024-01-{10 + at // 20}" for at in range(count)],
            "returned": [rng.choice([None, f"2025-03-{10 + at % 9}"]) for at in range(count)],
            "y": rng.choices(["yes", "no"], k=count),
        },
        dtype=object,
    )
    customers = {"customer_id": [f"cu{at}" for at in range(20)], "region": ["north", "south"] * 10}
    return {"sale": sales, "customer": pd.DataFrame(customers, dtype=object)}


FOLLOWS = {"as_of": "sale.day", "links": "sale.follows=sale.sale_id"}

"""Seeded inputs that are unlike molecules. Each writes a Datalog file of about `size` facts."""

import random
from collections.abc import Callable, Iterator
from pathlib import Path


def star_schema(size: int, rng: random.Random) -> Iterator[str]:
    """Customers, their sales, and shared products and stores."""
    yield ":- modeh(1, customer(+customer))."
    for mode in (
        "segment(+customer, #segment)",
        "sale(+customer, -sale)",
        "channel(+sale, #channel)",
        "product(+sale, -product)",
        "store(+sale, -store)",
        "category(+product, #category)",
        "region(+store, #region)",
    ):
        yield f":- modeb(*, {mode})."
    customers, products = size // 40, size // 400
    for number in range(customers):
        yield f"customer(c{number}). segment(c{number}, {rng.randrange(4)})."
    yield from (f"category(p{number}, {rng.randrange(12)})." for number in range(products))
    yield from (f"region(t{number}, {number % 5})." for number in range(50))
    for number in range(size // 4):
        sale, customer = f"s{number}", rng.randrange(customers)
        yield f"sale(c{customer}, {sale}). channel({sale}, {rng.randrange(3)})."
        yield f"product({sale}, p{skewed(products, rng)}). store({sale}, t{rng.randrange(50)})."


def social_graph(size: int, rng: random.Random) -> Iterator[str]:
    """Each newcomer follows three people, and prefers those with many followers."""
    yield ":- modeh(1, user(+user))."
    yield ":- modeb(*, follows(-user, -user)). :- modeb(*, likes(+user, #topic))."
    tickets = [0]
    for number in range(size // 5):
        yield f"user(u{number}). likes(u{number}, {rng.randrange(4)})."
        followed = rng.choices(tickets, k=3)
        yield from (f"follows(u{number}, u{other})." for other in followed if other != number)
        tickets += [*followed, number, number, number]


def large_keys(size: int, rng: random.Random) -> Iterator[str]:
    """Ten keys, each with a chain of very many objects."""
    yield ":- modeh(1, log(+log)). :- modeb(*, event(+log, -event, #kind))."
    yield ":- modeb(*, next(+event, -event))."
    yield from (f"log(l{number})." for number in range(10))
    for number in range(size // 2):
        yield f"event(l{number % 10}, e{number}, {rng.randrange(6)})."
        yield f"next(e{number}, e{number + 10})."


def many_predicates(size: int, rng: random.Random) -> Iterator[str]:
    """500 properties, of which a key has about twenty."""
    yield ":- modeh(1, item(+item))."
    yield from (f":- modeb(1, property{number}(+item))." for number in range(500))
    for number in range(size // 21):
        yield f"item(i{number})."
        yield from (f"property{skewed(500, rng)}(i{number})." for _ in range(20))


def many_constants(size: int, rng: random.Random) -> Iterator[str]:
    """A column of objects with a tenth as many different constants as there are facts."""
    yield ":- modeh(1, text(+text)). :- modeb(*, token(+text, -token))."
    yield ":- modeb(*, word(+token, #word))."
    texts = size // 40
    yield from (f"text(d{number})." for number in range(texts))
    for number in range(size // 2):
        word = skewed(30, rng) if rng.random() < 0.3 else 30 + rng.randrange(size // 10)
        yield f"token(d{number % texts}, t{number}). word(t{number}, w{word})."


def many_keys(size: int, rng: random.Random) -> Iterator[str]:
    """`size` keys, with a class and three attributes."""
    yield ":- modeh(1, row(+row, #class))."
    yield from (f":- modeb(1, {name}(+row, #value))." for name in "abc")
    for number in range(size):
        values = " ".join(f"{name}({number}, {rng.randrange(3)})." for name in "abc")
        yield f"row({number}, {rng.choice(['pos', 'neg'])}). {values}"


def skewed(count: int, rng: random.Random) -> int:
    """Zipf's law: n is about as likely as 1/n."""
    return int(count ** rng.random() + 0.5) - 1


def write(shape: Callable[[int, random.Random], Iterator[str]], size: int, folder: Path) -> Path:
    path = folder / f"{shape.__name__}-{size}.pl"
    with path.open("w") as file:
        file.writelines(f"{line}\n" for line in shape(size, random.Random(0)))
    return path

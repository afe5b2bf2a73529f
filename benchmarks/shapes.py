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


def shops(size: int, rng: random.Random) -> Iterator[str]:
    """Customers and products that meet at twenty shops, and in purchases, so none has a twin."""
    yield ":- modeh(1, customer(+customer))."
    for mode in (
        "at(+customer, -shop)",
        "at(-customer, +shop)",
        "segment(+customer, #segment)",
        "bought(+customer, -product)",
        "sells(+shop, -product)",
        "category(+product, #category)",
    ):
        yield f":- modeb(*, {mode})."
    count = size // 7
    for number in range(count):
        yield f"customer(c{number}). segment(c{number}, {rng.randrange(3)})."
        yield f"at(c{number}, s{rng.randrange(20)}). sells(s{rng.randrange(20)}, p{number})."
        yield f"category(p{number}, {rng.randrange(8)})."
        yield from (f"bought(c{number}, p{rng.randrange(count)})." for _ in range(2))


def towns(size: int, rng: random.Random) -> Iterator[str]:
    """Three towns, which the modes enter from both sides, and people who each know two others."""
    yield ":- modeh(1, person(+person))."
    for mode in (
        "lives(+person, -town)",
        "lives(-person, +town)",
        "job(+person, #job)",
        "age(+person, #age)",
        "knows(+person, -person)",
    ):
        yield f":- modeb(*, {mode})."
    count = size // 6
    for number in range(count):
        yield f"person(p{number}). lives(p{number}, t{rng.randrange(3)})."
        yield f"job(p{number}, {rng.randrange(4)}). age(p{number}, {rng.randrange(2)})."
        yield from (f"knows(p{number}, p{rng.randrange(count)})." for _ in range(2))


def accounts(size: int, rng: random.Random) -> Iterator[str]:
    """200 contracts, each of a customer with three long lists of things with two attributes."""
    yield ":- modeh(1, contract(+contract)). :- modeb(*, holder(+contract, -customer))."
    yield from (f"contract(k{number}). holder(k{number}, c{number})." for number in range(200))
    for part in "order", "payment", "ticket":
        yield f":- modeb(*, {part}(+customer, -{part}))."
        yield f":- modeb(*, {part}_kind(+{part}, #kind)). :- modeb(*, {part}_size(+{part}, #size))."
        for number in range(size // 9):
            name = f"{part}{number}"
            yield f"{part}(c{number % 200}, {name}). {part}_kind({name}, {rng.randrange(3)})."
            yield f"{part}_size({name}, {rng.randrange(2)})."


def skewed(count: int, rng: random.Random) -> int:
    """Zipf's law: n is about as likely as 1/n."""
    return int(count ** rng.random() + 0.5) - 1


def write(shape: Callable[[int, random.Random], Iterator[str]], size: int, folder: Path) -> Path:
    path = folder / f"{shape.__name__}-{size}.pl"
    with path.open("w") as file:
        file.writelines(f"{line}\n" for line in shape(size, random.Random(0)))
    return path

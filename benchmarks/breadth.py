"""Each feature on an input and on one ten times as large, through commands and the API."""

import csv
import random
import sqlite3
import sys
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

from benchmarks import shapes
from benchmarks.measure import MRDM, Row, Timing, run
from benchmarks.queries import two_threads

type Steps = Iterator[tuple[str, Timing]]

MOST_GROWTH = 15
SHAPES = (
    (shapes.star_schema, "a star schema of 4 million facts", 4_000_000),
    (shapes.social_graph, "a social graph with hubs, 20,000 users", 100_000),
    (shapes.large_keys, "keys with 50,000 objects", 1_000_000),
    (shapes.many_predicates, "500 predicates, a million facts", 1_000_000),
    (shapes.many_constants, "100,000 constants in a column", 1_000_000),
    (shapes.many_keys, "a million keys", 1_000_000),
)


def rows(_: Path, scratch: Path) -> Iterator[Row]:
    for shape, title, size in SHAPES:

        def mine(size: int, folder: Path, shape=shape, title=title) -> Steps:
            yield f"`mine`: {title}", _mine(shapes.write(shape, size, folder), folder)

        (row,) = scaled("Shapes", mine, size, scratch)
        yield row
        if row.ours.seconds > 5:
            data = shapes.write(shape, size, scratch)
            alone = command("mine", data, "--jobs", 1, "-o", scratch / "alone.jsonl")
            _same_queries(scratch / "alone.jsonl", scratch / "mine-10" / "result.jsonl")
            yield two_threads("the same", row.ours, alone)._replace(section=row.section)
    yield from scaled("Features, on a star schema of a million facts", _features, 10**6, scratch)
    yield from scaled("Readers, on a million sales or cars", _readers, 10**6, scratch)
    yield from scaled("Itemsets, on a million sold items", _itemsets, 10**6, scratch)


def scaled(
    section: str, steps: Callable[[int, Path], Steps], size: int, scratch: Path
) -> Iterator[Row]:
    folders = [scratch / f"{steps.__name__}-{scale}" for scale in (1, 10)]
    for folder in folders:
        folder.mkdir(exist_ok=True)
    pairs = zip(steps(size // 10, folders[0]), steps(size, folders[1]), strict=True)
    for (title, small), (_, large) in pairs:
        met = max(large.seconds / small.seconds, large.megabytes / small.megabytes) <= MOST_GROWTH
        yield Row(section, title, large, f"at most {MOST_GROWTH}×", "a tenth of it", small, met)


def command(*arguments: object) -> Timing:
    return run([MRDM, *arguments])


def python(code: str) -> Timing:
    return run([sys.executable, "-c", f"import mrdm\n{code}"])


def _mine(data: Path, folder: Path, *options: object) -> Timing:
    timing = command("mine", data, *options, "-o", folder / "result.jsonl")
    command("verify", data, *options, "--result", folder / "result.jsonl", "--sample", 3)
    return timing


def _same_queries(first: Path, second: Path) -> None:
    if first.read_bytes().partition(b"\n")[2] != second.read_bytes().partition(b"\n")[2]:
        raise RuntimeError(f"{first} and {second} differ")


def _features(size: int, folder: Path) -> Steps:
    data, result = shapes.write(shapes.star_schema, size, folder), folder / "result.jsonl"
    yield "`mine`", _mine(data, folder)
    rules = folder / "rules.pl"
    rules.write_text(
        ":- modeb(*, buys(+customer, #category)).\n"
        "buys(C, K) :- sale(C, S), product(S, P), category(P, K), \\+ channel(S, 0).\n"
    )
    yield "`mine`, with a rule", command("mine", data, rules, "--max-vars", 2)
    yield "`query`", command("query", data, "-q", "customer(C), sale(C,S), store(S,T), region(T,1)")
    yield "`verify --sample 20`", command("verify", data, "--result", result, "--sample", 20)
    yield "`split`", command("split", data, "--parts", 2, "-o", folder / "parts")
    parts = sorted((folder / "parts").iterdir())
    mined, answers = ([folder / f"{name}{n}" for n in (1, 2)] for name in ("mined", "answer"))
    for part, output in zip(parts, mined, strict=True):
        command("mine", part, "-o", output)
    request = folder / "request"
    yield "`request`, API", python(f"mrdm.request({list(map(str, mined))}).save('{request}')")
    command("answer", parts[0], "--request", request, "-o", answers[0])
    yield "`answer`", command("answer", parts[1], "--request", request, "-o", answers[1])
    timing = command("merge", *answers, "-o", folder / "merged")
    _same_queries(folder / "merged", result)
    yield "`merge`", timing
    timing = command("mine", data, "--partitions", 8, "-o", folder / "merged")
    _same_queries(folder / "merged", result)
    yield "`mine --partitions 8`", timing
    yield "`show`", command("show", result)
    yield "`rules`", command("rules", result)
    yield "`lattice`", command("lattice", result, "-o", folder / "lattice.html")
    yield "`features`", command("features", data, "--result", result, "-o", folder / "table.arff")
    code = f"r = mrdm.read_result('{result}'); list(r); r.to_frame(); r.save('{folder}/copy')"
    timing = python(code)
    _same_queries(folder / "copy", result)
    yield "read, list and save, API", timing
    code = f"import mrdm.sklearn as s; db = mrdm.load('{data}')\n"
    yield "the transformer", python(code + "s.QueryFeatures(db).fit_transform(s.examples(db)[0])")


def _readers(size: int, folder: Path) -> Steps:
    tables = _write_tables(size, folder)
    options = ["--key", "customer", "--max-vars", 3]
    yield "CSV", command("mine", tables, *options, "-o", folder / "csv")
    timing = command("mine", folder / "shop.sqlite", *options, "-o", folder / "sqlite")
    _same_queries(folder / "sqlite", folder / "csv")
    yield "SQLite", timing
    timing = python(
        "import pandas, pathlib\n"
        f"files = sorted(pathlib.Path('{tables}').iterdir())\n"
        "frames = {file.stem: pandas.read_csv(file) for file in files}\n"
        f"mrdm.mine(mrdm.load(tables=frames, key='customer'), max_vars=3).save('{folder}/frames')"
    )
    _same_queries(folder / "frames", folder / "csv")
    yield "data frames, API", timing
    for name, files in _train_tasks(size).items():
        (folder / name).mkdir()
        for file, lines in files.items():
            with (folder / name / file).open("w") as stream:
                stream.writelines(f"{line}\n" for line in lines())
        yield name, command("mine", folder / name, "-o", folder / f"{name}.jsonl")
        _same_queries(folder / f"{name}.jsonl", folder / "Aleph.jsonl")


def _write_tables(size: int, folder: Path) -> Path:
    customers, products = size // 10, size // 100
    tables = {
        "customer": ("customer_id, segment", customers, lambda rng: [rng.choice("abcd")]),
        "product": ("product_id, category", products, lambda rng: [rng.choice("efghijkl")]),
        "sale": (
            "sale_id, customer_id, product_id, amount",
            size,
            lambda rng: [rng.randrange(customers), rng.randrange(products), rng.randrange(9999)],
        ),
    }
    (folder / "tables").mkdir()
    with closing(sqlite3.connect(folder / "shop.sqlite")) as database, database:
        for name, (header, count, cells) in tables.items():
            own, *others = header.split(", ")
            columns = [f"{c} REFERENCES {c[:-3]}" if c.endswith("_id") else c for c in others]
            database.execute(f"CREATE TABLE {name} ({own} PRIMARY KEY, {', '.join(columns)})")
            rng, marks = random.Random(0), ", ".join("?" * (1 + len(others)))
            with (folder / "tables" / f"{name}.csv").open("w", newline="") as file:
                writer = csv.writer(file)
                writer.writerow([own, *others])
                for number in range(count):
                    writer.writerow(row := [number, *cells(rng)])
                    database.execute(f"INSERT INTO {name} VALUES ({marks})", row)
    return folder / "tables"


def _train_tasks(size: int) -> dict[str, dict[str, Callable[[], Iterator[str]]]]:
    """The same trains in three formats."""

    def cars() -> Iterator[str]:
        rng = random.Random(0)
        for car in range(size):
            yield f"has_car(t{car // 4}, c{car}). {rng.choice(['short', 'long'])}(c{car})."

    def trains(template: str, first: int) -> Iterator[str]:
        return (template.format(f"t{train}") for train in range(first, size // 4, 2))

    def lines(*parts: str | Callable[[], Iterator[str]]) -> Callable[[], Iterator[str]]:
        return lambda: (line for part in parts for line in (part() if callable(part) else [part]))

    body = ("has_car(+train,-car)", "short(+car)", "long(+car)")
    return {
        "Aleph": {
            "t.b": lines(":- modeh(1, f(+train)).", *(f":- modeb(*, {m})." for m in body), cars),
            "t.f": lambda: trains("f({}).", 0),
            "t.n": lambda: trains("f({}).", 1),
        },
        "Popper": {
            "bk.pl": cars,
            "exs.pl": lines(lambda: trains("pos(f({})).", 0), lambda: trains("neg(f({})).", 1)),
            "bias.pl": lines(
                "head_pred(f,1). body_pred(has_car,2). body_pred(short,1). body_pred(long,1).",
                "type(f,(train,)). type(has_car,(train,car)).",
                "type(short,(car,)). type(long,(car,)).",
                "direction(f,(in,)). direction(has_car,(in,out)).",
                "direction(short,(in,)). direction(long,(in,)).",
            ),
        },
        "WARMR": {
            "t.kb": lines(lambda: trains("f({},pos).", 0), lambda: trains("f({},neg).", 1), cars),
            "t.s": lines(
                "predict(f(+train,-class)). typed_language(yes).",
                "type(has_car(train,car)). type(short(car)). type(long(car)).",
                "rmode(has_car(+T,-C)). rmode(short(+C)). rmode(long(+C)).",
            ),
        },
    }


def _itemsets(size: int, folder: Path) -> Steps:
    rng, sources = random.Random(0), [folder / f"store-{number}.csv" for number in range(4)]
    for path in sources:
        with path.open("w") as file:
            file.write("transaction,item,utility\n")
            for row in range(size // 4):
                file.write(f"{row // 8},item {shapes.skewed(2000, rng)},{rng.randint(1, 30)}\n")
    threshold, patterns = ["--min-utility", size // 200], [p.with_suffix(".txt") for p in sources]
    yield "`utility mine`, four sources", command("utility", "mine", *sources, *threshold)
    yield "`utility mine --top-k 1000`", command("utility", "mine", sources[0], "--top-k", 1000)
    for source, output in zip(sources, patterns, strict=True):
        command("utility", "mine", source, *threshold, "-o", output)
    vote = [*threshold, "--min-vote", 0.5]
    yield "`utility synthesize`", command("utility", "synthesize", *patterns, *vote)
    yield "`utility compare`", command("utility", "compare", *sources, *vote)

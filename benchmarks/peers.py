"""The same jobs for Gaston and for SWI-Prolog."""

import json
import random
import re
import subprocess
from collections import Counter, defaultdict
from pathlib import Path

from benchmarks.cases import Case
from benchmarks.measure import MRDM, Timing, best_of

PROLOG_SAMPLE = 300

_EDGE = re.compile(r"edge\((.*)\)\.")


def gaston(binary: str, graphs: Path, count: int, result: Path, scratch: Path) -> Timing:
    """Mine the file that gave mrdm's `result`, and check the counts against that."""
    output = scratch / "subgraphs.lg"
    timing = best_of(2, [binary, count, graphs, output])
    theirs = _shapes(output.read_text(), r"# (\d+)\nt \d+\n")
    shown = [MRDM, "show", result, "--keep", "all", "--format", "lg"]
    text = subprocess.run(shown, capture_output=True, check=True, text=True).stdout
    ours = _shapes(text, r"t # \d+ \* (\d+)\n")
    # Gaston lists the subgraphs that are not closed too.
    if ours - theirs or theirs.total() > 1.1 * ours.total():
        raise RuntimeError(f"Gaston's {theirs.total()} subgraphs differ from our {ours.total()}")
    return timing


def _shapes(text: str, title: str) -> Counter[int]:
    """Each subgraph as its count and its labelled edges, however its vertices are numbered."""
    shapes: Counter[int] = Counter()
    _, *parts = re.split(title, text)
    for count, body in zip(parts[::2], parts[1::2], strict=True):
        labels = dict(re.findall(r"v (\d+) (\d+)", body))
        edges = re.findall(r"e (\d+) (\d+) (\d+)", body)
        kinds = sorted((*sorted((labels[one], labels[two])), kind) for one, two, kind in edges)
        shapes[hash((count, len(labels), *kinds))] += 1
    return shapes


def write_graphs(facts: Path, output: Path) -> None:
    """Write the graphs of `edge(Graph, From, To, FromLabel, ToLabel[, Kind])` facts as .lg."""
    edges = defaultdict(list)
    with facts.open() as file:
        for match in filter(None, map(_EDGE.match, file)):
            edges[match[1].split(",")[0]].append(match[1].replace(" ", ""))
    labels: dict[str, int] = {}
    with output.open("w") as file:
        for number, texts in enumerate(edges.values()):
            print("t #", number, file=file)
            rows = [text.split(",") for text in texts]
            vertices: dict[str, int] = {}
            for _, vertex, _, label, *_ in rows:
                if vertex not in vertices:
                    vertices[vertex] = len(vertices)
                    print("v", vertices[vertex], labels.setdefault(label, len(labels)), file=file)
            for _, one, two, _, _, *kind in rows:
                if vertices[one] < vertices[two]:
                    print("e", vertices[one], vertices[two], *kind or [0], file=file)


def prolog_counting(case: Case, result: Path, scratch: Path) -> Timing:
    """The time to count the keys of a sample of the result's queries, scaled to all of them."""
    total = case.figures["queries"]
    chosen = set(random.Random(0).sample(range(1, total + 1), PROLOG_SAMPLE))
    with result.open() as file:
        queries = [json.loads(line) for number, line in enumerate(file) if number in chosen]
    program = scratch / "count.pl"
    with program.open("w") as file:
        print(":- style_check(-singleton), style_check(-discontiguous).", file=file)
        for path in case.files:
            file.writelines(line for line in path.open() if not line.startswith(":-"))
        for query in queries:
            key, *body = query["literals"]
            goal = f"{key}, once(({', '.join(body) or 'true'}))"
            print(f"counted({query['count']}, N) :- aggregate_all(count, ({goal}), N).", file=file)
    goal = "get_time(A), forall(counted(N, M), N =:= M), get_time(B), T is B - A, print(T)"
    command = ["swipl", "-q", "-O", "-g", goal, "-t", "halt", str(program)]
    seconds = float(subprocess.run(command, capture_output=True, check=True).stdout)
    return Timing(seconds * total / PROLOG_SAMPLE, 0, "")

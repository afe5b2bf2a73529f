"""`discover` beside TopKWY, its honesty on shuffled classes, and the accuracy of its features."""

import json
import os
import re
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

import mrdm
from benchmarks import prediction
from benchmarks.accuracy import feature_accuracy, tasks
from benchmarks.measure import MRDM, Row, Timing, best_of, run

SECTION = "Findings"
_SHUFFLED_RUNS = 200


def rows(shared: Path, scratch: Path) -> Iterator[Row]:
    for name, repeats in ("MUTAG", 3), ("NCI1", 1):
        yield _beside_topkwy(shared / "data/graphs" / name, scratch, repeats)
    yield _shuffled(shared)
    started = time.perf_counter()
    scores = {task.name: feature_accuracy(task, time_limit=1) for task in tasks(shared)}
    print(", ".join(f"{name} {score:.1%}" for name, score in scores.items()))
    mean, timing = np.mean(list(scores.values())), Timing(time.perf_counter() - started, 0, "")
    title = f"200 chosen features on eight tasks, 1 s a fold: a mean accuracy of {mean:.1%}"
    yield Row(SECTION, title, timing, "84%", met=bool(mean >= 0.84))
    yield from _prediction(shared)


def _prediction(shared: Path) -> Iterator[Row]:
    found = []
    for task in prediction.tasks(shared):
        auc, seconds = prediction.feature_auc(task)
        best = max(float(task.peers[one]) for one in prediction.PEERS if task.peers[one] != "-")
        found.append((auc, seconds))
        title = f"200 features of the tables of {task.name}, one fit: an AUC of {auc:.3f}"
        yield Row(
            SECTION, title, Timing(seconds, 0, ""), f"{best - 0.01:.3f}", met=auc >= best - 0.01
        )
    auc, seconds = np.mean(found, axis=0).tolist()
    title = f"The four together: a mean AUC of {auc:.3f}"
    yield Row(SECTION, title, Timing(seconds, 0, ""), "0.81", met=auc >= 0.81)


def _beside_topkwy(folder: Path, scratch: Path, repeats: int) -> Row:
    output = scratch / "findings.jsonl"
    options = ["--plain", "--sort", "p", "--target", 1, "--time-limit", 120, "-o", output]
    ours = best_of(repeats, [MRDM, "discover", folder, *options])
    best = json.loads(output.read_text().split("\n")[1])["p"]
    title = f"{folder.name} (the ten most significant subgraphs; the best has p = {best:.3g})"
    if not (binary := os.environ.get("MRDM_TOPKWY")):
        return Row(SECTION, title, ours)
    graphs, classes, found = (scratch / name for name in ("graphs.lg", "classes.txt", "found.txt"))
    _write_graphs(folder, graphs, classes)
    theirs = run([binary, "-w", "-k", 10, "-i", graphs, "-c", classes, "-o", found])
    their_best = min(map(float, re.findall(r"# p (\S+)", found.read_text())))
    if abs(their_best / best - 1) > 1e-4:
        raise RuntimeError(f"TopKWY's best p is {their_best}, and ours is {best}")
    return Row(SECTION, title, ours, "5×", "TopKWY", theirs, theirs.seconds >= 5 * ours.seconds)


def _write_graphs(folder: Path, graphs: Path, classes: Path) -> None:
    def read(part: str) -> list[str]:
        path = folder / f"{folder.name}_{part}.txt"
        return path.read_text().replace(",", " ").split() if path.exists() else []

    owners, ends = read("graph_indicator"), list(map(int, read("A")))
    lines, places = defaultdict(list), []
    for owner, label in zip(owners, read("node_labels"), strict=True):
        places.append(len(lines[owner]))
        lines[owner].append(f"v {places[-1]} {label}\n")
    kinds = read("edge_labels") or ["0"] * (len(ends) // 2)
    for one, two, kind in zip(ends[::2], ends[1::2], kinds, strict=True):
        if one < two:
            lines[owners[one - 1]].append(f"e {places[one - 1]} {places[two - 1]} {kind}\n")
    graphs.write_text("".join(f"t # {n}\n{''.join(own)}" for n, own in enumerate(lines.values())))
    classes.write_text("".join(f"{int(label == '1')}\n" for label in read("graph_labels")))


def _shuffled(shared: Path) -> Row:
    database = next(task.database for task in tasks(shared) if task.name == "carcinogenesis")
    program, relations = database.program, database.relations(3)
    classes = program.facts.number(relations.classes)[relations.key_classes]
    rng, claims, started = np.random.default_rng(0), 0, time.perf_counter()
    for _ in range(_SHUFFLED_RUNS):
        examples = [np.column_stack([relations.keys, rng.permutation(classes)])]
        noise = mrdm.Database(replace(program, key=replace(program.key, examples=examples)))
        claims += any(one.is_real for one in mrdm.discover(noise, max_literals=2, max_vars=3))
    title = (
        f"Carcinogenesis with shuffled classes: {claims} of {_SHUFFLED_RUNS} runs claim anything"
    )
    timing = Timing(time.perf_counter() - started, 0, "")
    return Row(SECTION, title, timing, "about 5% at most", met=claims <= 0.07 * _SHUFFLED_RUNS)

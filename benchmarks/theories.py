"""`learn` beside Popper on its own tasks, and beside Aleph on eight tasks with fixed folds."""

import csv
import os
import re
import shlex
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.accuracy import Task, tasks
from benchmarks.measure import MRDM, Row, Timing, run

SECTION = "Theories"
_POPPERS_SECONDS = 45
_SCORE = """
    aggregate_all(count, (pos(E), \\+ catch(E, error(_, _), fail)), FN),
    aggregate_all(count, (neg(E), \\+ \\+ catch(E, error(_, _), fail)), FP),
    once(pos(P)), functor(P, Name, Arity), functor(Head, Name, Arity),
    aggregate_all(
        sum(N),
        (clause(Head, B), (B == true -> N = 1 ; comma_list(B, Goals), length([_|Goals], N))),
        Size),
    format('~d ~d ~d', [Size, FN, FP])
"""


def rows(shared: Path, scratch: Path) -> Iterator[Row]:
    with (shared / "cases/theories.tsv").open(newline="") as file:
        for case in csv.DictReader(file, delimiter="\t"):
            yield _beside_popper(shared / "data/popper" / case["task"], case, scratch)
    yield _beside_aleph(shared, scratch)


def score(task: Path, theory: Path) -> tuple[int, int, int]:
    """The size, the false negatives and the false positives, by a plain SWI-Prolog process."""
    files = [task / "bk.pl", task / "exs.pl", theory]
    command = ["swipl", "-q", "-g", _SCORE, "-g", "halt(0)", *map(str, files)]
    done = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL, check=True)
    size, misses, wrong = map(int, done.stdout.split())
    return size, misses, wrong


def _beside_popper(task: Path, case: dict[str, str], scratch: Path) -> Row:
    """mrdm has a tenth of the time that Popper had, when the table was made."""
    limit, is_exact = max(1, float(case["popper_cpu_seconds"]) / 10), case["objective"] == "exact"
    theory = scratch / "theory.pl"
    ours = run([MRDM, "learn", task, *["--exact"] * is_exact, "--time-limit", limit, "-o", theory])
    size, *errors = score(task, theory)
    cost, proved = size + sum(errors), "is proved the best" in re.sub(r"\s+%?\s*", " ", ours.stdout)
    met = cost <= int(case["cost"]) and ours.seconds <= limit + 1 and not (is_exact and any(errors))
    title = f"{task.name}: cost {cost}{', proved' * proved}"
    target = f"cost {case['cost']} with a limit of {limit:.2g} s"
    if not (popper := os.environ.get("MRDM_POPPER")):
        return Row(SECTION, title, ours, target, met=met)
    options = [*["--noisy"] * (not is_exact), "--timeout", _POPPERS_SECONDS]
    theirs = run([*shlex.split(popper), task, *options])
    solution = (theirs.stdout + theirs.stderr).rpartition("SOLUTION")[2]
    theory.write_text("".join(re.findall(r"[a-z]\w*\(V0.*\.\n", solution)))
    their_cost = sum(score(task, theory)) if theory.read_text() else "none"
    return Row(SECTION, title, ours, target, f"Popper, cost {their_cost}", theirs, met)


def _beside_aleph(shared: Path, scratch: Path) -> Row:
    aleph, ours, theirs = os.environ.get("MRDM_ALEPH"), [], []
    for task in tasks(shared):
        ours.append(_cross_validated(task))
        theirs += [_alephs(task, aleph, shared, scratch)] if aleph else []
        print(task.name, *(_describe(own[-1:]) for own in (ours, theirs) if own), sep="; ")
    our_time, their_time = (Timing(sum(one[2] for one in own), 0, "") for own in (ours, theirs))
    accuracy, clauses, _ = np.mean(ours, axis=0)
    met = bool(accuracy >= 0.79 and (not theirs or clauses < np.mean(theirs, axis=0)[1]))
    peer = (f"Aleph, {_describe(theirs)}", their_time) if theirs else ("", None)
    title = f"Eight tasks, five folds of 1 s each: {_describe(ours)}"
    return Row(SECTION, title, our_time, "79%, in fewer clauses", *peer, met)


def _describe(results: list[tuple[float, float, float]]) -> str:
    accuracy, clauses, _ = np.mean(results, axis=0)
    return f"{accuracy:.1%} right with {clauses:.1f} clauses"


def _cross_validated(task: Task) -> tuple[float, float, float]:
    """The accuracy, the mean number of clauses, and the seconds."""
    from mrdm.sklearn import TheoryClassifier

    right, clauses, started = 0, [], time.perf_counter()
    for fold in np.unique(task.folds):
        is_test = task.folds == fold
        model = TheoryClassifier(task.database, time_limit=1)
        model.fit(task.X[~is_test], task.y[~is_test])
        right += (model.predict(task.X[is_test]) == task.y[is_test]).sum()
        clauses.append(len(model.theory_.clauses))
    return right / len(task.y), float(np.mean(clauses)), time.perf_counter() - started


def _alephs(task: Task, aleph: str, shared: Path, scratch: Path) -> tuple[float, float, float]:
    """Untuned, but for 5% noise and a limit on nodes. Clauses that are examples do not count."""
    with (shared / f"cases/accuracy/{task.name}.tsv").open(newline="") as file:
        examples = list(csv.DictReader(file, delimiter="\t"))
    bias, stem = task.database.bias, scratch / "task"
    head, nodes = bias.key.predicate, 200 if task.name in ("amine", "toxic") else 1000
    lines = [":- style_check(-discontiguous), style_check(-singleton)."]
    lines += [(shared / name).read_text() for name in task.peers["files"].split()]
    lines += {f":- determination({head}, {mode.predicate}).": 0 for mode in bias.modes}
    right, clauses, seconds = 0, [], 0.0
    for fold in sorted({one["fold"] for one in examples}):
        for label, suffix in ("pos", ".f"), ("neg", ".n"):
            own = [x["example"] for x in examples if x["class"] == label and x["fold"] != fold]
            stem.with_suffix(suffix).write_text("".join(f"{example}.\n" for example in own))
        settings = f":- set(nodes, {nodes}), set(noise, {len(own) // 20}), set(verbosity, 0).\n"
        stem.with_suffix(".b").write_text("\n".join([*lines, settings]))
        tests = ",".join(f"{x['example']}-{x['class']}" for x in examples if x["fold"] == fold)
        goal = (
            f"read_all('{stem}'), induce, aggregate_all(count, (member(E-C, [{tests}]), "
            "(catch(E, error(_, _), fail) -> C = pos ; C = neg)), Right), "
            f"functor(H, {head.name}, {head.arity}), "
            "aggregate_all(count, (clause(H, B), B \\== true), N), format('~n~d ~d', [Right, N])"
        )
        timing = run(["swipl", "-q", "-g", goal, "-g", "halt(0)", aleph])
        own_right, own_clauses = map(int, timing.stdout.split()[-2:])
        right, seconds = right + own_right, seconds + timing.seconds
        clauses.append(own_clauses)
    return right / len(examples), float(np.mean(clauses)), seconds

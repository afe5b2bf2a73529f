"""Findings against a brute-force list of the language's sets of keys."""

import math
import random
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import hypergeom

import mrdm
from mrdm.discovery.permutations import Shuffles
from mrdm.discovery.target import choose_target
from tests.definition import covered, rich_case, short_queries

pytestmark = pytest.mark.filterwarnings("ignore::mrdm.MrdmWarning")


class Problem:
    """A random database, with a row of 0s and 1s for each set of keys in its language."""

    def __init__(self, seed, numeric=False):
        case, rng, self.longest = rich_case(seed), random.Random(seed), 2 + seed % 2
        chances = {key: 0.7 if label == "pos" else 0.35 for key, label in case.keys.items()}
        flags = {f"flag{n}": {k for k in chances if rng.random() < chances[k]} for n in range(7)}
        modes = [*case.modes, *((name, ["+k"]) for name in flags)]
        self.case = replace(case, modes=modes, facts=case.facts | flags)
        if numeric:
            values = {key: str(rng.choice([-3, 0, 1, 2.5, 7, 40])) for key in self.case.keys}
            self.case = replace(self.case, keys=values)
        self.database, self.jobs = mrdm.load(text=self.case.text), 1 + seed % 3
        self.sizes = short_queries(self.case, self.longest)
        self.sets = np.array([self.row(keys) for keys in self.sizes])
        self.counts = self.sets.sum(1)
        labels = self.case.keys.values()
        self.y = np.array([float(label if numeric else label == "pos") for label in labels])

    def row(self, keys):
        return np.array([key in keys for key in self.case.keys], float)

    def discover(self, target=None, **options):
        """Also checks that each finding is as short as any query with its keys."""
        options = self.case.options | {"jobs": self.jobs, "time_limit": math.inf} | options
        findings = mrdm.discover(self.database, target, max_literals=self.longest, **options)
        keys = [covered(self.case, one.literals[1:], one.types) for one in findings]
        assert [self.sizes[own] for own in keys] == [
            (len(one.literals) - 1, len(one.types)) for one in findings
        ]
        assert [len(own) for own in keys] == [one.count for one in findings]
        assert len(set(keys)) == len(keys)
        return findings, np.array([self.row(own) for own in keys]).reshape(-1, len(self.y))


def score(sort, sets, y):
    counts, keys, gains = sets.sum(1), len(y), sets @ (y - y.mean())
    if sort == "wracc":
        return gains / keys
    if sort == "chi2":
        return gains**2 / (counts * (keys - counts)).clip(1)
    return -hypergeom.sf(sets @ y - 1, keys, y.sum(), counts)


def shuffled(levels):
    """The product's own shuffles, a column each."""
    shuffles = Shuffles(levels)
    while shuffles.make_more():
        pass
    bits = np.unpackbits(shuffles.bits.to_array(np.uint8), bitorder="little")
    planes = bits.reshape(len(levels) + 1, shuffles.planes, -1)[:-1, :, :999].astype(int)
    return np.einsum("kps,p->ks", planes, 2 ** np.arange(shuffles.planes))


@pytest.mark.parametrize("seed", range(16))
def test_the_plain_list_has_the_best_scores(seed):
    problem = Problem(seed)
    for target, y in ("pos", problem.y), ("neg", 1 - problem.y):
        leaning = problem.sets[problem.sets @ (y - y.mean()) > 1e-9]
        for sort in "wracc", "chi2", "p":
            top = [1, 7, 500][seed % 3]
            _, rows = problem.discover(target, plain=True, sort=sort, top=top)
            best = np.sort(score(sort, leaning, y))[::-1][:top]
            assert score(sort, rows, y) == pytest.approx(best)


@pytest.mark.parametrize("seed", range(16, 24))
def test_the_plain_list_of_a_numeric_target(seed):
    problem = Problem(seed, numeric=True)
    for target, y in ("high", problem.y), ("low", -problem.y):
        leaning = problem.sets[problem.sets @ (y - y.mean()) > 1e-9]
        for sort in "wracc", "chi2":
            findings, rows = problem.discover(target, plain=True, sort=sort)
            assert score(sort, rows, y) == pytest.approx(
                np.sort(score(sort, leaning, y))[::-1][:10]
            )
            assert [one.rate for one in findings] == pytest.approx(rows @ problem.y / rows.sum(1))


@pytest.mark.parametrize("seed", range(24, 40))
def test_each_diverse_finding_is_the_best_for_what_is_left(seed, monkeypatch):
    monkeypatch.setattr("mrdm.discovery.lists._RUNNERS_UP", 1 + seed % 3)
    monkeypatch.setattr("mrdm.discovery.lists._LEAST_GAIN", 0.5)
    problem = Problem(seed, numeric=seed % 4 == 0)
    _, rows = problem.discover(top=4)
    y, keys = problem.y, len(problem.y)
    penalty = round(min(2 * math.log(13 + 1), keys / 20), 3)
    costs = penalty * np.array([length for length, _ in problem.sizes.values()])
    chi2 = score("chi2", problem.sets, y) * keys / y.var()
    leans = (score("wracc", problem.sets, y) > 0) & (chi2 >= 1.645**2)
    assert len(rows)
    for place in range(min(len(rows) + 1, 4)):
        scores = np.where(leans, unexplained(problem.sets, y, rows[:place]) - costs, -np.inf)
        if place == len(rows):
            assert scores.max() < 0.5 - penalty
        else:
            assert scores[(problem.sets == rows[place]).all(1)] == pytest.approx(scores.max())


def unexplained(sets, y, earlier):
    """The better χ² of each set: among the keys that no earlier finding covers, or the others."""
    groups = [(own == earlier.T).all(1) for own in earlier.T]
    varies = np.array([y[group].std() > 0 for group in groups])
    z = np.array(
        [(own - y[g].mean()) / (y[g].std() or 1) for own, g in zip(y, groups, strict=True)]
    )
    best = np.full(len(sets), -np.inf)
    for side in (varies & ~earlier.any(0), varies & earlier.any(0)):
        if keys := side.sum():
            few, many = (
                round(0.6 * max(sign * np.mean(z[side] ** 3), 0) ** 2, 3) for sign in (1, -1)
            )
            counts, gains = sets[:, side].sum(1), sets[:, side] @ z[side]
            spread = ((counts + few) * (keys - counts + many) / keys).clip(1e-9)
            best = np.maximum(best, np.where(gains > 1e-6, gains**2 / spread, -np.inf))
    return best


@pytest.mark.parametrize("seed", range(40, 52))
def test_adjusted_p_under_the_same_shuffles(seed):
    problem = Problem(seed)
    findings, rows = problem.discover(plain=seed % 3 > 0)
    y, keys = problem.y, len(problem.y)
    columns = shuffled(y.astype(int))
    assert (columns.sum(0) == y.sum()).all()
    table = hypergeom.sf(np.arange(keys + 1)[:, None] - 1, keys, y.sum(), np.arange(keys + 1))
    hits, counts = (problem.sets @ columns).astype(int), problem.counts.astype(int)[:, None]
    least = np.where(hits * keys > counts * y.sum(), table[hits, counts], 1).min(0)
    p = -score("p", rows, y)
    assert [one.p for one in findings] == pytest.approx(p)
    expected = [(1 + (least <= own * (1 + 1e-9)).sum()) / 1000 for own in p]
    assert [one.adjusted_p for one in findings] == expected


@pytest.mark.parametrize("seed", range(52, 58))
def test_adjusted_p_of_a_numeric_target(seed):
    problem = Problem(seed, numeric=True)
    findings, rows = problem.discover(plain=True, sort="p")
    levels = choose_target(problem.database.relations(1), None).levels
    assert (np.argsort(levels, kind="stable") == np.argsort(problem.y, kind="stable")).all()

    def z(sets, columns):
        counts = sets.sum(1, keepdims=True)
        return sets @ (columns - levels.mean()) / np.sqrt((counts * (len(levels) - counts)).clip(1))

    best = z(problem.sets, shuffled(levels)).max(0)
    expected = [(1 + (best >= own - 1e-9).sum()) / 1000 for own in z(rows, levels[:, None]).ravel()]
    assert [one.adjusted_p for one in findings] == expected


def test_shuffles_are_even():
    """Each key gets the one hit about as often, and so does each pair of two."""
    assert abs(shuffled(np.array([1, 0, 0, 0])).mean(1) - 1 / 4).max() < 0.05
    columns = shuffled(np.array([1, 1, 0, 0, 0]))
    together = (columns @ columns.T / 999)[np.triu_indices(5, 1)]
    assert abs(together - 1 / 10).max() < 0.035


@pytest.mark.parametrize("seed", range(58, 66))
def test_findings_do_not_depend_on_the_threads(seed):
    problem = Problem(seed)
    lists = [list(problem.discover(plain=seed % 2 == 0, jobs=jobs)[0]) for jobs in (1, 2, 5)]
    assert lists[0] == lists[1] == lists[2] != []

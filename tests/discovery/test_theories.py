"""Theories against a brute-force list of the language's sets of keys."""

import math
import random
from dataclasses import replace

import numpy as np
import pytest

import mrdm
from mrdm.discovery.keysets import KeySets
from mrdm.discovery.theories import learner, sample
from mrdm.discovery.theories.pool import Pool, Task, key_rows
from mrdm.discovery.theories.proof import Proof
from tests.definition import random_case, rich_case, short_queries

pytestmark = pytest.mark.filterwarnings("ignore::mrdm.MrdmWarning")


def least_cost(sizes, positives, exact, most=None):
    """The least size of each union of sets, and from those the cost. Sets are bits."""
    if exact:
        sizes = {keys: size for keys, size in sizes.items() if not keys & ~positives}
    unions = {0: 0}
    ceiling = math.inf if exact else positives.bit_count()
    for _ in range(most or positives.bit_count()):
        before = dict(unions)
        for union, spent in before.items():
            for keys, size in sizes.items():
                both = union | keys
                is_new = spent + size < unions.get(both, math.inf)
                if is_new and spent + size + (both & ~positives).bit_count() < ceiling:
                    unions[both] = spent + size
        if before == unions:
            break
    if exact:
        return unions.get(positives)
    return min(size + (union ^ positives).bit_count() for union, size in unions.items())


def planted(seed):
    """A case whose positives are those of a few of its queries, but for some noise."""
    rng = random.Random(seed)
    case, longest = rich_case(seed) if seed % 4 else random_case(seed), 2 + seed % 3 // 2
    flags = {f"flag{n}": {key for key in case.keys if rng.random() < 0.4} for n in range(4)}
    modes = [(name, [f"+{kind}" for kind in case.key_types]) for name in flags]
    case = replace(case, modes=case.modes + modes, facts=case.facts | flags)
    sizes = short_queries(case, longest)
    few = sorted((sorted(keys) for keys in sizes if len(keys) < 0.45 * len(case.keys)), key=len)
    positives = {key for keys in rng.sample(few, min(len(few), 3)) for key in keys}
    positives ^= set(rng.sample(list(case.keys), rng.randint(0, 2)))
    first, second, *_ = case.keys
    positives = positives - {second} | {first}
    case = replace(case, keys={key: "pos" if key in positives else "neg" for key in case.keys})

    def bits(keys):
        return sum(1 << at for at, key in enumerate(case.keys) if key in keys)

    return case, longest, {bits(keys): 1 + own[0] for keys, own in sizes.items()}, bits(positives)


@pytest.mark.parametrize("way", ["as it is", "on a sample", "by the proof alone"])
@pytest.mark.parametrize("seed", range(12))
def test_the_best_theory_has_the_least_cost(seed, way, monkeypatch):
    if way == "on a sample":
        for name, value in ("_LARGEST_SHARE", 1), ("_OF_EACH_KIND", 3), ("_ERRORS_AT_ONCE", 1):
            monkeypatch.setattr(sample, name, value)
    case, longest, sizes, positives = planted(seed)
    database = mrdm.load(text=case.text)
    options = case.options | {"max_literals": longest, "time_limit": math.inf, "jobs": 1 + seed % 3}
    for exact in True, False:
        if way == "by the proof alone" and not exact:
            monkeypatch.setattr(learner, "choose", lambda pool, task, start, *_: start)
            monkeypatch.setattr(learner.Learner, "_climb", lambda self: None)
        theory = mrdm.learn(database, "pos", exact=exact, **options)
        least = least_cost(sizes, positives, exact)
        assert (theory.cost if theory.is_best else None) == least
        assert least is not None or "There is no exact theory" in theory.conclusion
        found = mrdm.predict(database, theory)
        assert sum(map(str.__ne__, found.predicted, found.classes, strict=False)) == theory.errors


@pytest.mark.parametrize("seed", range(40))
def test_branch_and_bound_finds_the_least_cost(seed):
    rng = np.random.default_rng(seed)
    keys, exact, most = rng.integers(10, 150), seed % 3 == 0, [None, None, 2, 3][seed % 4]
    positives = rng.random(keys) < 0.6
    masks = rng.random((11, keys)) < np.where(positives, 0.3 + 0.3 * exact, 0.08 * (not exact))
    lengths = rng.integers(1, 5, len(masks))
    pool = Pool(KeySets(keys, key_rows(masks, lengths << 8)), [], np.zeros((len(masks), 2), int))
    task = Task(positives, ~positives, exact, most)
    theories = [tuple(at for at in range(11) if number >> at & 1) for number in range(1 << 11)]
    least = min(pool.cost(one, task) for one in theories if len(one) <= (most or 11))
    assert pool.cost(Proof(pool, task, least + 5).run(), task) == least
    assert Proof(pool, task, least).run() is None

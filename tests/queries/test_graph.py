"""The index, on objects with many edges, through the products whose closure asks it for facts."""

import random
from itertools import product

import pytest

from tests.definition import Case
from tests.search.test_definition import check

pytestmark = pytest.mark.filterwarnings("ignore::mrdm.MrdmWarning")


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("first", ["k", "u"])
def test_facts_on_three_objects_that_nearly_all_hold(seed, first):
    rng = random.Random(seed)
    keys, things = ["k0", "k1", "k2"], [f"t{n}" for n in range(6)]
    owners = keys if first == "k" else ["u0", "u1"]
    triples = list(product(owners, things, things))
    facts = {
        "p": {(key, thing) for key in keys for thing in rng.sample(things, 2)},
        "r": set(rng.sample(triples, len(triples) - 2 - seed)),
        "s": set(rng.sample(triples, 5)),
    }
    modes = [("p", ["+k", "-t"]), *((name, [f"+{first}", "+t", "+t"]) for name in "rs")]
    if first == "u":
        modes.append(("q", ["+k", "-u"]))
        facts["q"] = {(key, rng.choice(owners)) for key in keys}
    rows = dict.fromkeys((key,) for key in keys)
    case = Case(("k",), rows, modes, facts, 3 + (first == "u"), seed % 2 == 1, connected=False)
    check(case)

import random

import numpy as np

from mrdm.logic.facts import Facts


def test_constants_have_the_values_that_python_reads():
    rng = random.Random(0)
    numbers = [
        f"{rng.uniform(-1, 1) * 10 ** rng.randrange(18):.{rng.randrange(18)}f}" for _ in range(5000)
    ]
    numbers += ["1.5e-7", "0"]
    others = ["-", "1.", ".5", "-.5", "1.2.3", "1-2", "inf", "nan", "'1'", "e1"]
    facts = Facts()
    assert facts.values(facts.number(numbers)).tolist() == list(map(float, numbers))
    assert np.isnan(facts.values(facts.number(others))).all()

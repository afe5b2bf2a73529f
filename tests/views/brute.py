"""Inclusion and θ-subsumption by trying every substitution, and small results to try them on."""

import random
import warnings
from functools import cache
from itertools import permutations, product

import mrdm
from tests.definition import parse, random_case

MOST_QUERIES = 70


def overlapping_case(seed):
    """In every other case, some modes recur with `_` or a constant where they have a variable."""
    case, rng = random_case(seed), random.Random(seed)
    for name, slots in list(case.modes) * (seed % 2):
        if len(slots) > 1 and slots[-1][0] in "+-" and rng.random() < 0.7:
            case.modes.append((name, [*slots[:-1], rng.choice(["_", "#c"])]))
        elif slots[-1] == "#c":
            case.modes.append((name, [*slots[:-1], "_"]))
    return case


def load(case):
    return mrdm.load(text=case.text)


@cache
def mined(seed):
    case = overlapping_case(seed)
    with warnings.catch_warnings(action="ignore", category=mrdm.MrdmWarning):
        return case, mrdm.mine(load(case), min_count=1 + (seed % 3 == 0), **case.options)


def small_results(seeds):
    for seed in seeds:
        case, result = mined(seed)
        if len(result) <= MOST_QUERIES:
            yield seed, case, result


@cache
def body(query):
    return frozenset(map(parse, query.literals[1:]))


def substitute(literals, images):
    return {(name, tuple(images.get(arg, arg) for arg in args)) for name, args in literals}


def renamings(literals, types, query, arity):
    """The ways to put the literals inside a query, one variable to one variable."""
    for chosen in permutations(range(arity, len(query.types)), len(types) - arity):
        images = dict(enumerate([*range(arity), *chosen]))
        if all(types[old] == query.types[new] for old, new in images.items()):
            renamed = substitute(literals, images)
            if renamed <= body(query):
                yield renamed


def strictly_inside(result, arity):
    queries = list(result)
    return {
        (one, two)
        for (one, general), (two, specific) in permutations(enumerate(queries), 2)
        if next(renamings(body(general), general.types, specific, arity), None) is not None
    }


def covers(inside, nodes):
    return {
        (one, two)
        for one, two in inside
        if {one, two} <= set(nodes)
        and not any((one, mid) in inside and (mid, two) in inside for mid in nodes)
    }


def subsumes(general, specific, arity, distinct):
    facts = [
        (name, tuple((number, place) if arg == "_" else arg for place, arg in enumerate(args)))
        for number, (name, args) in enumerate(body(specific))
    ]
    others = {arg for _, args in facts for arg in args if not isinstance(arg, int)}
    choices = [
        [*(new for new, own in enumerate(specific.types) if own == kind), *others]
        for kind in general.types[arity:]
    ]
    for chosen in product(*choices):
        images = dict(enumerate([*range(arity), *chosen]))
        apart = _inequalities(specific, arity)
        if distinct and any(
            {images[one], images[two]} not in apart for one, two in _inequalities(general, arity)
        ):
            continue
        if all(
            any(_fits(one, fact) for fact in facts) for one in substitute(body(general), images)
        ):
            return True
    return False


def _inequalities(query, arity):
    return [
        {one, two}
        for two in range(arity, len(query.types))
        for one in range(two)
        if query.types[one] == query.types[two]
    ]


def _fits(literal, fact):
    pairs = zip(literal[1], fact[1], strict=False)
    return literal[0] == fact[0] and all(arg in ("_", value) for arg, value in pairs)


def reduced(result, case):
    arity, queries = len(case.key_types), list(result)
    return {
        index
        for index, query in enumerate(queries)
        if not any(
            len(other.types) < len(query.types)
            and other.count == query.count
            and subsumes(query, other, arity, case.distinct)
            and subsumes(other, query, arity, case.distinct)
            for other in queries
        )
    }


def answers(case, literals, types, key):
    """How many ways there are to bind the other variables, for one key."""
    constants = sorted({value for rows in case.facts.values() for row in rows for value in row})
    count = 0
    for others in product(constants, repeat=len(types) - len(key)):
        typed = list(zip(types, (*key, *others), strict=True))
        if case.distinct and any(typed.count(pair) > 1 for pair in typed[len(key) :]):
            continue
        count += all(
            any(_fits((name, args), (name, row)) for row in case.facts[name])
            for name, args in substitute(literals, dict(enumerate((*key, *others))))
        )
    return count

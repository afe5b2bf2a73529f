import pickle
import random
from fractions import Fraction

import pytest

import mrdm
from tests.definition import in_language, language_literals, parse
from tests.views import brute

pytestmark = pytest.mark.filterwarnings("ignore::mrdm.MrdmWarning")


@pytest.fixture(scope="module")
def family():
    return mrdm.mine(mrdm.load(mrdm.example("family")), min_count=2, max_vars=3)


def count(case, literals, types):
    return sum(brute.answers(case, literals, types, key) > 0 for key in case.keys)


def text(literals):
    return ", ".join(
        f"{name}({','.join(f'X{arg}' if isinstance(arg, int) else arg for arg in args)})"
        for name, args in literals
    )


def test_support_of_a_query_that_is_not_closed(family):
    support = family.support("customer(X), parent(X, Y), male(Y)")
    assert (support.count, support.share, str(support)) == (2, 0.5, "2 keys (50.0%)")
    assert "buys(A,pizza)" in support.closure.literals
    assert pickle.loads(pickle.dumps(family)).support(family[1]).count == family[1].count


@pytest.mark.parametrize("body", ["buys(X,tea)", "buys(X,cake), buys(X,pizza)"])
def test_below_the_threshold(family, body):
    support = family.support(f"customer(X), {body}")
    assert (bool(support), support.count, str(support)) == (False, None, "below the threshold")


def test_a_query_outside_the_language_is_not_called_rare(family):
    with pytest.raises(mrdm.MrdmError, match="4 variables"):
        family.support("customer(X), parent(X,A), parent(X,B), parent(X,C)")
    connected = mrdm.mine(mrdm.load(mrdm.example("family")), max_vars=3, connected=True)
    with pytest.raises(mrdm.MrdmError, match="connected"):
        connected.support("customer(X), parent(X,A), parent(X,B)")


def test_support_agrees_with_brute_force():
    outcomes = set()
    for seed, case, result in brute.small_results(range(120)):
        rng, arity = random.Random(seed), len(case.key_types)
        for query in rng.sample(list(result), min(6, len(result))):
            language = language_literals(case, query.types)
            chosen = [one for one in sorted(brute.body(query), key=str) if rng.random() < 0.8]
            chosen += rng.sample(sorted(language, key=str), min(len(language), rng.randint(0, 1)))
            if in_language(case, query.types, language, chosen):
                expected = count(case, chosen, query.types)
                support = result.support(text([("key", range(arity)), *chosen]))
                assert support.count == (expected if expected >= result.min_count else None), seed
                outcomes.add(bool(support))
    assert outcomes == {True, False}


def conclusion_of(added, whole, arity):
    """The added literals and their pieces, with the variables that they have renumbered."""

    def own(literal):
        return {arg for arg in literal[1] if isinstance(arg, int) and arg >= arity}

    touched = set().union(*map(own, added))
    for _ in whole.types:
        touched = touched.union(*(own(one) for one in brute.body(whole) if own(one) & touched))
    literals = added | {one for one in brute.body(whole) if own(one) & touched}
    kept = [*range(arity), *sorted(touched)]
    images = {old: new for new, old in enumerate(kept)}
    return brute.substitute(literals, images), [whole.types[old] for old in kept]


def test_rules_agree_with_brute_force():
    checked = 0
    for seed, case, result in brute.small_results(range(100)):
        arity, keys, least = len(case.key_types), len(case.keys), Fraction(seed % 4, 3)
        kept, rules = brute.reduced(result, case), result.rules(least)
        edges = brute.covers(brute.strictly_inside(result, arity), range(len(result)))
        extensions = [rule for rule in rules if rule.kind == "extension"]
        assert sorted((rule.general, rule.specific) for rule in extensions) == sorted(
            (one, two)
            for one, two in edges
            if two in kept and result[two].count >= least * result[one].count
        ), seed
        for rule in extensions[:8]:
            general, whole = result[rule.general], result[rule.specific]
            premise = set(map(parse, rule.premise.split(", ")[1:]))
            shown = set(map(parse, rule.conclusion.split(", ")))
            assert count(case, premise | shown, whole.types) == rule.count == whole.count, seed
            assert rule.confidence == whole.count / general.count
            priors = {
                count(case, *conclusion_of(brute.body(whole) - image, whole, arity))
                for image in brute.renamings(brute.body(general), general.types, whole, arity)
                if premise <= image and not shown & image
            }
            assert pytest.approx(rule.confidence * keys / rule.lift) in list(priors), seed
            checked += 1
        predictions = {
            (rule.general, rule.conclusion): (rule.support, rule.confidence, rule.lift)
            for rule in rules
            if rule.kind == "class"
        }
        assert predictions == {
            (index, name): pytest.approx(
                (own / keys, own / query.count, own / query.count * keys / result.classes[name])
            )
            for index, query in enumerate(result)
            for name, own in query.classes.items()
            if index in kept and len(result.classes) > 1 and own and own >= least * query.count
        }, seed
    assert checked > 200


@pytest.mark.parametrize("value", ["80", "-1", "101%", "nan", "much"])
def test_a_bad_confidence_is_refused(family, value):
    with pytest.raises(mrdm.MrdmError, match="min_confidence"):
        family.rules(value)


def test_support_compares_as_a_share(family):
    every, rare = family.support("customer(X)"), family.support("customer(X), buys(X, tea)")
    assert every == 1
    assert 0.5 < every <= family.support("customer(Y)")
    assert (bool(rare), rare == 0) == (False, False)
    with pytest.raises(mrdm.MrdmError, match="below the threshold"):
        assert rare < 0.5

import random
from collections import Counter
from fractions import Fraction

import pytest

from synthesis import SynthesisError, synthesize

# Random sources are often empty.
pytestmark = pytest.mark.filterwarnings("ignore:.*still counts as a source")


def test_the_worked_example(examples):
    files = sorted(examples.glob("utility/patterns-*.txt"))
    model = synthesize(files, min_vote=0.4, min_utility=800_000, max_profit=17_824_032)
    assert model.weights == (Fraction(17, 43), Fraction(13, 43), Fraction(13, 43))
    assert [estimate[:3] for estimate in model] == [
        (("A", "D"), 3, Fraction(74_829_455, 43)),
        (("A", "B", "C"), 2, 2_487_384),
        (("B", "E"), 2, Fraction(43_907_302, 43)),
    ]
    assert model.to_frame()["normalized_utility"].round(6).tolist() == [0.2929, 0.279105, 0.114576]


def by_the_algorithms(sources, min_vote, min_utility):
    votes = Counter(pattern for source in sources for pattern in source)
    votes = {p: count for p, count in votes.items() if Fraction(count, len(sources)) >= min_vote}
    weight = {pattern: Fraction(count, sum(votes.values())) for pattern, count in votes.items()}
    raw = [sum(votes[p] * weight[p] for p in source if p in votes) for source in sources]
    weights = tuple(each and each / sum(raw) for each in raw)
    rows = [
        (p, count, sum(w * source.get(p, 0) for w, source in zip(weights, sources, strict=True)))
        for p, count in votes.items()
    ]
    rows = [row for row in rows if row[2] >= min_utility]
    rows.sort(key=lambda row: (-row[1] * row[2], len(row[0]), row[0]))
    return weights, [(*row, row[1] * row[2] / (rows[0][1] * rows[0][2])) for row in rows]


def test_random_reports_agree_with_the_algorithms(file):
    for seed in range(150):
        rng = random.Random(seed)
        unit = rng.choice([1, 1, 4 * 10**17])
        sources = [
            {
                tuple(sorted(rng.sample([1, 2, 10, 30], rng.randint(1, 3)))): rng.randint(1, 9)
                * unit
                for _ in range(rng.choice([0, 4, 12]))
            }
            for _ in range(rng.randint(1, 5))
        ]
        texts = [
            "".join(f"{' '.join(map(str, p[::-1]))} #UTIL: {u}\n" for p, u in source.items())
            for source in sources
        ]
        min_vote, min_utility = Fraction(rng.randint(0, 6), 6), rng.randint(1, 5) * unit
        files = [file(text, str(number)) for number, text in enumerate(texts)]
        model = synthesize(files, min_vote=min_vote, min_utility=min_utility)
        assert (model.weights, list(model)) == by_the_algorithms(sources, min_vote, min_utility)


def test_votes_are_compared_exactly_and_silent_sources_count(file):
    files = [file("1 #UTIL: 5" if number < 7 else "", str(number)) for number in range(25)]
    assert len(synthesize(files, min_vote=0.28, min_utility=5)) == 1
    assert len(synthesize(files, min_vote="0.2800001", min_utility=5)) == 0


@pytest.mark.parametrize("bad", [{"min_vote": 40}, {"min_utility": 0}, {"max_profit": "-1"}])
def test_bad_options_are_refused(file, bad):
    with pytest.raises(SynthesisError):
        synthesize([file("1 #UTIL: 5")], **{"min_vote": 1, "min_utility": 1} | bad)


def test_a_vote_as_a_percentage(examples):
    files = sorted(examples.glob("utility/patterns-*.txt"))
    found = [len(synthesize(files, min_vote=vote, min_utility=800_000)) for vote in ("40%", "67%")]
    assert found == [3, 1]

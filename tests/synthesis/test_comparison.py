import csv
from fractions import Fraction

import pytest

from synthesis import SynthesisError, compare


@pytest.mark.filterwarnings("ignore:.*has no transactions")
def test_pooled_utilities_and_mistakes_agree_with_the_definition(database, tmp_path):
    invented = 0
    for seed in range(80):
        data = database(seed)
        paths, threshold = data.write(tmp_path, 3), data.random.randint(1, 12)
        if max(data.utilities.values()) <= 0:
            with pytest.raises(SynthesisError, match="no itemset has a positive utility"):
                compare(paths, min_utility=threshold, min_vote=0.3)
            continue
        result = compare(paths, min_utility=threshold, min_vote=0.3)
        found = {estimate.items: data.utilities[estimate.items] for estimate in result.synthesis}
        truth = dict(data.best_first(3 * threshold))
        assert result.synthesis.max_profit == max(data.utilities.values())
        assert list(result.pooled) == list(found.items())
        assert dict(result.missed) == {p: u for p, u in truth.items() if p not in found}
        assert dict(result.invented) == {p: u for p, u in found.items() if p not in truth}
        invented += len(result.invented)
    assert invented


def test_the_papers_retail_study(shared):
    result = compare(shared / "data/utility/retail.txt", split=4, min_utility=20_000, min_vote=0.75)
    with (shared / "cases/retail-study.tsv").open() as table:
        expected = [row[:6] for row in csv.reader(table, delimiter="\t")][1:]
    assert expected == [
        [
            " ".join(map(str, row.itemset)),
            str(row.votes),
            f"{row.utility:.2f}",
            f"{row.normalized_utility:.5f}",
            f"{row.pooled_utility:.0f}",
            f"{row.pooled_normalized:.5f}",
        ]
        for row in result.to_frame().itertuples()
    ]
    assert result.synthesis.weights == tuple(Fraction(w, 353) for w in (95, 95, 68, 95))
    assert (len(expected), round(result.average_deviation, 4)) == (29, 0.0246)
    assert (len(result.missed), len(result.invented)) == (0, 0)


@pytest.mark.parametrize(
    ("name", "threshold", "missed", "invented"),
    [("retail", 5000, 66, 2), ("foodmart", 3000, 166, 0)],
)
def test_what_the_model_gets_wrong(shared, name, threshold, missed, invented):
    data = shared / f"data/utility/{name}.txt"
    result = compare(data, split=4, min_utility=threshold, min_vote=0.75)
    assert (len(result.missed), len(result.invented)) == (missed, invented)

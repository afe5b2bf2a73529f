import subprocess
import sys

from benchmarks.cases import reference


def run(script, *arguments):
    return subprocess.check_output([sys.executable, script, *arguments], text=True)


def test_the_experiment_finds_the_same_queries_with_fewer_pairs(examples, tmp_path):
    output = run(examples / "partitions" / "run.py", "--max-vars=4", "--plot", tmp_path / "t.svg")
    rows = [[int(n.replace(",", "")) for n in line.split()[:5]] for line in output.splitlines()[1:]]
    assert [row[0] for row in rows] == [1, 2, 4, 8, 16]
    assert len({row[1] for row in rows}) == 1
    assert all(product > same > diff > 0 for _, _, product, same, diff in rows[1:])
    assert "<svg" in (tmp_path / "t.svg").read_text()


def test_the_shipped_sentences(examples):
    assert "closed queries in 6 sentences" in run(examples / "treebank" / "run.py")


def test_the_gum_corpus(examples, shared, tmp_path):
    run(examples / "treebank" / "run.py", shared / "data" / "gum", "-o", tmp_path / "out")
    case = reference(shared, "treebank-4")
    assert case.found_in(tmp_path / "out") == case.figures

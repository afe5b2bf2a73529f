"""BoostSRL, GILPS and Soufflé."""

import pytest

import mrdm


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def found(*paths, **options):
    result = mrdm.mine(mrdm.load(*paths, **options), min_count=1, max_vars=2)
    return {str(query): tuple(query.classes.values()) for query in result}


SRLEARN = {
    "background.txt": "runs(+person).\nfit(+person).\n",
    "train/train_facts.txt": "runs(al).\nruns(bo).\nsings(cy).\n",
    "train/train_pos.txt": "fit(al).\nfit(bo).\n",
    "train/train_neg.txt": "fit(cy).\n",
    "test/test_facts.txt": "runs(di).\n",
    "test/test_pos.txt": "fit(di).\n",
}
FIT = {"fit(A)": (1, 2), "fit(A), runs(A)": (0, 2)}


def test_srlearn_folders_and_files(tmp_path):
    train = write(tmp_path, SRLEARN) / "train"
    examples = {"pos": train / "train_pos.txt", "neg": train / "train_neg.txt"}
    assert found(tmp_path) == found(train) == FIT
    assert found(tmp_path / "background.txt", train / "train_facts.txt", **examples) == FIT
    assert found(tmp_path / "test") == {"fit(A), runs(A)": (1,)}


def test_a_split_in_one_folder(tmp_path):
    flat = {name.rpartition("/")[2]: text for name, text in SRLEARN.items()}
    assert found(write(tmp_path, flat)) == FIT


def test_boostsrl_syntax(tmp_path):
    files = {
        "fit_bk.txt": """useStdLogicVariables: true.
            setParam: treeDepth=4.  // deep
            mode: Runs(+Person).
            mode: fit(+Person).
            mode: laps(+Person, #Number).
            mode: recursive_fit(`Person).
            precompute1:
            runs(x) :- does(x, Running).
            laps(x, n) :- countUniqueBindings(does(x, y), n).""",
        "train/train_bk.txt": 'import: "../fit_bk.txt".',
        "train/train_facts.txt": 'Does(Al, Running).\ndoes("http://bo", "Running").\n',
        "train/train_pos.txt": 'fit("Al").\nFit("http://bo").\nother(Al).\n',
        "train/train_neg.txt": "fit(Cy).\n",
    }
    with pytest.warns(mrdm.MrdmWarning, match="built-ins: laps"):
        assert found(write(tmp_path, files), key="Fit") == FIT
        with pytest.raises(mrdm.MrdmError, match="fit/1, other/1; give one as key="):
            mrdm.load(tmp_path)


def test_boostsrl_semicolons_marks_and_options(tmp_path):
    files = {
        "fit_bk.txt": """useLeadingQuestionMarkVariables: true;
            mode: fit(+person); mode: runs(*person)  maxPerInputVars=1, max = @few.
            runs(?who) :- does(?who, Jogging);
                does(?who, "a); b").""",
        "fit_facts.txt": 'does(al, Jogging); does(cy, Singing).\ndoes(bo, "a); b") ;\n',
        "fit_pos.txt": "fit(al);\nfit(bo);",
        "fit_neg.txt": "fit(cy);\n",
    }
    assert found(write(tmp_path, files)) == FIT
    assert mrdm.load(tmp_path).notes[0].endswith(": maxPerInputVars, max")


@pytest.mark.parametrize("label", [None, "fit", "Fit"])
def test_boostsrl_regression(label, tmp_path):
    examples = "regressionExample(fit(al),1.5).\nregressionExample(fit(Cy),2).\n"
    examples += "regressionExample(fit(bo),7.5).\n"
    write(tmp_path, SRLEARN | {"train/train_pos.txt": examples, "train/train_neg.txt": ""})
    assert found(tmp_path, class_column=label) == {
        "fit(A)": (1, 1, 1),
        "fit(A), runs(A)": (1, 0, 1),
    }
    assert list(mrdm.mine(mrdm.load(tmp_path, class_column=label)).classes) == ["1.5", "2", "7.5"]


GILPS = ":- modeh(1, fit(+p)). :- modeb(1, runs(+p)). runs(al). runs(bo).\n"


def test_gilps():
    text = "example(fit(al), 1, 1). example(fit(bo), 10). example(fit(cy), -1, 2)."
    assert found(text=GILPS + text) == FIT
    assert mrdm.load(text=GILPS + text + " fit(X) :- example(fit(X), 1, _).").key_count == 1
    with pytest.raises(mrdm.MrdmError, match="weight above or below 0"):
        mrdm.load(text=GILPS + "example(fit(al), yes).")


def test_gilps_commutative_modes():
    text = GILPS.replace("runs(+p))", "runs(+p), commutative)")
    text += "example(fit(al), 1). example(fit(bo), 1). example(fit(cy), -1)."
    assert found(text=text) == FIT
    assert mrdm.load(text=text).notes[0].endswith("do not apply: commutative")


@pytest.mark.parametrize("arg", ["[a,'),',[b]]", 'g("(",x-(-1))', "'it''s, so'", "(a,b)", "''"])
def test_gilps_examples_with_terms(arg):
    text = f":- modeh(1, fit(+p,+q)). :- modeb(1, runs(+p,+q)). runs({arg}, 1).\n"
    text += f"example(fit({arg}, 1), 1). example(fit({arg}, 2), -1)."
    assert found(text=text) == {"fit(A,B)": (1, 1), "fit(A,B), runs(A,B)": (0, 1)}
    with pytest.raises(mrdm.MrdmError, match="must be an example of fit/2"):
        mrdm.load(text=f"{text} example(fit(a,b)-fit(c,d), 1).")


def test_gilps_as_published(shared):
    database = mrdm.load(shared / "data/gilps/alzheimers/amine.pl")
    with pytest.warns(mrdm.MrdmWarning, match="ring_subst_1"):
        assert mrdm.mine(database, max_vars=3).classes == {"neg": 343, "pos": 343}


def test_souffle(tmp_path):
    files = {
        "facts/Edge.facts": "New York\tb\nb\t\n",
        "facts/Big.facts": "New York\n",
        "r.dl": ".decl Edge(a:symbol, b:symbol)\n.input Edge\n",
        "Reach.csv": "output\n",
    }
    database = mrdm.load(write(tmp_path, files), key="Big")
    assert database.covered("'Big'(A), 'Edge'(A,B)") == [("New York",)]
    assert "are not run" in database.notes[0]
    write(tmp_path, {"facts/Edge.facts": "a\tb\nc\n"})
    with pytest.raises(mrdm.MrdmError, match="facts:2: the first line has 2 fields"):
        mrdm.load(tmp_path)


def test_what_souffle_does_not_expect_is_negative(tmp_path):
    write(tmp_path, {"edge.facts": "a\tb\nb\tc\n", "back.expected": "b\ta\nc\tb\n"})
    result = mrdm.mine(mrdm.load(tmp_path), min_count=1)
    assert result.classes == {"neg": 7, "pos": 2}
    assert result.support("back(A,B), edge(B,A)").classes == {"neg": 0, "pos": 2}

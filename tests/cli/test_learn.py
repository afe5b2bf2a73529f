import csv
import math
import random
import shutil
import subprocess

import pandas as pd
import pytest

import mrdm

pytestmark = [
    pytest.mark.filterwarnings("ignore::mrdm.MrdmWarning"),
    pytest.mark.skipif(not shutil.which("swipl"), reason="SWI-Prolog is not installed"),
]

BIAS = "head_pred(f,1). body_pred(part,2). body_pred(red,1). body_pred(big,1). max_vars(3).\n"


def write_task(folder, seed, keys=60, bias=BIAS, extra=""):
    """f holds of those with a red big part, or with no more than a big self."""
    rng, facts, examples = random.Random(seed), [], []
    for key in (f"k{seed}_n{number}" for number in range(keys)):
        holds = rng.random() < 0.2
        facts += [f"big({key})."] * holds
        for part in f"{key}a", f"{key}b":
            own = [name for name in ("red", "big") if rng.random() < 0.45]
            facts += [f"part({key},{part}).", *(f"{name}({part})." for name in own)]
            holds |= len(own) == 2
        examples.append(f"{'pos' if holds else 'neg'}(f({key})).")
    folder.mkdir()
    (folder / "bk.pl").write_text("\n".join(sorted(facts)) + "\n")
    (folder / "exs.pl").write_text("\n".join(sorted(examples)) + "\n" + extra)
    (folder / "bias.pl").write_text(bias + "type(f,(t,)). type(part,(t,t)).")
    return folder


def prolog(goal, *files):
    done = subprocess.run(
        ["swipl", "-q", "-g", goal, "-t", "halt", *files], capture_output=True, text=True
    )
    assert not done.stderr
    return done.stdout


def read(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def prose(text):
    return " ".join(text.replace("%", "").split())


@pytest.mark.parametrize("keys", [60, 3000])
def test_plain_prolog_and_predict_agree_on_new_data(cli, tmp_path, keys):
    train, test = write_task(tmp_path / "train", 1, keys), write_task(tmp_path / "test", 2)
    theory, table = tmp_path / "theory.pl", tmp_path / "out.csv"
    done = cli("learn", train, "--time-limit", "inf", "-o", theory)
    assert "2 clauses of size 6, with 0 errors: cost 6. It is proved the best" in prose(done.stdout)
    goal = "forall(pos(E), E), \\+ (neg(E), E), write(right)"
    assert prolog(goal, test / "bk.pl", test / "exs.pl", theory) == "right"
    assert "accuracy 100.0%" in cli("predict", test, "--theory", theory, "-o", table).stdout
    assert {(row["predicted"], row["class"], row["clause"]) for row in read(table)} == {
        ("pos", "pos", "1"),
        ("pos", "pos", "2"),
        ("neg", "neg", ""),
    }


@pytest.mark.parametrize(
    ("extra", "bound", "reason"),
    [
        ("pos(f(bare)).", "", "each clause that covers f(bare) also covers a key of another"),
        ("pos(f(k1_n0)). neg(f(k1_n0)).", "", "both positive and negative"),
        ("", "max_clauses(1).", "no exact theory within 1 clause"),
        ("", "max_body(2).", "no exact theory within 3 variables and 2 body literals"),
    ],
)
def test_exact_says_why_there_is_none(cli, tmp_path, extra, bound, reason):
    task = write_task(tmp_path / "task", 1, bias=BIAS + bound, extra=extra)
    done = cli("learn", task, "--exact", "--time-limit", "inf", "-o", tmp_path / "theory.pl")
    assert done.exit_code == 1
    assert reason in done.stderr
    assert mrdm.predict(mrdm.load(task), tmp_path / "theory.pl").confusion["neg"]["pos"] == 0


@pytest.mark.parametrize(
    ("rules", "line"),
    [
        ("p(X,Y) :- e(X,Y). p(X,Y) :- e(X,Z), p(Z,Y).", ":- table p/2."),
        (":- dynamic p/2. p(X,Y) :- p(X,Z), e(Z,Y). p(X,Y) :- e(X,Y).", ":- table p/2."),
        ("p(X,Y) :- e(X,Y) ; e(X,Z), q(Z,Y). q(X,Y) :- p(X,Y).", ":- table q/2."),
        (":- table p/2. p(X,Y) :- e(X,Y). p(X,Y) :- p(X,Z), e(Z,Y).", "smaller.\n\n"),
        (
            "p(X,g) :- findall(x, q(X,g), [_,_]). q(X,Y) :- d(X,Y). q(X,Y) :- d(X,Z), q(Z,Y).",
            "% On a cycle in q/2, it may end only under `mrdm predict`.",
        ),
    ],
)
def test_plain_prolog_ends_on_a_recursion_and_keeps_its_repeats(tmp_path, rules, line):
    facts = "e(a,b). e(b,a). e(b,g). e(c,d). e(d,c). goal(g). d(a,b). d(b,g). d(b,g). d(c,g)."
    (tmp_path / "bk.pl").write_text(f"{facts} {rules}\n")
    (tmp_path / "exs.pl").write_text("pos(f(a)). pos(f(b)). neg(f(c)). neg(f(d)).")
    (tmp_path / "bias.pl").write_text("head_pred(f,1). body_pred(p,2). body_pred(goal,1).")
    database = mrdm.load(tmp_path)
    theory = mrdm.learn(database, exact=True)
    theory.save(tmp_path / "theory.pl")
    assert line in theory.text
    goal = "call_with_time_limit(20, include(f,[a,b,c,d],L)), print(L)"
    assert prolog(goal, tmp_path / "bk.pl", tmp_path / "theory.pl") == "[a,b]"
    assert mrdm.predict(database, theory).accuracy == 1


def test_a_theory_of_models_says_what_plain_prolog_needs(examples, tmp_path):
    theory = mrdm.learn(mrdm.load(examples / "warmr"), exact=True)
    assert "needs the data and the background in ACE's key format" in prose(theory.text)
    keyed = "kind(f,r,kitchen). room(M,R) :- kind(M,R,_). bright(f,r).\n"
    (tmp_path / "all.pl").write_text(theory.text + keyed)
    assert prolog("class(f,C), class(g,D), print(C-D)", tmp_path / "all.pl") == "let-empty"


def test_no_time_still_gives_a_theory(cli, tmp_path):
    done = cli("learn", write_task(tmp_path / "task", 1), "--time-limit", 1e-6)
    assert "f(A) :-" in done.stdout
    assert "not proved the best: the search ran out of time" in prose(done.stdout)


def test_a_task_cannot_use_its_head(cli, tmp_path):
    task = write_task(tmp_path / "task", 1, bias=BIAS + "body_pred(f,1). enable_pi.")
    stated = (task / "exs.pl").read_text().split("\n")
    with (task / "bk.pl").open("a") as file:
        file.writelines(f"{line[4:-2]}.\n" for line in stated if line.startswith("pos"))
    done = cli("learn", task, "--time-limit", "inf")
    assert "allows recursion and invented predicates, which mrdm does not learn" in done.stderr
    assert "cost 6." in done.stdout


def write_table(path, seed, rows=90, known=True):
    rng = random.Random(seed)
    lines = ["id,colour,weight,kind"]
    for number in range(rows):
        colour, weight = rng.choice(["red", "it's blue", "green"]), rng.choice([1.5, 2, 8, 9, 30])
        kind = "=odd" if colour == "it's blue" else "heavy one" if weight > 5 else "plain"
        lines.append(f"r{seed}x{number},{colour},{weight},{kind if known or number else ''}")
    path.parent.mkdir()
    path.write_text("\n".join(lines) + "\n")
    return path


def test_several_classes_of_a_table(cli, tmp_path):
    train = write_table(tmp_path / "a/things.csv", 1)
    test = write_table(tmp_path / "b/things.csv", 2, known=False)
    theory, table = tmp_path / "theory.pl", tmp_path / "out.csv"
    done = cli("learn", train, "--key", "things", "--class", "kind", "-o", theory)
    assert "with 0 errors" in done.stdout
    assert "proved" not in done.stdout
    assert "100.0%, on 89 keys" in cli("predict", test, "--theory", theory, "-o", table).stdout
    rows = read(table)
    assert [row["class"] for row in rows].count("") == 1
    assert {row["predicted"] for row in rows} == {"'=odd'", "heavy one", "plain"}

    lines = test.read_text().splitlines()
    test.write_text("".join(line.rpartition(",")[0] + "\n" for line in lines))
    assert cli("predict", test, "--theory", theory, "-o", table).exit_code == 0
    unknown = {row["things"]: row["predicted"] for row in read(table) if "class" not in row}
    assert unknown == {row["things"]: row["predicted"] for row in rows}

    facts = tmp_path / "facts.pl"
    facts.write_text("things(x). things_colour(x,'it''s blue'). things_weight(x,9).")
    goal = "findall(C, things_kind(x,C), Cs), print(Cs), \\+ things_kind(x,plain)"
    assert prolog(goal, facts, theory) == "['=odd']"


def test_new_data_may_lack_values_but_not_predicates_unnoticed(cli, tmp_path):
    train, theory = write_table(tmp_path / "a/things.csv", 1), tmp_path / "theory.pl"
    cli("learn", train, "--key", "things", "--class", "kind", "--target", "plain", "-o", theory)
    train.write_text("id,colour,weight\nx,,\n")
    assert mrdm.predict(mrdm.load(train), theory).clauses == [theory.read_text().count("% Clause")]

    task = write_task(tmp_path / "task", 1)
    cli("learn", task, "-o", theory)
    (task / "bk.pl").write_text("big(k1_n0). part(k1_n0,x).")
    done = cli("predict", task, "--theory", theory)
    assert "theory.pl calls red/1, which this data does not have" in done.stderr


def test_a_column_that_new_data_lacks_is_empty(examples):
    tables = {path.stem: pd.read_csv(path) for path in (examples / "tables").glob("*.csv")}
    database = mrdm.load(tables=tables, key="loan", class_column="status")
    theory = mrdm.learn(database, max_literals=2, max_vars=1, time_limit=math.inf, jobs=1)
    assert "loan_amount_at_least(A,4100), no_payment_with_purpose(A,insurance)" in theory.text
    del tables["payment"]["purpose"]
    with pytest.warns(match="the data lacks payment.purpose"):
        found = mrdm.predict(mrdm.load(tables=tables), theory)
    assert [one == "late" for one in found.predicted] == (tables["loan"].amount >= 4100).tolist()


def test_a_group_of_classes_is_one(cli, tmp_path):
    data = [write_table(tmp_path / "a/things.csv", 1), "--key", "things", "--class", "kind"]
    cli("learn", *data, "--target", "plain,heavy one", "-o", tmp_path / "theory.pl")
    found = mrdm.predict(mrdm.load(data[0]), tmp_path / "theory.pl")
    assert list(found.confusion) == ["'=odd'", "'heavy one or plain'"]
    assert found.accuracy == 1


def test_either_of_two_classes_may_get_the_clauses():
    facts = {"k": [(n, "no" if n < 5 else "yes") for n in range(20)], "p": list(range(5, 20))}
    database = mrdm.load(text=":- modeh(1, k(+t,#c)). :- modeb(1, p(+t)).", facts=facts)
    theory = mrdm.learn(database)
    assert (theory.cost, theory.default, theory.is_best) == (2, "no", True)
    assert mrdm.learn(database, "no").cost == 5


def test_a_clause_of_a_list_counts_the_keys_that_it_fires_on():
    facts = {"k": [(n, "pos" if n < 15 else "neg") for n in range(40)]}
    facts |= {"p": list(range(10)), "q": list(range(7, 15))}
    modes = ":- modeh(1, k(+t,#c)). :- modeb(1, p(+t)). :- modeb(1, q(+t))."
    database = mrdm.load(text=modes, facts=facts)
    theory = mrdm.learn(database)
    assert "Clause 2 covers pos: 5, neg: 0." in theory.text
    assert mrdm.predict(database, theory).clauses.count(2) == 5


def test_a_theory_by_hand(cli, tmp_path):
    task, theory = write_task(tmp_path / "task", 1), tmp_path / "mine.pl"
    theory.write_text(
        "f(X) :- big(X), \\+ part(_, X).\nf(X) :- part(X, Y), good(Y).\n"
        "good(Y) :- red(Y), big(Y).\n:- initialization(halt).\n"
    )
    done = cli("predict", task, "--theory", theory)
    assert "accuracy 100.0%" in done.stdout
    assert "directives are never run" in done.stderr


def test_a_theory_cannot_read_the_classes():
    database = mrdm.load(text=":- modeh(1, k(+t,#c)). :- modeb(1, p(+t)). k(a,x). k(b,y). p(a).")
    theory = mrdm.Theory("k(A,z) :- p(A).\nk(A,C) :- A == b, k(a,C).")
    assert mrdm.predict(database, theory).predicted == ["z", "z"]


@pytest.mark.parametrize("body", ["wanted(A)", "call(k,A,x)", "G = k(A,x), G"])
def test_nor_can_it_read_them_through_another_goal(body):
    data = ":- modeh(1, k(+t,#c)). k(a,x). k(b,y). wanted(A) :- k(A,x)."
    theory = mrdm.Theory(f"k(A,seen) :- {body}.\nk(_,unseen).")
    assert mrdm.predict(mrdm.load(text=data), theory).predicted == ["unseen", "unseen"]


@pytest.mark.parametrize(
    "body", ["status(X,ok(_))", "setof(Y,part(X,Y),L), maplist(ok,L)", "all_parts_ok(X)"]
)
def test_the_name_of_the_head_means_what_it_does_in_prolog(tmp_path, body):
    background = """part(car,wheel). part(car,seat). part(bike,wheel). part(bike,chain).
        sound(wheel). sound(seat). status(car,ok(2024)). status(bike,no).
        all_parts_ok(X) :- part(X,_), forall(part(X,Y),ok(Y)).\n"""
    theory = mrdm.Theory(f"ok(X) :- sound(X).\nok(X) :- {body}.\n")
    (tmp_path / "all.pl").write_text(background + theory.text)
    assert prolog("include(ok,[car,bike],L), print(L)", tmp_path / "all.pl") == "[car]"
    database = mrdm.load(text=f":- modeh(1, ok(+t)). ok(car). ok(bike). {background}")
    assert mrdm.predict(database, theory).predicted == ["pos", "neg"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("f(X) :- shell('touch marked'), big(X).", "refused"),
        ("f(X) :- bigg(X).", "mine.pl:1: the rule for"),
        ("f(X) :- big(X)\nf(X) :- red(X).", "mine.pl:1:15: a full stop"),
        ("g(X) :- big(X).", "has no clause for f/1"),
        ("", "has no clause for f/1"),
        ("f(X) :- big(X).\n% mrdm-theory {", "cannot read the line"),
    ],
)
def test_a_faulty_theory_gets_a_message(cli, tmp_path, monkeypatch, text, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.pl").write_text(text)
    done = cli("predict", write_task(tmp_path / "task", 1), "--theory", "mine.pl", "-o", "out.csv")
    assert done.exit_code == 2
    assert message in done.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["mine.pl", "task"]


def test_folds_test_each_key_once_on_a_theory_that_has_not_seen_it(tmp_path):
    database = mrdm.load(write_task(tmp_path / "task", 1))
    runs = [
        mrdm.cross_validate(database, folds=3, seed=seed, time_limit=math.inf) for seed in (0, 0, 1)
    ]
    first, again, other = ([one.keys for one in run.predictions] for run in runs)
    assert first == again != other
    assert len({key for keys in first for key in keys}) == sum(map(len, first)) == 60
    positives = [one.classes.count("pos") for one in runs[0].predictions]
    assert max(positives) - min(positives) <= 1
    assert (runs[0].accuracy, runs[0].size) == ((1, 0), (6, 0))

    names = {"k": [(n, "pos" if n % 2 else "neg") for n in range(12)]}
    names["name"] = [(n, n) for n in range(12)]
    database = mrdm.load(text=":- modeh(1, k(+t,#c)). :- modeb(1, name(+t,#n)).", facts=names)
    found = mrdm.cross_validate(database, folds=2, exact=True)
    assert [theory.errors for theory in found.theories] == [0, 0]
    assert found.accuracy.mean == found.balanced_accuracy.mean == 0.5


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--folds", 1], "--folds is from 2"),
        (["--seed", 1], "add --folds"),
        (["--target", "neg"], "its target is pos"),
        (["-o", "task/bk.pl"], "one of the inputs"),
    ],
)
def test_bad_options(cli, tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    done = cli("learn", write_task(tmp_path / "task", 1), *options)
    assert done.exit_code == 2
    assert message in done.stderr

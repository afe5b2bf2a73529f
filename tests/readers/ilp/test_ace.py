import random

import pytest

from mrdm import MrdmError, MrdmWarning, load
from tests.readers.tasks import copy_of, keys, mined, modes, write

KEYS = "pic(1, yes). pic(2, no). in(1, a, b). in(2, a, a). size(1, a, 3). size(2, a, 7).\n"
TYPES = "predict(pic(+id, -class)). type(in(id, obj, obj)). type(size(id, obj, real)).\n"


def models(*contents):
    return "".join(
        f"begin(model({number})).\n{text}\nend(model({number})).\n"
        for number, text in enumerate(contents, 1)
    )


@pytest.mark.parametrize("name", ["", "flats", "flats.kb", "flats.s"])
def test_any_name_of_a_task_finds_its_three_files(examples, name):
    database = load(examples / "warmr" / name)
    assert list(keys(database).values()) == ["let"] * 3 + ["empty"] * 3
    query = "model(M), room(M,R), kind(M,R,kitchen), bright(M,R)"
    assert database.covered(query) == [("f1",), ("f2",), ("f3",)]


def test_the_command_line_wins_over_minfreq(examples):
    assert min(map(sum, mined(examples / "warmr").values())) == 2
    assert min(map(sum, mined(examples / "warmr", min_count=1).values())) == 1


def test_a_knowledge_base_with_other_modes_leaves_its_settings_out(tmp_path):
    own = ":- modeh(1, pic(+p, #c)). :- modeb(1, size(+p, _, #n))."
    write(tmp_path, {"t.kb": KEYS, "t.s": TYPES + "rmode(in(+I, -A, -B)).", "own.pl": own})
    assert modes(load(tmp_path / "t.kb", tmp_path / "own.pl")) == ["size(+p,_,#n)"]


@pytest.mark.parametrize(
    ("setting", "expected"),
    [
        ("rmode(5: in(+I, +A, +-B)).", "in(+id,+obj,-obj)"),
        ("rmode(in(+I, \\A, _)).", "in(+id,-obj,_)"),
        (":- warmode(in(+, a, #)).", "in(+id,a,#obj)"),
        ("warmode(near(+id, -place)).", "near(+id,-place)"),
        ("rmode(size(+I, -A, #[3, 7])).", "size(+id,-obj,3) size(+id,-obj,7)"),
        ("rmode(2: (in(+I, A, _), size(I, A, -S))).", "in(+id,-obj,_) size(+id,+obj,-real)"),
        ("rmode(#(5*5*C: size(_, _, C), size(+I, +A, C))).", "size(+id,+obj,#real)"),
        ("type(real < real). rmode(+X < #[5]).", "<(+real,5)"),
        ("type(X = X). rmode(+X = #).", "=(+id,#id) =(+obj,#obj) =(+real,#real)"),
    ],
)
def test_rmodes(tmp_path, setting, expected):
    assert modes(load(write(tmp_path, {"t.kb": KEYS, "t.s": TYPES + setting}))) == expected.split()


@pytest.mark.parametrize("setting", ["rmode(not(in(+I, +A, _))).", "rmode(in(+I, (+A, -B), _))."])
def test_rmodes_that_no_mode_can_express(tmp_path, setting):
    write(tmp_path, {"t.kb": KEYS, "t.s": f"{TYPES}{setting} rmode(in(+I, -A, -B))."})
    with pytest.warns(MrdmWarning, match=r"t\.s:2: skipped this mode"):
        assert modes(load(tmp_path)) == ["in(+id,-obj,-obj)"]


@pytest.mark.parametrize(
    ("setting", "key", "classes"),
    [
        ("predict(pic(+I, -C)).", "pic(X)", ("no", "yes")),
        ("predict(pic(+, -)). tilde_mode(regression).", "pic(X)", ()),
        ("warmode_key(pic(-id, _)).", "pic(X)", ()),
    ],
)
def test_keys_without_types(tmp_path, setting, key, classes):
    database = load(write(tmp_path, {"t.kb": KEYS, "t.s": f"{setting} rmode(in(+I, -A, +-B))."}))
    assert database.covered(f"{key}, in(X, Y, Y)") == [(2,)]
    assert database.relations(3).classes == classes


@pytest.mark.parametrize(
    ("first", "second", "setting", "background", "expected"),
    [
        ("pos.", "neg.", "", "", "pos neg"),
        ("is(a).", "is(b).", "classes([is(a), is(b)]).", "", "is(a) is(b)"),
        ("is(a).", "is(b).", "predict(is(-class)).", "", "a b"),
        ("p(b).", "", "", "pos :- p(b). neg :- \\+ pos.", "pos neg"),
        ("good :- p(a).", "", "classes([good]).", "", "good none"),
    ],
)
def test_classes_of_models(tmp_path, first, second, setting, background, expected):
    files = {"t.kb": models(f"p(a). {first}", f"p(a). {second}"), "t.bg": background}
    write(tmp_path, {**files, "t.s": f"{setting} rmode(p(#))."})
    assert list(keys(load(tmp_path)).values()) == expected.split()


def test_a_model_without_a_class_is_counted(tmp_path):
    write(tmp_path, {"t.kb": models("pos. p(a).", "p(a)."), "t.s": "rmode(p(#))."})
    with pytest.warns(MrdmWarning, match="the model 2 states no class"):
        assert keys(load(tmp_path)) == {"1": "pos", "2": "none"}


def test_background_sees_one_model_at_a_time(tmp_path):
    background = """metal(tin). part(hull).
        sound(X) :- part(X), \\+ worn(X).
        worn_parts(N) :- findall(X, worn(X), All), maplist(part, All), length(All, N).
        chain(X, Y) :- next(X, Y).  chain(X, Z) :- chain(X, Y), next(Y, Z)."""
    names = "part(-p) sound(+p) metal(+p) worn_parts(#) chain(+p,-p)"
    write(
        tmp_path,
        {
            "t.kb": models("part(tin). worn(tin). next(tin,a).", "part(tin). next(a,b)."),
            "t.bg": background,
            "t.s": " ".join(f"warmode({name})." for name in names.split()),
        },
    )
    database = load(tmp_path)
    assert database.covered("model(M), part(M,P), metal(P), sound(M,P)") == [(2,)]
    assert database.covered("model(M), worn_parts(M,1)") == [(1,)]
    assert database.answers("model(M), part(M,P), chain(M,P,Q)") == [{"M": 1, "P": "tin", "Q": "a"}]
    assert len(database.answers("model(M), part(M,P)")) == 4


def test_a_clash_of_arities_is_refused(tmp_path):
    write(tmp_path, {"t.kb": "p(1, b).\n" + models("p(a)."), "t.s": "rmode(p(#))."})
    with pytest.raises(MrdmError, match="p/2 stands outside the models"):
        load(tmp_path)


@pytest.mark.parametrize("seed", range(5))
def test_both_formats_give_the_same_queries(tmp_path, seed):
    rng = random.Random(seed)
    facts = [
        [("p", rng.choice("abc")) for _ in range(2)]
        + [("r", f"{rng.choice('abc')},{rng.choice('abc')}") for _ in range(rng.randrange(4))]
        for _ in range(8)
    ]
    labels = [rng.choice(["pos", "neg"]) for _ in facts]
    plain = [" ".join(f"{name}({args})." for name, args in own) for own in facts]
    keyed = [f"{name}({n},{args})." for n, own in enumerate(facts, 1) for name, args in own]
    keyed += [f"model({n},{label})." for n, label in enumerate(labels, 1)]
    files = {
        "m.kb": models(*map("{}. {}".format, labels, plain, strict=False)),
        "m.s": "warmode(p(-o)). warmode(r(+o,-o)).",
        "k.kb": "\n".join(keyed),
        "k.s": "predict(model(+model_id,-c)). warmode(p(+model_id,-o)). "
        "warmode(r(+model_id,+o,-o)).",
    }
    write(tmp_path, files)
    assert mined(tmp_path / "m") == mined(tmp_path / "k")
    assert len(mined(tmp_path / "m")) > 5


def test_a_misspelt_setting_is_a_warning(examples, tmp_path):
    copy_of(examples / "warmr", tmp_path, "flats.s", "minfreq", "min_freq")
    with pytest.warns(MrdmWarning, match=r"flats\.s:4: .*did you mean minfreq"):
        load(tmp_path)


def test_models_without_modes_keep_their_class_out_of_the_language(tmp_path):
    knowledge = models("pos. p(a).", "neg. p(b).", "neg. p(b).")
    database = load(write(tmp_path, {"t.kb": knowledge, "t.bg": "good :- pos."}))
    assert {mode.name for mode in database.bias.modes} == {"p"}
    assert keys(database) == {"1": "pos", "2": "neg", "3": "neg"}


def test_models_with_modes_in_our_own_syntax(tmp_path):
    own = ":- modeh(1, model(+m)). :- modeb(1, p(+m, #kind))."
    write(tmp_path, {"t.kb": models("pos. p(a).", "neg. p(b)."), "own.pl": own})
    assert load(tmp_path / "t.kb", tmp_path / "own.pl").covered("model(M), p(M,b)") == [(2,)]

import pytest

from mrdm import MrdmError, MrdmWarning, load
from tests.readers.tasks import copy_of, keys, modes, write

MODES = ":- modeh(1, active(+drug)).\n:- modeb(1, big(+drug)).\nbig(d1).\n"
FLATS = {"f1": "pos", "f2": "pos", "f3": "pos", "f4": "neg", "f5": "neg", "f6": "neg"}


@pytest.mark.parametrize("name", ["", "flats", "flats.b", "flats.f"])
def test_any_name_of_a_task_finds_its_three_files(examples, name):
    database = load(examples / "aleph" / name)
    assert keys(database) == FLATS
    assert database.count("let(F), has_room(F,R), kind(R,kitchen), bright(R)") == 3


def test_a_folder_gives_its_task_and_nothing_else(examples, tmp_path):
    others = {"aleph.pl": "not ( Prolog", "test.f": "let(f9).", "features.csv": "a,b\n1,2\n"}
    write(copy_of(examples / "aleph", tmp_path), others)
    assert keys(load(tmp_path)) == FLATS
    write(tmp_path, {"other.b": ""})
    with pytest.raises(MrdmError, match=r"several tasks; name one of flats\.b, other\.b"):
        load(tmp_path)


def test_named_examples_replace_their_own_side(examples, tmp_path, cli):
    write(tmp_path, {"test.f": "let(f1)."})
    expected = {"f1": "pos", "f4": "neg", "f5": "neg", "f6": "neg"}
    assert keys(load(examples / "aleph", pos=[tmp_path / "test.f"])) == expected
    assert keys(load(examples / "aleph", tmp_path / "test.f")) == expected
    assert "(3 neg, 1 pos)" in cli("mine", examples / "aleph", "--pos", tmp_path).stderr


def test_a_folder_of_folds_with_denials(tmp_path):
    folds = {"x/1.pl": "active(d1). :- active(d2).", "x/2.pl": ":- dynamic a/1.\n?- active(d3)."}
    write(tmp_path, {"modes.pl": MODES, **folds})
    assert keys(load(tmp_path, pos=[tmp_path / "x"])) == {"d1": "pos", "d2": "neg", "d3": "neg"}


def test_examples_in_the_data_folder_are_not_background(tmp_path):
    write(tmp_path, {"modes.pl": MODES, "yes.pl": "active(d1).", "no.pl": "active(d2)."})
    database = load(tmp_path, pos=[tmp_path / "yes.pl"], neg=[tmp_path / "no.pl"])
    assert keys(database) == {"d1": "pos", "d2": "neg"}
    assert len(database.program.facts) == 1


@pytest.mark.parametrize(
    "text",
    [
        "active(d1).\n:- active(d2).\n:- modeb(1, active(+drug)).",
        ":- begin_in_pos. active(d1). :- end_in_pos. :- begin_in_neg. active(d2). :- end_in_neg.",
    ],
)
def test_examples_in_one_file_with_the_background(tmp_path, text):
    database = load(write(tmp_path, {"all.pl": f"{text}\n{MODES}"}))
    assert keys(database) == {"d1": "pos", "d2": "neg"}
    assert modes(database) == ["big(+drug)"]
    assert database.count("active(D), big(D)") == 1


def test_an_example_on_both_sides_gets_its_own_class(tmp_path):
    files = {"t.b": MODES, "t.f": "active(d1). active(d2). active(d1).", "t.n": "active(d2)."}
    with pytest.warns(MrdmWarning, match=r"active\(d2\) is a positive and a negative example;"):
        assert keys(load(write(tmp_path, files))) == {"d1": "pos", "d2": "both"}


def test_a_constant_in_the_head_is_the_class(tmp_path):
    files = {
        "t.b": ":- modeh(1, is_a(#kind, +pet)). :- modeb(1, barks(+pet)). barks(rex).",
        "t.f": "is_a(dog, rex). is_a(cat, tom).",
        "t.n": "is_a(cat, rex).",
    }
    assert keys(load(write(tmp_path, files))) == {"rex": "dog", "tom": "cat"}


@pytest.mark.parametrize(
    "heads",
    [":- modeh(1, other(+drug)). :- modeh(1, active(+drug)).", ":- mode(1, active(+drug))."],
)
def test_the_examples_choose_the_head(tmp_path, heads):
    files = {"t.b": f"{heads} :- mode(1, big(+drug)). big(d1).", "t.f": "active(d1)."}
    database = load(write(tmp_path, files))
    assert (str(database.bias.key), modes(database)) == ("active(+drug)", ["big(+drug)"])


def test_determinations_restrict_the_modes(examples, tmp_path):
    copy_of(examples / "aleph", tmp_path, "flats.b", "let/1, bright/1", "other/1, bright/1")
    assert modes(load(tmp_path)) == ["has_room(+flat,-room)", "kind(+room,#kind)"]


def test_settings_are_listed_once(examples, cli):
    assert cli("mine", examples / "aleph").stderr.count("do not apply: noise\n") == 1


@pytest.mark.parametrize(
    ("added", "warning"),
    [
        (":- consult('gone.pl').", r"t\.b:4: there is no file .*gone\.pl to include"),
        (":- modeb(1, first(+list, [-item|-list])).", r"t\.b:4: skipped this mode"),
        (":- determination(inactive/1, big/1).", r"t\.b:4: skipped the determinations"),
    ],
)
def test_what_cannot_be_used_is_skipped_aloud(tmp_path, added, warning):
    write(tmp_path, {"t.b": MODES + added, "t.f": "active(d1)."})
    with pytest.warns(MrdmWarning, match=warning):
        assert modes(load(tmp_path)) == ["big(+drug)"]


def test_empty_or_missing_example_files_are_named(tmp_path):
    write(tmp_path, {"t.b": MODES, "t.f": "% none"})
    with pytest.raises(MrdmError, match="no examples"):
        load(tmp_path)
    with pytest.raises(MrdmError, match=r"no file or folder .*gone\.f"):
        load(tmp_path, pos=[tmp_path / "gone.f"])


def test_examples_without_modes(tmp_path):
    write(tmp_path, {"t.b": "big(d1). big(d3).", "t.f": "active(d1).", "t.n": "active(d2)."})
    assert load(tmp_path).covered("active(D), big(D)") == [("d1",)]

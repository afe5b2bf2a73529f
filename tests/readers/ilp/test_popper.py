import pytest

from mrdm import MrdmError, MrdmWarning, load
from tests.readers.tasks import copy_of, keys, modes, write

ROOMS = ["has_room(+flat,-room)", "kitchen(-room)", "bedroom(-room)", "bright(-room)"]


@pytest.mark.parametrize("name", ["", "bias.pl"])
def test_a_task(examples, name):
    database = load(examples / "popper" / name)
    assert (str(database.bias.key), modes(database)) == ("let(+flat)", ROOMS)
    assert list(keys(database).values()) == ["pos"] * 3 + ["neg"] * 3
    assert database.count("let(F), has_room(F,R), kitchen(R), bright(R)") == 3


def test_other_files_in_the_folder_are_left_out(examples, tmp_path):
    write(copy_of(examples / "popper", tmp_path), {"test.pl": "neg(let(f1)). not ( Prolog"})
    assert len(load(tmp_path).files) == 3


def test_named_examples_replace_the_tasks_own(examples, tmp_path):
    write(tmp_path, {"test.pl": "pos(let(f6)). neg(let('a,b'))."})
    database = load(examples / "popper", pos=[tmp_path / "test.pl"])
    assert keys(database) == {"f6": "pos", "'a,b'": "neg"}


def test_asp_is_skipped_with_one_note(examples, tmp_path, cli):
    asp = """%* body_pred(hidden,1).
        *% size(1..3). {pick(X)} :- size(X). #show pick/1.
        #script (python)
        print("it's. here")
        #end.
        :~ pick(X), X != "a. b". """
    copy_of(examples / "popper", tmp_path, "bias.pl", "max_body(4).", asp)
    assert modes(load(tmp_path)) == ROOMS
    assert cli("mine", tmp_path).stderr.count("skipped 2 ASP constraints") == 1


def test_rules_that_copy_declarations(examples, tmp_path):
    rules = "constant(top,floor). body_pred(P,1):- constant(P,_). type(P,(T,)):- constant(P,T)."
    copy_of(examples / "popper", tmp_path, "bias.pl", "max_body(4).", rules)
    assert modes(load(tmp_path)) == [*ROOMS, "top(-floor)"]


def test_other_rules_for_declarations_are_skipped_aloud(examples, tmp_path):
    rule = "body_pred(P,A) :- a(P), A = #count{X : b(X)}."
    copy_of(examples / "popper", tmp_path, "bias.pl", "max_body(4).", rule)
    with pytest.warns(MrdmWarning, match=r"bias\.pl:3: skipped this rule"):
        assert modes(load(tmp_path)) == ROOMS


@pytest.mark.parametrize("dropped", ["type(", "type(kitchen", "type(let"])
def test_missing_types_are_inferred(examples, tmp_path, dropped):
    bias = copy_of(examples / "popper", tmp_path) / "bias.pl"
    bias.write_text(bias.read_text().replace(dropped, f"% {dropped}"))
    assert load(tmp_path).count("let(F), has_room(F,R), kitchen(R), bright(R)") == 3
    assert "?" not in " ".join(modes(load(tmp_path)))


def test_a_long_line_of_unclosed_quotes_is_refused(examples, tmp_path):
    copy_of(examples / "popper", tmp_path, "bias.pl", "max_body(4).", '"\\' * 100_000 + "x")
    with pytest.raises(MrdmError, match=r"bias\.pl:3:1: this quote is never closed"):
        load(tmp_path)

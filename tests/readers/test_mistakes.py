"""Typing mistakes get their file, line, cause and fix, and ordinary variations change nothing."""

import re

import pytest

from tests.readers.tasks import copy_of, mined

FOLDERS = {"flats.b": "aleph", "flats.f": "aleph", "flats.n": "aleph"}
FOLDERS |= dict.fromkeys(("bias.pl", "bk.pl", "exs.pl"), "popper")
FOLDERS |= dict.fromkeys(("flats.kb", "flats.bg", "flats.s"), "warmr")

ERRORS = [
    ("flats.b", "kind(r11, kitchen)", "kind(r11, Kitchen)", 17, "write 'Kitchen' or kitchen"),
    ("flats.b", "(f6, r61).", "(f6, r61)\n:- modeb(1, p(+flat)).", 25, "full stop"),
    ("flats.b", "has_room(f1, r11)", "Has_room(f1, r11)", 17, "write has_room"),
    ("flats.b", "has_room(f1, r11)", "has-room(f1, r11)", 17, "write has_room"),
    ("flats.b", "has_room(+flat", "has-room(+flat", 7, "write has_room"),
    ("flats.b", "has_room/2", "has-room/2", 11, "without hyphens"),
    ("flats.b", "bright(+room)).", "bright(+room))", 9, "full stop"),
    ("flats.b", "N >= 2.", "N >= 2", 15, "full stop"),
    ("flats.f", "let(f2).", "let(F2).", 2, "write f2 or 'F2'"),
    ("flats.f", "let(f2).", "let(f2)", 2, "full stop"),
    ("flats.n", "let(f5).", "lett(f5).", 2, "example of lett/1, but the key is let/1"),
    ("flats.n", "let(f5).", "let(f5, 1).", 2, "example of let/2, but the key is let/1"),
    ("exs.pl", "let(f2)", "let(F2)", 2, "write f2 or 'F2'"),
    ("exs.pl", "let(f5)", "lte(f5)", 5, "example of lte/1, but the key is let/1"),
    ("exs.pl", "neg(let(f5))", "negg(let(f5))", 5, "example of negg/1"),
    ("bk.pl", "bedroom(r12)", "bedroom(R12)", 2, "write 'R12' or r12"),
    ("bias.pl", "body_pred(kitchen,1)", "body_pred(Kitchen,1)", 7, "write kitchen"),
    ("bias.pl", "body_pred(has_room,2)", "body_pred(has-room,2)", 6, "write has_room"),
    ("bias.pl", "body_pred(kitchen,1).", "body_pred(kitchen,1)", 7, "full stop"),
    ("bias.pl", "(in,out)).", "(in,out))", 17, "full stop"),
    ("bias.pl", "body_pred(kitchen,1)", "body_pred(kitchen,2)", 13, "line 7 declares kitchen/2"),
    ("bias.pl", "body_pred(kitchen,1)", "body_pred(kitchen)", 7, "as in body_pred(has_car,2)"),
    ("bias.pl", "(in,out)", "(in,output)", 17, "in or out"),
    ("flats.kb", "kind(r1, kitchen)", "kind(r1, Kitchen)", 3, "write 'Kitchen' or kitchen"),
    ("flats.kb", "model(f2)", "model(F2)", 7, "write f2 or 'F2'"),
    ("flats.kb", "let.", "let", 2, "full stop"),
    ("flats.kb", "end(model(f1)).", "", 1, "put end(model(f1))."),
    ("flats.kb", "begin(model(f1)).", "", 5, "no begin(model(f1))."),
    ("flats.kb", "\nbegin", "begin(model(f1)). end(model(f1)).\nbegin", 6, "its own id"),
    ("flats.s", "minfreq(0.3)", "minfreq(30)", 4, "at most 1"),
    ("flats.s", "minfreq(0.3)", "minfreq(0,3)", 4, "as in minfreq(0.2)"),
    ("flats.s", "rmode(bright", "rmode(is-bright", 14, "write is_bright"),
    ("flats.s", "[let, empty]", "[Let, empty]", 3, "write let"),
]
WARNINGS = [
    ("flats.b", "modeb(1, bright", "modeb(1, brihgt", 9, "is for bright/1; make the two agree"),
    ("flats.b", "bright(+room)", "bright(+room, #n)", 9, "is for bright/1; make the two agree"),
    ("flats.b", "modeb(1, bright", "mdoeb(1, bright", 9, "did you mean modeb?"),
    (
        "flats.b",
        ":- determination(let/1, bright",
        "determination(let/1, brigt",
        9,
        "is for brigt/1",
    ),
    ("bias.pl", "body_pred(bright", "body_pred(brigt", 9, "did you mean bright/1?"),
    ("bias.pl", "body_pred(bright", "bodypred(bright", 9, "did you mean body_pred?"),
    ("flats.s", "rmode(bright", "rmode(brigt", 14, "did you mean bright/2?"),
    ("flats.s", "rmode(bright(+R", "rmode(bright(+R, #", 14, "did you mean bright/2?"),
    ("flats.s", "classes([let, empty])", "classes([lett, empty])", 3, "did you mean let?"),
]


@pytest.mark.parametrize(("name", "old", "new", "line", "advice"), ERRORS + WARNINGS)
def test_mistakes(examples, tmp_path, cli, name, old, new, line, advice):
    run = cli("mine", copy_of(examples / FOLDERS[name], tmp_path, name, old, new))
    assert run.exit_code == (2 if (name, old, new, line, advice) in ERRORS else 0)
    assert re.search(rf"{name}(:{line}:|: .*line {line}\)).*{re.escape(advice)}", run.stderr)


@pytest.mark.parametrize("folder", ["aleph", "popper", "warmr"])
def test_line_ends_marks_accents_and_spacing(examples, tmp_path, folder):
    for path in (examples / folder).iterdir():
        text = "% Données\n\n" + path.read_text().replace(",", " ,\t").replace("f1", "é1")
        (tmp_path / path.name).write_text(text.rstrip(), "utf-8-sig", newline="\r\n")
    assert mined(tmp_path) == mined(examples / folder)

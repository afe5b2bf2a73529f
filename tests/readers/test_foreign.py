from pathlib import Path

import pytest

import mrdm


@pytest.mark.parametrize(
    ("name", "content", "format"),
    [
        ("t.accdb", b"", "Access"),
        ("t.pl.gz", b"\x1f\x8b\x08", "compressed"),
        ("dump.txt", b"-- dump\nCREATE TABLE t(a);\n", "SQL dump"),
        ("e.db", b"Likes(Al, Bo)\n!Likes(Bo, Al)\n", "Alchemy"),
        ("e.db", b"likes(Al, Bo)\n", "Alchemy"),
        ("p.pl", b"coin(c).\n0.5::heads(C) :- coin(C).\n", "ProbLog"),
        ("p.pl", b":- use_module(library(pita)).\n:- pita.\nheads(c):0.5.\n", "cplint"),
        ("p.pl", b"person(a).\nsmokes(a):0.5.\n", "cplint"),
        ("p.pl", b"modeb(*,shape(+obj,-#form)).\n", "cplint"),
        ("r.dl", b".decl Edge(a:symbol, b:symbol)\n.input Edge\n", "Soufflé program"),
        ("kg.txt", b"@prefix x: <http://x.org/> .\nx:a x:r x:b .\n", "Turtle"),
    ],
)
def test_a_format_is_refused_by_its_name(name, content, format, tmp_path):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(mrdm.MrdmError, match=f"{format}.*mrdm reads Prolog"):
        mrdm.load(tmp_path / name)


def test_a_url_as_a_path_is_refused_without_its_password():
    with pytest.raises(mrdm.MrdmError, match="postgresql:// is a URL") as caught:
        mrdm.load(Path("postgresql://me:secret@localhost/shop"))
    assert "secret" not in str(caught.value)


@pytest.mark.parametrize("name", ["d.txt", "d.dat", "d.facts", "d"])
def test_prolog_stays_prolog_under_any_name(name, tmp_path):
    (tmp_path / name).write_text("p(a,\tb,\tc).\np(b,\tb,\tc).\n/*\n0.3::p(d).\n*/\n")
    assert mrdm.load(tmp_path / name).summary == "2 facts"


def test_read_as_goes_before_the_name(tmp_path):
    (tmp_path / "d.sql").write_text("p(a).")
    assert mrdm.load(tmp_path / "d.sql", read_as="prolog").summary == "1 fact"
    with pytest.raises(mrdm.MrdmError, match="one of prolog"):
        mrdm.load(tmp_path / "d.sql", read_as="sql")


@pytest.mark.parametrize("clause", ["rain:0.25.", "h(C):1/2; t(C):1/2 :- c(C).", "h(C):1 :- c(C)."])
def test_a_probability_is_not_taken_for_a_fact(clause):
    with pytest.raises(mrdm.MrdmError, match="as in a cplint program"):
        mrdm.load(text=f"c(a). other:p(1). {clause}")

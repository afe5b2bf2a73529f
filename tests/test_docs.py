"""Runs what the README and the docs show, page by page, in a folder with the examples."""

import doctest
import re
import shlex
import shutil
from operator import attrgetter
from pathlib import Path

import click
import pytest

import mrdm
from mrdm.cli import main

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(console|pycon)\n(.*?)^```", re.MULTILINE | re.DOTALL)

pytestmark = pytest.mark.filterwarnings("ignore::mrdm.MrdmWarning")


def run_console(block, cli):
    for step in re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
        line, _, shown = step.partition("\n")
        program, *words = shlex.split(line, comments=True)
        if program == "cat":
            printed = Path(*words).read_text()
        else:
            assert program == "mrdm"
            words, target = (words[:-2], words[-1]) if ">" in words else (words, None)
            done = cli(*(match for word in words for match in expand(word)))
            assert done.exit_code == 3 * ("--request" in words and words[0] == "merge"), done.stderr
            printed = done.stdout
            if target:
                Path(target).write_text(printed)
                printed = ""
        assert doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS), (
            f"{line}\n{printed}"
        )


def expand(word):
    return sorted(Path().glob(word)) if "*" in word and "(" not in word else [word]


@pytest.mark.parametrize(
    "page", [p for p in PAGES if BLOCK.search(p.read_text())], ids=attrgetter("name")
)
def test_the_page_runs(page, cli, examples, tmp_path, monkeypatch):
    shutil.copytree(examples, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    names = {}
    for kind, block in BLOCK.findall(page.read_text()):
        if kind == "console":
            run_console(block, cli)
            continue
        test = doctest.DocTestParser().get_doctest(block, names, page.name, str(page), 0)
        flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        assert not doctest.DocTestRunner(optionflags=flags).run(test, clear_globs=False).failed
        names = test.globs


@pytest.mark.parametrize("page", PAGES, ids=attrgetter("name"))
def test_links_lead_somewhere(page):
    prose = BLOCK.sub("", page.read_text())
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]


def test_the_references_are_complete():
    commands, api = ((ROOT / "docs" / name).read_text() for name in ("commands.md", "api.md"))
    context = click.Context(main)
    for name in main.list_commands(context):
        assert f"`{name}" in commands
        for option in main.get_command(context, name).params:
            assert not option.opts[-1].startswith("--") or f"`{option.opts[-1]}`" in commands
    assert [name for name in mrdm.__all__ if f"`{name}" not in api] == []

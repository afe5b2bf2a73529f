"""BoostSRL's syntax. Facts may have capitals anywhere, and the case of a predicate is ignored."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from mrdm.errors import Place, SourceError
from mrdm.logic.constants import PLAIN, atom, number
from mrdm.logic.literals import Predicate
from mrdm.logic.modes import Mode, Role, Slot
from mrdm.logic.program import Program
from mrdm.logic.relations import Table
from mrdm.readers.datalog import DatalogReader
from mrdm.readers.ilp.settings import UnusedSettings
from mrdm.readers.lines import tidy_text
from mrdm.syntax.scanner import Scanner

type Tables = dict[Predicate, Table]

_QUOTED = r'"[^"\n]*"|\'[^\'\n]*\''
_COMMENT = re.compile(rf"({_QUOTED})|//.*|%.*|/\*[\s\S]*?\*/")
_SETTING = re.compile(r"^[ \t]*(?:(precompute)\d* *:|(\w+) *:(?!-)(.*))", re.MULTILINE)
_MODE = re.compile(r"(\w+)\(((?:\s*[-+#@`*][^,()]++,?)+)\)((?:[\s,]*\w+ *= *@?\w+)*)\s*[.;]?")
# In the body of a rule, a semicolon means `or`.
_SEMICOLON = re.compile(rf"({_QUOTED}|:-(?:{_QUOTED}|[^.]|\.\S)*+)|(?<=\))[ \t]*;")
_BARE_MODE = re.compile(r"^[ \t]*(\w+\((?: *[-+#`][a-zA-Z_]\w*,?)+\)\.)", re.MULTILINE)
_WORD = re.compile(rf"({_QUOTED})|(\??\b[a-zA-Z_]\w*)(\()?")
_OWN_BUILTIN = re.compile(r"\b(all|count(unique)?(bindings|proofs))\(|\bis +length\(", re.I)
_ROLES = {**dict.fromkeys("+`*", Role.INPUT), "-": Role.OUTPUT, "#": Role.CONSTANT}


class Dialect:
    """Reads files, and keeps their modes and rules until `finish`."""

    def __init__(self, program: Program) -> None:
        self.modes: list[Mode] = []
        self._program = program
        self._rules: list[tuple[str, Place]] = []
        self._has_lower_variables = self._has_marked_variables = False
        self._settings = UnusedSettings(program)

    def read(self, files: Iterable[Path]) -> Tables:
        """The facts of these files, and of those that they import."""
        blocks: dict[Predicate, list[Table]] = defaultdict(list)
        waiting = list(files)
        for path in waiting:
            if self._program.log.add_file(path):
                text = self._without_settings(tidy_text(path, self._program), path, waiting)
                for predicate, table in self._facts(text, str(path)):
                    blocks[predicate].append(table)
        return {predicate: np.concatenate(own) for predicate, own in blocks.items()}

    def finish(self) -> None:
        """Add the rules, but for those that only BoostSRL can run."""
        rules = [(_WORD.sub(self._prolog_word, text), place) for text, place in self._rules]
        skipped = {text.partition("(")[0] for text, _ in rules if _OWN_BUILTIN.search(text)}
        for _ in rules:
            callers = (text for text, _ in rules if skipped & {*re.findall(r"(\w+)\(", text)})
            if not (more := {text.partition("(")[0] for text in callers} - skipped):
                break
            skipped |= more
        if skipped:
            self._program.log.warn_once(
                f"skipped the rules that use BoostSRL's own built-ins: {', '.join(sorted(skipped))}"
            )
        self.modes = [mode for mode in self.modes if mode.name not in skipped]
        for text, place in rules:
            if text.partition("(")[0] not in skipped:
                DatalogReader(self._program).read_text("\n" * (place.line - 1) + text, place.file)
        self._settings.report()

    def _without_settings(self, text: str, path: Path, imports: list[Path]) -> str:
        def obey(match: re.Match[str]) -> str:
            name, value = (match[1] or match[2]).lower(), (match[3] or "").strip()
            place = Place(str(path), text.count("\n", 0, match.start()) + 1)
            if name == "mode":
                self._add_modes(value, place)
            elif name == "import":
                imports.append(_imported(path.parent / value.rstrip(".;").strip(' "'), place))
            elif name in ("usestdlogicvariables", "useprologvariables"):
                self._has_lower_variables = value.lower().startswith("true") == ("std" in name)
            elif name == "useleadingquestionmarkvariables":
                self._has_marked_variables = value.lower().startswith("true")
            elif name.startswith("setparam"):
                self._settings.add(value.partition("=")[0].strip(), place)
            elif name != "precompute":
                self._settings.add(match[2], place)
            return ""

        if "%" in text or ("/" in text and ("//" in text or "/*" in text)):  # one letter is quick
            text = _COMMENT.sub(lambda match: match[1] or "\n" * match[0].count("\n"), text)
        if _BARE_MODE.match(text.lstrip()) or ":" in text:
            text = _BARE_MODE.sub(r"mode: \1", text)
            text = _SETTING.sub(obey, text)
        return _SEMICOLON.sub(lambda match: match[1] or ". ", text) if ";" in text else text

    def _add_modes(self, text: str, place: Place) -> None:
        for one in re.split(r"(?<=[.;])\s*mode:\s*", text):
            if not (match := _MODE.fullmatch(one)):
                raise SourceError("a mode is written as in friends(+person, -person).", place)
            slots = [
                Slot(_ROLES[arg[0]], atom(arg[1:].partition("!")[0].strip().lower()))
                if arg[0] in _ROLES
                else Slot(Role.FIXED, _constant(arg[1:]))
                for arg in map(str.strip, match[2].rstrip(",").split(","))
            ]
            for option in re.findall(r"(\w+) *=", match[3]):
                self._settings.add(option, place)
            if match[1].startswith("recursive_"):  # these look the examples up
                self._settings.add(match[1], place)
            else:
                self.modes.append(Mode(atom(match[1].lower()), tuple(slots)))

    def _facts(self, source: str, file: str) -> Iterable[tuple[Predicate, Table]]:
        scanner = Scanner(source)
        cut = scanner.scan()
        for start in cut.others.tolist():
            text, place = scanner.clause_at(start), Place(file, scanner.line_at(start))
            if ":-" not in text:
                raise SourceError("a fact is written as in friends(ann, bo).", place)
            self._rules.append((text, place))
        spelt = {piece: _constant(cut.pieces.text(piece)) for piece in cut.unusual}
        numbers = self._program.facts.number_all(cut.pieces, spelt)
        for piece, table, _ in cut.groups:
            name = atom(cut.pieces.text(piece).strip("'").lower())
            yield Predicate(name, table.shape[1]), numbers[table]

    def _prolog_word(self, match: re.Match[str]) -> str:
        quoted, word, bracket = match.groups()
        if quoted or bracket:
            return _constant(quoted) if quoted else f"{word.lower()}("
        if word in ("is", "mod") or word[0] == "_":
            return str(word)
        if self._has_marked_variables:
            return f"V{word[1:]}" if word[0] == "?" else atom(word)
        if not self._has_lower_variables:
            return str(word)
        return atom(word) if word[0].isupper() else f"{word[0].upper()}{word[1:]}"


def _imported(path: Path, place: Place) -> Path:
    for one in path, Path(f"{path}.txt"):
        if one.is_file():
            return one
    raise SourceError(f"there is no file {path} to import", place)


def _constant(text: str) -> str:
    """Quotes change nothing but that a number in them is a name."""
    if text.isidentifier():
        return atom(text)
    if re.fullmatch(_QUOTED, text):
        return atom(text[1:-1])
    if re.fullmatch(r"-?\d+\.\d+([eE][-+]?\d+)?", text):
        return number(float(text))
    if term := re.fullmatch(r"(\w+)\(([^()]*)\)", text):
        args = (_constant(arg.strip()) for arg in re.findall(rf"\s*(?:{_QUOTED})|[^,]+", term[2]))
        return f"{atom(term[1].lower())}({','.join(args)})"
    return text if PLAIN.fullmatch(text) else atom(text)

"""`split`."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import overload

import numpy as np

from mrdm.api.database import Database
from mrdm.api.loading import load
from mrdm.api.shape import Shape
from mrdm.errors import MrdmError, warn
from mrdm.grounding.thresholds import read_definition
from mrdm.logic.language import MAX_VARS, Bias, Language
from mrdm.logic.modes import Mode, Role, Slot
from mrdm.logic.relations import Relations
from mrdm.partitions.partfile import facts_of, part_text
from mrdm.partitions.splitting import Part, split_relations
from mrdm.runtime.files import PathLike, check_not_input, replacing
from mrdm.runtime.wording import counted


class Split(Sequence[Database]):
    """The parts of a database. Each owns some keys, and has every fact that those can use."""

    def __init__(
        self, whole: Relations, parts: Sequence[Part], language: Language, defaults: Sequence[str]
    ) -> None:
        self._defaults = defaults
        self._whole, self._parts = whole, parts
        self._bias, self.max_vars = language.bias, language.max_vars

    @property
    def keys(self) -> list[int]:
        """The number of keys of each part."""
        return [len(part.relations.keys) for part in self._parts]

    @cached_property
    def facts(self) -> list[int]:
        """The number of facts of each part."""
        return [_fact_count(part) for part in self._parts]

    @cached_property
    def copies(self) -> int:
        """How many more facts the parts hold than one part with all the keys would."""
        return sum(self.facts) - _fact_count(split_relations(self._whole, 1, self.max_vars)[0])

    def save(self, folder: PathLike) -> list[Path]:
        """Write `part-1.pl` and so on. The folder is made if need be."""
        paths = [Path(folder, f"part-{number}.pl") for number in range(1, len(self) + 1)]
        if stale := sorted(set(Path(folder).glob("part-*.pl")) - set(paths)):
            raise MrdmError(
                f"{stale[0]} is from an earlier split, and would be taken for a part of this one; "
                "remove it, or choose another folder"
            )
        for path in paths:
            check_not_input(path, self._whole.files)
        Path(folder).mkdir(parents=True, exist_ok=True)
        with ExitStack() as stack:
            for index, path in enumerate(paths):
                with stack.enter_context(replacing(path)).open("w", encoding="utf-8") as file:
                    file.writelines(self._text(index))
        return paths

    def __len__(self) -> int:
        return len(self._parts)

    @overload
    def __getitem__(self, index: int) -> Database: ...
    @overload
    def __getitem__(self, index: slice) -> list[Database]: ...
    def __getitem__(self, index: int | slice) -> Database | list[Database]:
        if isinstance(index, slice):
            return [self[number] for number in range(len(self))[index]]
        return load(text="".join(self._text(range(len(self))[index])))

    def _text(self, index: int) -> Iterator[str]:
        title = f"Part {index + 1} of {len(self)}"
        yield from part_text(self._parts[index], self._bias, title, self.max_vars)
        if self._defaults:
            yield f"\n:- defaults([{', '.join(self._defaults)}]).\n"


def split(database: Database, parts: int, *, max_vars: int | None = None) -> Split:
    """Cut a database into horizontal partitions of equal work, for queries of up to `max_vars`.

    Rules are evaluated first. Facts on objects that keys share go to each part that reaches them.
    """
    if parts < 1:
        raise MrdmError(f"--parts must be at least 1, not {parts}")
    _, language = Shape(max_vars).prepare(database)
    # One variable more shows whether a part could serve any number.
    deeper = min(language.max_vars + 1, database.max_vars_served or MAX_VARS)
    relations = database.relations(deeper, _with_columns(language.bias))
    cut = split_relations(relations, parts, language.max_vars)
    if database.max_vars_served is not None:
        cut = [part._replace(is_whole=False) for part in cut]
    if len(cut) < parts:
        warn(f"the data has only {counted(len(relations.keys), 'key')}, and so fewer parts")
    defaults = [name for name in ("distinct", "connected") if getattr(language, name)]
    if database.program.declared.max_vars:
        defaults.append(f"max_vars({language.max_vars})")
    return Split(relations, cut, language, defaults)


def _with_columns(bias: Bias) -> Bias:
    """Also keep the column behind each threshold, so that a part can be cut at other points."""
    columns = []
    for rule, _ in map(read_definition, bias.definitions):
        for mode in bias.modes:
            if mode.predicate == rule.predicate:
                kept = dict(zip(rule.kept, mode.slots, strict=False))
                slots = (kept.get(at, Slot(Role.IGNORED)) for at in range(rule.source.arity))
                columns.append(Mode(rule.source.name, tuple(slots)))
    return replace(bias, modes=tuple(dict.fromkeys([*bias.modes, *columns])))


def _fact_count(part: Part) -> int:
    return int(np.sum([len(table) for table in facts_of(part.relations).values()]))

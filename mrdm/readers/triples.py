"""Knowledge graphs: tab-separated triples and N-Triples, as facts `Relation(Subject, Object)`."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
lazy from difflib import get_close_matches

import numpy as np

from mrdm.errors import MrdmError, SourceError
from mrdm.logic.constants import atom, string, to_python
from mrdm.logic.facts import Facts, first_rows, unique_rows
from mrdm.logic.modes import Mode
from mrdm.logic.program import Program
from mrdm.logic.relations import Table
from mrdm.readers.defaults import add_examples, mode, offer_language
from mrdm.readers.lines import BLANKS, Lines, Mask, as_written, lines_of, tidy_text, unquoted
lazy from mrdm.readers.ilp import aleph

MAX_VARS = 3
ENTITY = "entity"

_FACTS_PER_VALUE = 20
"""A relation with this many facts for each different object has its objects as constants too."""
_DRAWS = 10
_RESOURCE = re.compile(r"<[^<>]*>|_:\S*[^\s.]")
_PLAIN_IRI = re.compile(r"<\w+:[\w/#.%~-]*>", re.ASCII)
_LITERAL = re.compile(r'"((?:[^"\\]|\\.)*)"(?:@[\w-]+|\^\^<([^<>]*)>)?')
_N_TRIPLES = re.compile(
    rf"(?:\s*#.*\n)*+\s*(?:{_RESOURCE.pattern})[ \t]+<.*\.[ \t]*(?:#.*)?(?:\n|$)"
)


def read(files: Sequence[Path], program: Program) -> None:
    facts, options = program.facts, program.options
    read_files = partial(_read_files, program=program, scopes={})
    rows = read_files(files)
    relations, sizes = np.unique(rows[:, 1], return_counts=True)
    full = [str(to_python(one)) for one in facts.spell(relations)]
    names = dict(zip(relations.tolist(), _short_names(full), strict=True))
    ranks = np.zeros(relations[-1] + 1, np.min_scalar_type(len(relations)))  # short sorts faster
    ranks[relations] = np.arange(len(relations))
    order = np.argsort(ranks[rows[:, 1]], kind="stable")
    groups = np.split(rows[:, ::2].take(order, axis=0), sizes.cumsum()[:-1])
    tables = dict(sorted(zip(names.values(), groups, strict=True), key=lambda pair: pair[0]))
    program.log.note(f"Found {len(rows):,} triples of {len(tables):,} relations")

    aliases = dict(zip(full, names.values(), strict=True))
    key, label = (aliases.get(one or "", one) for one in (options.key, options.class_column))
    program.options = replace(options, key=key, class_column=label)
    if key is None and program.key.head:
        key = str(to_python(program.key.head.name))
    key = key.removesuffix("/2") if key and key not in tables else key
    is_entity = _are_entities(rows, facts) if key or label else np.zeros(0, bool)
    entities = np.flatnonzero(is_entity).astype(np.int32)
    if key in tables:
        (relation,) = (number for number, name in names.items() if name == key)
        head = mode(atom(key), "+entity", "+entity")
        offer_language(program, head, [])
        _count_pairs(key, relation, tables.pop(key), entities, read_files, program)
    else:
        head = mode(ENTITY, "+entity")
        if key == ENTITY or label:
            facts.add_table(ENTITY, entities[:, None])
        elif key and not program.rules.clauses and not facts.predicates:
            similar = ", ".join(get_close_matches(key, tables, 5, 0.3) or list(tables)[:5])
            raise MrdmError(f"--key: there is no relation {key}; the nearest are {similar}")
    for name, table in tables.items():
        facts.add_table(atom(name), table)
    modes = (
        one for name in tables if name != label for one in _modes(name, tables[name], is_entity)
    )
    if (key or label) and offer_language(program, head, modes):
        program.declared.max_vars = program.declared.max_vars or MAX_VARS
    if (options.pos or options.neg) and not program.key.examples:
        _read_examples(program)


def _read_examples(program: Program) -> None:
    """Of a key that is no relation."""
    try:
        aleph.read([], program)
    except SourceError as error:
        raise MrdmError(
            f"--pos and --neg hold facts such as {ENTITY}(ann), or triples if --key names their "
            f"relation.\nAs Prolog, {error}"
        ) from None


def _count_pairs(
    name: str,
    relation: int,
    known: Table,
    entities: Table,
    read_files: Callable[[Sequence[Path]], Table],
    program: Program,
) -> None:
    """The relation gets no facts, so neither a mode nor a rule can use one to explain itself."""

    def pairs_in(files: Sequence[Path]) -> Table:
        rows = read_files(files)
        if not (rows[:, 1] == relation).any():
            raise MrdmError(f"{files[0]} has no triple of {name}")
        return rows[rows[:, 1] == relation, ::2]

    options = program.options
    positives = pairs_in(options.pos) if options.pos else known
    if options.neg:
        negatives = pairs_in(options.neg)
    else:
        negatives = _corrupted(positives, known, entities, program.facts)
        program.log.note(
            f"The triples of {name} are pos, and are in no query. For each, a pair with the same "
            "subject and another object is drawn as neg; --neg FILE gives your own"
        )
    add_examples(program, atom(name), positives, negatives)


def _corrupted(positives: Table, known: Table, entities: Table, facts: Facts) -> Table:
    """Pairs that are not `known`: the subject of each positive, with the object of another.

    That keeps popular entities as common among these. A subject that has nearly all of those
    objects takes any entity. The draws are seeded, and do not depend on the order of the file.
    """
    ranks = np.argsort(np.argsort(np.fromiter(facts.constants(), object)))
    positives = unique_rows(positives)
    positives = positives[np.lexsort(ranks[positives].T)]
    taken = unique_rows(np.concatenate([positives, known]))
    start, subjects = len(taken), positives[:, 0]
    has_loops = (taken[:, 0] == taken[:, 1]).any()
    random = np.random.RandomState(0)  # its stream is the same in every version of NumPy
    for objects in [positives[:, 1]] * _DRAWS + [entities[ranks[entities].argsort()]] * _DRAWS:
        drawn = np.column_stack([subjects, random.choice(objects, len(subjects))])
        new = first_rows(np.concatenate([taken, drawn]))[len(taken) :] - len(taken)
        new = new[has_loops | (drawn[new, 0] != drawn[new, 1])]
        taken, subjects = np.concatenate([taken, drawn[new]]), np.delete(subjects, new)
        if not len(subjects):
            break
    return taken[start:]


def _modes(name: str, table: Table, is_entity: Mask) -> Iterator[Mode]:
    objects = np.unique(table[:, 1], return_counts=True)[0]  # sorts, which beats hashing
    is_type = re.split("[/#:]", name)[-1] == "type"
    if is_type or not is_entity[objects].all() or len(table) >= _FACTS_PER_VALUE * len(objects):
        yield mode(atom(name), "+entity", "#value")
    if is_entity[objects].any():
        yield mode(atom(name), "+entity", "-entity")
        yield mode(atom(name), "-entity", "+entity")


def _are_entities(rows: Table, facts: Facts) -> Mask:
    """By the number of each constant."""
    is_entity = np.bincount(rows[:, ::2].ravel()) > 0
    numbers = np.flatnonzero(is_entity).astype(np.int32)
    is_entity[numbers] = [one[0] != '"' for one in facts.spell(numbers)]
    return is_entity


def _short_names(names: list[str]) -> list[str]:
    """An IRI goes by its last part, unless another has the same."""
    short = [(re.split("[/#]", name)[-1] if "://" in name else "") or name for name in names]
    uses = Counter(short)
    return [one if uses[one] == 1 else name for one, name in zip(short, names, strict=True)]


def _read_files(files: Iterable[Path], program: Program, scopes: dict[Path, int]) -> Table:
    """`scopes` numbers the files of N-Triples, since a blank node is local to its file."""
    tables = []
    for path in dict.fromkeys(files):
        program.log.add_file(path)
        text = tidy_text(path, program)
        is_rdf = path.suffix.lower() == ".nt" or _N_TRIPLES.match(text)
        lines = (_n_triples if is_rdf else _tabbed)(text, str(path))
        if not len(lines.sizes):
            raise MrdmError(f"{path} has no triples")
        scope = scopes.setdefault(path.resolve(), len(scopes) + 1) if is_rdf else 1
        if scope > 1 and any(one.startswith("'_:") for one in lines.texts):
            program.log.note(f"The blank nodes of {path} are its own, and end in /{scope}")
            texts = [f"{one[:-1]}/{scope}'" if one[:3] == "'_:" else one for one in lines.texts]
            lines = lines._replace(texts=texts)
        codes = np.stack([lines.column(at) for at in range(3)])
        tables.append(lines.convert(codes, program.facts.number))
    return (np.hstack(tables) if len(tables) > 1 else tables[0]).T


def _tabbed(text: str, file: str) -> Lines:
    """The lines, with their fields spelt as constants."""
    separator = "," if "\t" not in text and file.lower().endswith(".csv") else "\t"
    quotes = separator == "," or bool(re.match(r'"[^"\n]*"\t"', text))
    lines = lines_of(text, file, separator, quotes=quotes)
    if quotes:
        lines = lines._replace(texts=list(map(unquoted, lines.texts)))
    lines = lines.only((lines.sizes == 3) | ~lines.opens_with("#.*|"))
    problem = "a triple is a subject, a relation and an object, with a tab between each two"
    lines.refuse(lines.sizes != 3, problem)
    if "" in lines.texts:
        for at in range(3):
            lines.refuse(lines.matches(lines.column(at), ""), problem)
    header = lines.only(lines.numbers == lines.numbers[:1].sum())
    words = " ".join(lines.texts[at] for at in header.fields())
    if re.fullmatch(r"(?i)(head|subject|source) (relation|predicate) (tail|object|target)", words):
        lines = lines.only(lines.numbers > header.numbers[0])
    return lines._replace(texts=list(map(as_written, lines.texts)))


def _n_triples(text: str, file: str) -> Lines:
    lines = lines_of(text, file, BLANKS, quotes=True)
    lines = lines.only(~lines.opens_with("#.*"))
    problem = "this is not N-Triples, which has `<subject> <relation> <object> .` on each line"
    lines.refuse(lines.sizes < 3, problem)
    spelt = lines._replace(texts=[_term(one.removesuffix(".")) for one in lines.texts])
    ends = lines.cells[lines.firsts + np.minimum(lines.sizes - 1, 3)]
    is_wrong = ~lines.matches(ends, r"(.*\.)|\.?#.*")
    is_term = np.array(list(map(bool, spelt.texts)), bool)
    for at in range(3):
        is_wrong |= ~is_term[lines.column(at)]
    lines.refuse(is_wrong, problem)
    return spelt


def _term(text: str) -> str:
    """The constant, or nothing. A literal is a string, so that it is never taken for an entity."""
    if _PLAIN_IRI.fullmatch(text):  # nearly all are, and need only quotes
        return f"'{text[1:-1]}'"
    try:
        if _RESOURCE.fullmatch(text):
            return atom(_unescaped(text.strip("<>")))
        literal = _LITERAL.fullmatch(text)
        return string(_unescaped(literal[1])) if literal else ""
    except ValueError:
        return ""


def _unescaped(text: str) -> str:
    if "\\" not in text:
        return text
    units = text.encode("ascii", "backslashreplace").decode("unicode_escape")
    return units.encode("utf-16", "surrogatepass").decode("utf-16")

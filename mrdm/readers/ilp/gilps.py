"""GILPS's examples: `example(Atom, Weight)` or `example(Atom, Weight, Fold)` among the facts."""

import re
from itertools import pairwise

import numpy as np

from mrdm.errors import MrdmError
from mrdm.logic.literals import Predicate
from mrdm.logic.program import Program
from mrdm.logic.terms import Compound, Term, arguments, predicate_of, spell
from mrdm.readers.defaults import add_examples
from mrdm.syntax.parser import parse_fact

_EXAMPLES = (Predicate("example", 2), Predicate("example", 3))
_MARK = re.compile(r"""'[^']*'|"[^"]*"|[][(),]""")


def take_examples(program: Program) -> None:
    """Make them the keys, unless the files say in another way what the keys are."""
    facts, key = program.facts, program.key
    rows = np.concatenate([facts.table(one)[:, :2] for one in _EXAMPLES])
    if not len(rows) or key.head is None or key.examples or key.sources:
        return
    target = key.head.predicate
    if any("example(" in spell(rule.body) for rule in program.rules.clauses.get(target, ())):
        return
    is_own = np.array([one.startswith(f"{target.name}(") for one in facts.spell(rows[:, 0])])
    if not is_own.any():
        return
    atoms = list(map(_example, facts.spell(rows[is_own, 0])))
    weights = facts.values(rows[is_own, 1])
    for example, weight in zip(atoms, weights.tolist(), strict=True):
        if predicate_of(example) != target or not abs(weight) > 0:
            raise MrdmError(
                f"{spell(example)} must be an example of {target}, with a weight above or below 0"
            )
    table = facts.number(spell(arg) for one in atoms for arg in arguments(one))
    table = table.reshape(-1, target.arity)
    add_examples(program, target.name, table[weights > 0], table[weights < 0])
    program.log.note("Each example counts once, as pos or neg; weights and folds are not used")
    if others := np.count_nonzero(~is_own):
        program.log.warn_once(f"skipped the examples that are not of the key {target} ({others:,})")
    for rule in (rule for one in _EXAMPLES for rule in program.rules.clauses.get(one, ())):
        program.log.warn_once(f"{rule.place}: skipped examples that are not ground facts", "gilps")


def _example(constant: str) -> Term:
    """Cut a canonical spelling into its arguments, which need no parsing, since they are opaque."""
    depth, cuts = 0, []
    for mark in _MARK.finditer(constant):
        depth += mark[0] in "(["
        if depth == 1 and mark[0] in "(,)":
            cuts.append(mark.start())
        depth -= mark[0] in ")]"
        if cuts and not depth:
            break
    if "\\" in constant or cuts[-1:] != [len(constant) - 1]:  # an escape, or an operator
        return parse_fact(constant)
    args = (constant[start + 1 : end] for start, end in pairwise(cuts))
    return Compound(constant[: cuts[0]], tuple(args))

"""ACE's models format, turned into its key format: a model's id becomes a first argument.

begin(model(2)).  circle(o3).  end(model(2)).      becomes      model(2).  circle(2,o3).
round(X) :- circle(X).                             becomes      round(M,X) :- circle(M,X).
"""

from collections import defaultdict
from collections.abc import Set
from typing import NamedTuple

import numpy as np

from mrdm.errors import MrdmError, Place, SourceError
from mrdm.logic.literals import Predicate
from mrdm.logic.program import Program
from mrdm.logic.relations import Table
from mrdm.logic.rules import TRUE, Rule, split_clause
from mrdm.logic.terms import (
    Compound,
    Variable,
    arguments,
    is_ground,
    predicate_of,
    spell,
)
from mrdm.readers.datalog import DatalogReader, refuse_variables
from mrdm.readers.ilp.ace.goals import (
    GoalArguments,
    calls,
    checked,
    goal_arguments,
    in_model,
    threaded,
)
from mrdm.syntax.source import Block, Source, directive_of

# No file can spell this variable, so it clashes with none of a rule's own.
MODEL = Variable("the model")

_BEGIN, _END = Predicate("begin", 1), Predicate("end", 1)


class Models(NamedTuple):
    """The ids, and the predicates, with their arity as written, that depend on the model."""

    ids: Table
    local: Set[Predicate]


def widened(predicate: Predicate) -> Predicate:
    return Predicate(predicate.name, predicate.arity + 1)


class ModelReader(DatalogReader):
    """Holds what stands inside models back until all the background has been read."""

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self._ids: dict[int, None] = {}
        self._tables: dict[Predicate, list[Table]] = defaultdict(list)
        self._rules: dict[Predicate, list[tuple[str, Rule]]] = defaultdict(list)

    def divert(self, source: Source) -> Source:
        for term, place, _ in source.clauses:
            if predicate_of(term) in (_BEGIN, _END) and not is_ground(term):
                refuse_variables(term, place)
        marks = self._marks(source)
        if not marks:
            return source
        ids = self.program.facts.number(model for _, _, model in marks)
        self._check_pairs(source, marks, ids.tolist())
        bounds = np.array([order for order, _, _ in marks])
        blocks, clauses = {}, []
        rows: dict[Predicate, list[Block]] = defaultdict(list)
        rules: list[tuple[int, Predicate, str, Rule]] = []
        # Marks alternate, so a clause is inside a model if an odd number of them precede it.
        for predicate, (table, orders) in source.blocks.items():
            before = bounds.searchsorted(orders)
            is_data = bounds[np.minimum(before, len(bounds) - 1)] != orders
            inside, outside = is_data & (before % 2 == 1), is_data & (before % 2 == 0)
            if inside.any():
                own = np.column_stack([ids[before[inside]], table[inside]])
                rows[predicate].append(Block(own, orders[inside]))
            if outside.any():
                blocks[predicate] = Block(table[outside], orders[outside])
        for clause in source.clauses:
            passed = int(bounds.searchsorted(clause.order))
            if passed % 2 == 0 or directive_of(clause.term) is not None:
                clauses.append(clause)
                continue
            predicate, head, body = split_clause(clause.term, clause.place)
            model = marks[passed][2]
            if body == TRUE and is_ground(head):
                row = self.program.facts.number([model, *map(spell, arguments(head))])
                rows[predicate].append(Block(row[None], np.array([clause.order])))
            else:
                rule = Rule(head, body, clause.place)
                rules.append((clause.order, predicate, model, rule))
        self._keep_in_order(rows, rules)
        return source._replace(blocks=blocks, clauses=clauses)

    def _keep_in_order(
        self, rows: dict[Predicate, list[Block]], rules: list[tuple[int, Predicate, str, Rule]]
    ) -> None:
        earlier = {one: sum(map(len, tables)) for one, tables in self._tables.items()}
        orders = {}
        for predicate, blocks in rows.items():
            table, own = (np.concatenate(part) for part in zip(*blocks, strict=True))
            self._tables[predicate].append(table[own.argsort()])
            orders[predicate] = np.sort(own)
        for order, predicate, model, rule in rules:
            before = earlier.get(predicate, 0) + np.searchsorted(orders.get(predicate, []), order)
            self._rules[predicate].append((model, rule._replace(facts_before=int(before))))

    def finish(self) -> Models | None:
        """Add the models to the program. None means that the files have none."""
        if not self._ids:
            return None
        program = self.program
        helpers = goal_arguments(program.rules.clauses)
        local = self._local_predicates(helpers)
        for own in program.rules.clauses.values():
            own[:] = [checked(rule, helpers) for rule in own]
        stated = set(program.facts.predicates)
        if clashes := set(map(widened, local)) & (stated | (program.rules.clauses.keys() - local)):
            raise MrdmError(
                f"{min(clashes)} stands outside the models, and is also what a predicate inside "
                "them becomes with its model as a first argument; rename one of the two"
            )
        shared = {
            one: program.rules.clauses.pop(one) for one in local & program.rules.clauses.keys()
        }
        for predicate in sorted(local):
            for table in self._tables[predicate]:
                program.facts.add_table(predicate.name, table)
            count = program.facts.count(widened(predicate))
            outside = [rule._replace(facts_before=count) for rule in shared.get(predicate, [])]
            rules = self._rules[predicate] + [(MODEL, rule) for rule in outside]
            own = [threaded(checked(rule, helpers), model, local, helpers) for model, rule in rules]
            if predicate in stated:
                everywhere = self._in_every_model(predicate, own)._replace(facts_before=count)
                own.insert(len(self._rules[predicate]), everywhere)
            if own:
                program.rules.clauses[widened(predicate)] = own
        program.rules.dynamic.update(map(widened, local))
        tabled = {one: program.rules.tabled.pop(one) for one in local & program.rules.tabled.keys()}
        program.rules.tabled |= {
            widened(one): modes and ("_", *modes) for one, modes in tabled.items()
        }
        return Models(np.array(list(self._ids), np.int32)[:, None], local)

    def _marks(self, source: Source) -> list[tuple[int, Predicate, str]]:
        """Each `begin(model(id))` and `end(model(id))`, in order, with its id."""
        return sorted(
            (order, mark, text[len("model(") : -1])
            for mark in (_BEGIN, _END)
            if (block := source.blocks.get(mark))
            for order, text in zip(
                block.orders.tolist(), self.program.facts.spell(block.table[:, 0]), strict=True
            )
            if text.startswith("model(") and text.endswith(")")
        )

    def _check_pairs(
        self, source: Source, marks: list[tuple[int, Predicate, str]], ids: list[int]
    ) -> None:
        for at in range(0, len(marks), 2):
            order, mark, model = marks[at]
            if mark != _BEGIN:
                problem = f"there is no begin(model({model})). before this end"
            elif [following[1:] for following in marks[at + 1 : at + 2]] != [(_END, model)]:
                problem = f"this model is not closed; put end(model({model})). after its facts"
            elif ids[at] in self._ids:
                problem = f"there is a model {model} already; give each model its own id"
            else:
                self._ids[ids[at]] = None
                continue
            raise SourceError(problem, source.locate(order))

    def _local_predicates(self, helpers: GoalArguments) -> set[Predicate]:
        callers = defaultdict(set)
        for predicate, rules in self.program.rules.clauses.items():
            for called in (called for rule in rules for called in calls(rule.body, helpers)):
                callers[called].add(predicate)
        local: set[Predicate] = set()
        new = {*self._tables, *self._rules}
        while new:
            local |= new
            new = {caller for predicate in new for caller in callers[predicate]} - local
        return local

    def _in_every_model(self, predicate: Predicate, rules: list[Rule]) -> Rule:
        """A rule by which the facts that stand outside the models hold in each of them."""
        args = tuple(Variable(f"A{at}") for at in range(predicate.arity))
        fact = Compound(predicate.name, args) if args else predicate.name
        place = rules[0].place if rules else Place("<background>", 1)
        return Rule(in_model(fact, MODEL), fact, place)

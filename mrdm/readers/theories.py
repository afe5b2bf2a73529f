"""A theory's file, which may have been edited: its clauses, as rules."""

from mrdm.logic.program import Program, Rules
from mrdm.logic.rules import IF, Rule, split_clause
from mrdm.logic.terms import Compound, arguments, members
from mrdm.readers.datalog import DatalogReader, located
from mrdm.readers.declarations import declare
from mrdm.syntax.expansion import MATCHES
from mrdm.syntax.source import Clause, directive_of

_OBEYED = ("dynamic", "discontiguous", "table", "encoding", "op", "module", "style_check")


class _Reader(DatalogReader):
    def keeps_clauses(self, name: str) -> bool:
        return True


def read_rules(text: str, file: str) -> Rules:
    """Its facts are rules too, so that they keep their order and stay out of the data."""
    program = Program()
    reader, skipped = _Reader(program), list[Clause]()
    for term, place, order in reader.parse(text, file).clauses:
        if (directive := directive_of(term)) is None:
            must_match = isinstance(term, Compound) and term.name == MATCHES
            clause = Compound(IF, arguments(term)) if must_match else term
            predicate, head, body = split_clause(clause, place)
            rule = Rule(head, body, place, must_match=must_match)
            program.rules.clauses.setdefault(predicate, []).append(rule)
            continue
        for goal in members(directive):
            match goal:
                case Compound("use_module", (Compound("library", _), *_)):
                    pass
                case Compound(name, _) if name in _OBEYED:
                    with located(place):
                        declare(program, goal, place)
                case _:
                    skipped.append(Clause(goal, place, order))
    reader.skip(skipped)
    return program.rules

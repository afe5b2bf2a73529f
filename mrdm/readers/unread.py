"""Clauses that cannot be read, as in a library's own syntax, and need not stop a file."""

import re

from mrdm.errors import SourceError
from mrdm.logic.program import Program
from mrdm.logic.rules import Rule, split_clause
from mrdm.logic.terms import Variable, applied, arguments
from mrdm.syntax.parser import parse_term

_RULE_START = re.compile(r"([a-z]\w*(?:\(.*?\))?)\s*(:-|-->|=>)", re.DOTALL)
_OTHER_DIRECTIVE = re.compile(r":-\s*(?!dynamic|discontiguous|table|mode|determin)[a-z]\w* +\w")


def excuse(program: Program, text: str, error: SourceError) -> bool:
    """A rule becomes an error for where it is needed. One that ran into the next is not excused."""
    if re.search("full stop is missing|closed", error.message) or re.search(r"\n[a-z:]", text):
        return False
    if _OTHER_DIRECTIVE.match(text):
        program.log.warn_once(f"{error.place}: skipped this directive, which cannot be read")
        return True
    if not (start := _RULE_START.match(text)):
        return False
    try:
        predicate, head, _ = split_clause(parse_term(start[1]), error.place)
    except SourceError:
        return False
    if start[2] == "-->":
        predicate = predicate._replace(arity=predicate.arity + 2)
        head = applied(predicate.name, [*arguments(head), Variable("_"), Variable("_")])
    rule = Rule(head, "fail", error.place._replace(column=0, text=""), fault=error)
    program.rules.clauses.setdefault(predicate, []).append(rule)
    return True

"""A row of tokens to a term, by the priorities of its operators."""

from mrdm.logic.constants import NIL, atom
from mrdm.logic.terms import AND, CONS, OR, Term, Variable, arguments, chain, compound
from mrdm.syntax.limits import MAX_ARITY, MAX_NESTING, Fault
from mrdm.syntax.operators import MAX_PRIORITY, Operator, Operators
from mrdm.syntax.rows import Item, Row
from mrdm.syntax.tokens import token_term

_NAMES = ("NAME", "SYMBOL", "QUOTED")
_TOO_DEEP = f"terms may nest at most {MAX_NESTING} deep"


def build_term(row: Row, text: str, operators: Operators) -> Term:
    """The term that `row`, which was parsed from `text`, stands for."""
    term = _Builder(row, text, operators).whole(0)
    level = [term]
    for _ in range(MAX_NESTING + 1):
        level = [arg for parent in level for arg in arguments(parent)]
        if not level:
            return term
    raise Fault(_TOO_DEEP, row[0].start)


class _Builder:
    """Precedence climbing over one row."""

    def __init__(self, row: Row, text: str, operators: Operators) -> None:
        self.row = row
        self.text = text
        self.operators = operators
        self.position = 0

    def whole(self, depth: int) -> Term:
        term = self.term(MAX_PRIORITY, depth)
        if self.position < len(self.row):
            raise self.leftover()
        return term

    def term(self, limit: int, depth: int) -> Term:
        left, priority = self.operand(limit, depth)
        while (name := self.operator_name()) is not None:
            infix = self.operators.infix.get(name)
            operator = infix or self.operators.postfix.get(name)
            if operator is None or operator.priority > limit or priority > operator.left:
                break
            self.position += 1
            if infix is None:
                left = compound(name, [left])
            elif name in (AND, OR):
                left = chain(name, [left, *self.links(name, infix, depth)])
            else:
                left = compound(name, [left, self.term(infix.right, depth + 1)])
            priority = operator.priority
        return left

    def links(self, name: str, operator: Operator, depth: int) -> list[Term]:
        links = [self.term(operator.left, depth + 1)]
        while self.operator_name() == name:
            self.position += 1
            links.append(self.term(operator.left, depth + 1))
        return links

    def operand(self, limit: int, depth: int) -> tuple[Term, int]:
        if self.position == len(self.row):
            last = self.row[-1]
            raise Fault(f"something must follow this {last.text}", last.start)
        item = self.row[self.position]
        if depth > MAX_NESTING:
            raise Fault(_TOO_DEEP, item.start)
        if item.kind in ("COMMA", "BAR"):
            raise Fault(f"something must come before this {item.text}", item.start)
        name = self.operator_name()
        self.position += 1
        attached = self.attached()
        if item.kind in "([{":
            term = self.group(item, depth + 1)
            if item.row or attached is None or attached.kind != "(":
                return term, 0
            self.position += 1
            return self.structure(term, item, attached, depth + 1), 0
        if attached is not None and attached.kind == "NUMBER" and item.text == "-":
            self.position += 1
            return _token(item._replace(kind="NUMBER", text=f"-{attached.text}")), 0
        token = _token(item, self.operators.double_quotes)
        if attached is not None and attached.kind == "(" and item.kind in (*_NAMES, "VARIABLE"):
            self.position += 1
            return self.structure(token, item, attached, depth + 1), 0
        prefix = self.operators.prefix.get(name or "")
        if name is None or prefix is None or not self.operand_follows():
            return token, 0
        argument = self.term(min(prefix.right, limit), depth + 1)
        return compound(name, [argument]), min(prefix.priority, limit)

    def operand_follows(self) -> bool:
        """Whether the prefix operator just read is applied, as in `- a`, and not as in `- = a`."""
        if self.position == len(self.row) or self.row[self.position].kind in ("COMMA", "BAR"):
            return False
        name = self.operator_name()
        if name not in self.operators.infix or name in self.operators.prefix:
            return True
        rest = self.row[self.position + 1 : self.position + 2]
        return not rest or (rest[0].kind == "(" and rest[0].start == self.row[self.position].end)

    def structure(self, name: Term, item: Item, group: Item, depth: int) -> Term:
        if isinstance(name, Variable):
            lower = atom(name.name[0].lower() + name.name[1:])
            raise Fault(
                f"{name.name} is a variable, since it starts with a capital or _, and cannot "
                f"name a predicate; write {lower} or {atom(name.name)}",
                item.start,
            )
        if not group.row:
            raise Fault("empty brackets; without arguments, write the name alone", group.start)
        args = self.separated(group, group.row, depth)
        if len(args) > MAX_ARITY:
            raise Fault(f"a term may have at most {MAX_ARITY} arguments", item.start)
        return compound(str(name), args)

    def group(self, group: Item, depth: int) -> Term:
        if not group.row:
            if group.kind == "(":
                raise Fault("there is nothing in these brackets", group.start)
            return NIL if group.kind == "[" else atom("{}")
        if group.kind != "[":
            inner = _Builder(group.row, self.text, self.operators).whole(depth)
            return inner if group.kind == "(" else compound(atom("{}"), [inner])
        bar = next((at for at, item in enumerate(group.row) if item.kind == "BAR"), None)
        items = self.separated(group, group.row[:bar], depth)
        tail = [NIL] if bar is None else self.separated(group, group.row[bar + 1 :], depth)
        if len(tail) > 1:
            raise Fault("a list has just one tail after its |", group.start)
        return chain(CONS, [*items, *tail])

    def separated(self, group: Item, row: Row, depth: int) -> list[Term]:
        terms = []
        part: Row = []
        for item in [*row, Item("COMMA", ",", group.end - 1, group.end, [])]:
            if item.kind != "COMMA":
                part.append(item)
            elif part:
                terms.append(_Builder(part, self.text, self.operators).whole(depth))
                part = []
            else:
                raise Fault("an argument is missing here", item.start)
        return terms

    def operator_name(self) -> str | None:
        """The next token as an atom, if it is of a kind that can be an operator."""
        if self.position == len(self.row):
            return None
        item = self.row[self.position]
        return atom(item.text) if item.kind in ("NAME", "SYMBOL", "COMMA", "BAR") else None

    def attached(self) -> Item | None:
        """The next item, if no layout comes before it."""
        at = self.position
        return (
            self.row[at]
            if at < len(self.row) and self.row[at].start == self.row[at - 1].end
            else None
        )

    def leftover(self) -> Fault:
        """The likely cause of two terms side by side."""
        before, item = self.row[self.position - 1], self.row[self.position]
        gap = self.text[before.end : item.start]
        if item.text == ":-" and "\n" in gap:
            return Fault("a full stop is missing here", before.end)
        if self.operator_name() in self.operators.infix:
            return Fault(f"the priority of {item.text} clashes here; add brackets", item.start)
        if item.kind == "(" and before.kind in _NAMES:
            return Fault("no space may stand between a name and its (", before.end)
        if before.kind == "(" or "\n" in gap:
            return Fault("a full stop or a comma is missing here", before.end)
        if item.kind == "QUOTED" and not gap:
            return Fault("a name with a quote in it must be quoted, as in 'o\\'brien'", item.start)
        return Fault(
            "a comma is missing, or a constant needs quotes, as in 'New York', '2nd' or 'a.b'",
            item.start,
        )


def _token(item: Item, double_quotes: str = "string") -> Term:
    try:
        return token_term(item.kind, item.text, double_quotes)
    except ValueError as error:
        raise Fault(str(error), item.start) from None

"""Operator tables: SWI-Prolog's, with the marks that mode declarations use."""

from typing import NamedTuple

from mrdm.logic.constants import atom

MAX_PRIORITY = 1200

_STANDARD = r"""
1200 xfx :- --> =>
1200 fx  :- ?-
1150 fx  dynamic discontiguous initialization meta_predicate multifile public table
1150 fx  module_transparent thread_local volatile
1105 xfy |
1100 xfy ;
1050 xfy -> *->
1000 xfy ,
900  fy  \+ not
800  xfx :=
700  xfx = \= == \== < > =< >= =:= =\= @< @> @=< @>= =.. =@= \=@= is as
700  xfx #= #\= #< #> #=< #>=
600  xfy :
500  yfx + - /\ \/
400  yfx * / // mod rem div rdiv xor << >>
200  xfx **
200  xfy ^
200  fy  - + \ # +- ? @
"""
CLPFD = r"""
760  yfx #<==>
750  xfy #==>
750  yfx #<==
740  yfx #\/
730  yfx #\
720  yfx #/\
710  fy  #\
700  xfx in ins
450  xfx ..
"""


class Operator(NamedTuple):
    """Its own priority, and the highest that an operand on each side may have."""

    priority: int
    left: int
    right: int


class Operators:
    """What changes how later text is read: operators, and the flag `double_quotes`."""

    KINDS = ("xfx", "xfy", "yfx", "fy", "fx", "xf", "yf")

    def __init__(self) -> None:
        self.prefix: dict[str, Operator] = {}
        self.infix: dict[str, Operator] = {}
        self.postfix: dict[str, Operator] = {}
        self.double_quotes = "string"
        self.declare_all(_STANDARD)

    def declare_all(self, table: str) -> None:
        for line in table.strip().splitlines():
            priority, kind, *names = line.split()
            for name in names:
                self.declare(int(priority), kind, atom(name))

    def declare(self, priority: int, kind: str, name: str) -> None:
        """Do what `op/3` does."""
        table = self.infix if len(kind) == 3 else self.prefix if kind[0] == "f" else self.postfix
        if priority == 0:
            table.pop(name, None)
        else:
            table[name] = Operator(
                priority, priority - (kind[0] == "x"), priority - (kind[-1] == "x")
            )

"""The built-in predicates that a rule may call. They compute, and do nothing else."""

from mrdm.logic.constants import atom
from mrdm.logic.literals import Predicate

_PLAIN = r"""
0: true fail false !
1: var nonvar atom number atomic compound callable is_list integer float rational string ground
1: is_set
2: = \= == \== @< @> @=< @>= =@= \=@= =.. is < > =< >= =:= =\= dif unify_with_occurs_check
2: succ abs copy_term term_variables
3: compare functor arg between plus
2: name atom_chars atom_codes atom_length atom_number atom_string char_code char_type code_type
2: number_chars number_codes number_string string_chars string_codes string_length string_to_atom
2: string_lower string_upper upcase_atom downcase_atom atomic_list_concat text_to_string
3: atom_concat atomic_list_concat string_concat string_code
4: split_string
5: sub_atom sub_string
2: length member memberchk append last reverse permutation flatten sum_list sumlist max_list
2: min_list max_member min_member list_to_set msort sort keysort subset prefix same_length clumped
2: pairs_keys pairs_values list_to_ord_set ord_memberchk ord_subset
3: append nth0 nth1 select selectchk delete subtract intersection union numlist nextto
3: pairs_keys_values ord_union ord_subtract ord_intersection
4: sort select nth0 nth1
"""

# For each argument that is a goal, how many arguments the call adds to it.
META: dict[Predicate, dict[int, int]] = {
    Predicate(atom(name), arity): goals
    for name, arity, goals in [
        *((name, 2, {0: 0, 1: 0}) for name in (",", ";", "->", "*->", "forall")),
        *((name, 1, {0: 0}) for name in ("\\+", "not", "once", "ignore")),
        *(
            (name, 3, {1: 0})
            for name in ("findall", "bagof", "setof", "aggregate_all", "aggregate")
        ),
        *((name, 4, {2: 0}) for name in ("aggregate_all", "aggregate")),
        *((name, 2, {1: 0}) for name in ("^", "limit", "distinct")),
        ("findall", 4, {1: 0}),
        *(("call", 1 + extra, {0: extra}) for extra in range(8)),
        *(("maplist", 1 + lists, {0: lists}) for lists in range(1, 5)),
        *(("foldl", 3 + lists, {0: 2 + lists}) for lists in range(1, 4)),
        ("include", 3, {0: 1}),
        ("exclude", 3, {0: 1}),
        ("partition", 4, {0: 1}),
        ("predsort", 3, {0: 3}),
    ]
}

# Goals inside any other meta-call are negated or collected, so they must be complete when called.
TRANSPARENT = frozenset(map(atom, (",", ";", "call", "maplist", "foldl", "^")))

BUILTINS = frozenset(META) | {
    Predicate(atom(name), int(line[0]))
    for line in _PLAIN.strip().splitlines()
    for name in line[2:].split()
}

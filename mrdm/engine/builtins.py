"""The built-in predicates that a rule may call. They compute, and do nothing else."""

from mrdm.logic.constants import atom
from mrdm.logic.literals import Predicate

_PLAIN = r"""
0: true otherwise fail false ! repeat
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
2: current_prolog_flag
1: has_library throw is_assoc empty_assoc is_ordset ord_empty acyclic_term
2: subsumes_term ?= must_be is_of_type type_error domain_error proper_length
2: list_to_assoc assoc_to_list assoc_to_keys assoc_to_values group_pairs_by_key
2: transpose_pairs ord_union ord_disjoint ord_intersect normalize_space concat_atom
3: get_assoc ord_add_element ord_del_element ord_symdiff compound_name_arguments concat_atom
3: compound_name_arity numbervars format
4: put_assoc divmod selectchk del_assoc
2: term_to_atom term_string ord_list_to_assoc subsumes_chk term_hash
3: atom_to_term gen_assoc max_assoc min_assoc ord_intersect unifiable
2: ord_intersection
3: vertices_edges_to_ugraph reachable neighbours neighbors
2: vertices edges transitive_closure transpose_ugraph top_sort
"""
_CLPFD = r"""
1: label all_different all_distinct indomain #\ fd_var
2: #= #\= #< #> #=< #>= in ins labeling #<==> #==> #<== #\/ #/\ #\ tuples_in chain transpose
2: fd_dom fd_inf fd_sup fd_size global_cardinality
3: sum element zcompare
4: scalar_product
"""
_DCG_BASICS = """
2: blank blanks white whites eos
3: digit digits integer number float string nonblank nonblanks remainder
4: string_without
"""
_OUTPUT = """
0: nl flush_output ttyflush
1: nl write writeln writeq print write_canonical portray_clause format writef tab put_char
1: flush_output
2: write writeln writeq print write_canonical portray_clause format writef tab put_char
2: write_term print_message
3: write_term debug
"""


def _listed(table: str) -> frozenset[Predicate]:
    lines = table.strip().splitlines()
    return frozenset(
        Predicate(atom(name), int(line[0])) for line in lines for name in line[2:].split()
    )


CLPFD = _listed(_CLPFD)
DCG_BASICS = _listed(_DCG_BASICS)
OUTPUT = _listed(_OUTPUT)
"""These succeed, and print nothing but to `with_output_to`."""
CONSTRAINTS = CLPFD | _listed("2: dif freeze when")
COMPARING = _listed(r"2: < > =< >= =:= =\= #\= #< #> #=< #>=")
ARITHMETIC = COMPARING | _listed("2: is succ abs #=\n3: plus between")
MEASURING = _listed(
    "2: length proper_length atom_length string_length atom_number\n"
    "2: sum_list sumlist max_list min_list"
)
"""These give a number as their last argument."""
TESTS = _listed(
    r"""
0: true fail false
1: var nonvar atom number atomic compound callable is_list integer float rational string ground
2: \= == \== @< @> @=< @>= =@= \=@= ?= subsumes_term
"""
)
"""These look at their arguments as they are, and need no value."""

# For each argument that is a goal, how many arguments the call adds to it.
META: dict[Predicate, dict[int, int]] = {
    Predicate(atom(name), arity): goals
    for name, arity, goals in [
        *((name, 2, {0: 0, 1: 0}) for name in (",", ";", "->", "*->", "forall", "foreach")),
        *((name, 1, {0: 0}) for name in ("\\+", "not", "once", "ignore", "assertion")),
        *(
            (name, 3, {1: 0})
            for name in ("findall", "bagof", "setof", "aggregate_all", "aggregate")
        ),
        *((name, 4, {2: 0}) for name in ("aggregate_all", "aggregate")),
        *((name, 2, {1: 0}) for name in ("^", "limit", "offset", "distinct", "order_by")),
        *((name, 2, {1: 0}) for name in ("freeze", "when", "with_output_to")),
        ("distinct", 1, {0: 0}),
        ("call_nth", 2, {0: 0}),
        ("catch", 3, {0: 0, 2: 0}),
        ("findnsols", 4, {2: 0}),
        ("convlist", 3, {0: 2}),
        ("max_member", 3, {0: 2}),
        ("min_member", 3, {0: 2}),
        ("map_list_to_pairs", 3, {0: 2}),
        ("findall", 4, {1: 0}),
        *(("call", 1 + extra, {0: extra}) for extra in range(8)),
        *(("maplist", 1 + lists, {0: lists}) for lists in range(1, 5)),
        *(("foldl", 3 + lists, {0: 2 + lists}) for lists in range(1, 4)),
        *(("scanl", 3 + lists, {0: 2 + lists}) for lists in range(1, 4)),
        ("include", 3, {0: 1}),
        ("exclude", 3, {0: 1}),
        ("partition", 4, {0: 1}),
        ("predsort", 3, {0: 3}),
    ]
}

GROUPING = _listed("3: bagof setof aggregate\n4: aggregate")
"""These give an answer for each value of their goal's free variables."""
MAKE_NAMES = _listed(
    "2: atomic_list_concat concat_atom term_to_atom term_string\n"
    "3: atom_concat atomic_list_concat concat_atom atom_to_term format"
)
"""With these a rule can call a predicate whose name it does not hold."""

ENTER_KEY, KEY_SEES = Predicate(atom("enter the key"), 2), Predicate(atom("the key sees"), 2)
"""By these `--as-of` hides later rows from a theory."""

BUILTINS = frozenset(META) | _listed(_PLAIN) | {one for one in CLPFD if "#" in one.name}
"""Those that a mode may name too."""

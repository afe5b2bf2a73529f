"""Small random databases, and their closed queries by a brute-force reading of the definition.

Nothing here uses the product. A mode is (name, slots), and a slot is "+t", "-t", "#t", "_" or a
constant. A literal is (name, args), and an argument is a variable's number, a constant or "_".
"""

import random
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import combinations_with_replacement, permutations, product


@dataclass
class Case:
    key_types: tuple
    keys: dict  # key tuple -> class or None
    modes: list
    facts: dict  # name -> set of tuples
    max_vars: int
    distinct: bool
    connected: bool

    @property
    def options(self):
        return {"max_vars": self.max_vars, "distinct": self.distinct, "connected": self.connected}

    @property
    def text(self):
        has_classes = None not in self.keys.values()
        slots = [f"+{name}" for name in self.key_types] + ["#class"] * has_classes
        lines = [f":- modeh(1, key({', '.join(slots)}))."]
        lines += [f":- modeb(*, {name}({', '.join(slots)}))." for name, slots in self.modes]
        for key, label in self.keys.items():
            lines.append(f"key({', '.join([*key, *[label] * has_classes])}).")
        for name, rows in self.facts.items():
            lines += [f"{name}({', '.join(row)})." for row in sorted(rows)]
        return "\n".join(lines) + "\n"


def random_case(seed):
    """Any arity, shared objects, constants, projected columns, and keys of one or two arguments."""
    rng = random.Random(seed)
    key_types = rng.choice([("k",), ("k",), ("k",), ("s",), ("k", "s"), ("s", "s")])
    objects = {name: [f"o{n}" for n in range(rng.randint(2, 4))] for name in "kst"}
    tuples = list(product(*(objects[name] for name in key_types)))
    classes = rng.choice([[None], ["pos", "neg"]])
    chosen = rng.sample(tuples, rng.randint(2, min(5, len(tuples))))
    modes, facts = [], {}
    for number in range(rng.randint(2, 4)):
        name = f"p{number}"
        types = rng.choices("kst", [1, 4, 1], k=rng.choice([1, 2, 2, 2, 3]))
        if number == 0:
            types = [key_types[0], "s", *types[2:]]
        extras = rng.choice([[], [], [], ["#c"], ["_"], ["a"]])
        for variant in range(rng.choice([1, 1, 2])):
            signs = [rng.choice("++++-" if kind == "k" else "+-") for kind in types]
            if number == variant == 0:
                signs[1:] = "-" * (len(types) - 1)
            modes.append((name, [*map(str.__add__, signs, types, strict=False), *extras]))
        rows = list(product(*(objects[kind] for kind in types), *["ab"] * len(extras)))
        facts[name] = set(rng.sample(rows, rng.randint(1, min(9, len(rows)))))
    return Case(
        key_types,
        {key: rng.choice(classes) for key in chosen},
        modes,
        facts,
        max_vars=rng.choice([len(key_types), 3, 3, 4, 4, 4]),
        distinct=rng.random() < 0.5,
        connected=rng.random() < 0.5,
    )


def hub_case(seed):
    """Two hubs with many leaves, most of which are alike."""
    rng = random.Random(seed)
    leaves = [f"o{n}" for n in range(16)]
    signs = rng.choice(["+-", "--"]), rng.choice(["+-", "--", "++"])
    modes = [
        ("at", ["+k", "-h"]),
        ("own", ["+k", "-s"]),
        ("has", [f"{signs[0][0]}h", f"{signs[0][1]}s"]),
        ("near", [f"{sign}s" for sign in signs[1]]),
        ("red", ["+s"]),
    ]
    facts = {
        "at": {("k0", "h0"), ("k1", rng.choice(["h0", "h1"]))},
        "own": {(key, rng.choice(leaves[:6])) for key in ("k0", "k1", "k1")},
        "has": {(hub, leaf) for hub in ("h0", "h1") for leaf in rng.sample(leaves, 13)},
        "near": {(rng.choice(leaves[:6]), rng.choice(leaves[:6])) for _ in range(3)},
        "red": {(leaf,) for leaf in rng.sample(leaves[:8], 3)},
    }
    keys = {("k0",): None, ("k1",): None}
    return Case(
        ("k",),
        keys,
        modes,
        facts,
        rng.choice([3, 4]),
        distinct=seed % 2 == 0,
        connected=seed % 4 < 2,
    )


def molecule_case(seed):
    """Small graphs in which some kinds of vertex are always leaves."""
    rng = random.Random(seed)
    signs = rng.choice([("--", "--"), ("--", "--"), ("+-", "--"), ("--", "+-"), ("++", "--")])
    modes = [
        ("ring", ["+k", *(f"{sign}s" for sign in signs[0])]),
        ("leaf", ["+k", *(f"{sign}s" for sign in signs[1]), "#c"]),
    ]
    facts = {"ring": set(), "leaf": set()}
    for key in "k0", "k1", "k2":
        core = [f"{key}c{n}" for n in range(3)]
        facts["ring"] |= {(key, *rng.sample(core, 2)) for _ in range(3)}
        facts["leaf"] |= {
            (key, rng.choice(core), f"{key}h{n}", rng.choice("aab")) for n in range(3)
        }
    keys = dict.fromkeys([("k0",), ("k1",), ("k2",)])
    return Case(("k",), keys, modes, facts, rng.choice([4, 5]), distinct=True, connected=True)


def town_case(seed):
    """Keys that reach each other through one or two hubs, and by a few links of their own."""
    rng = random.Random(seed)
    people = [f"p{n}" for n in range(7)]
    modes = [
        ("lives", ["+p", "-t"]),
        ("lives", ["-p", "+t"]),
        ("job", ["+p", "#c"]),
        ("knows", ["+p", rng.choice(["-p", "+p"])]),
    ]
    facts = {
        "lives": {(one, rng.choice(["t0", "t0", "t0", "t1"])) for one in people},
        "job": {(one, rng.choice("ab")) for one in people[:4]},
        "knows": {(one, rng.choice(people)) for one in people[2:]},
    }
    keys = {(one,): None for one in people}
    return Case(("p",), keys, modes, facts, 4, seed % 2 == 0, seed % 4 < 2)


def branch_case(seed):
    """Two long branches behind one hop, which some keys share."""
    rng = random.Random(seed)
    modes, facts = [("holder", ["+k", "-c"])], defaultdict(set)
    facts["holder"] = {(f"k{n}", f"c{n % 3}") for n in range(4)}
    for part in "order", "ticket":
        modes += [(part, ["+c", f"-{part}"]), (f"{part}_kind", [f"+{part}", "#v"])]
        for holder in "c0", "c1", "c2":
            for name in [f"{holder}{part}{n}" for n in range(rng.randint(1, 4))]:
                facts[part].add((holder, name))
                facts[f"{part}_kind"].add((name, rng.choice("ab")))
    keys = {(f"k{n}",): None for n in range(4)}
    return Case(("k",), keys, modes, facts, 5, seed % 2 == 0, seed % 4 < 2)


def cycle_case(seed):
    """Nearly all the pairs of a key's events, mostly from the earlier to the later."""
    rng = random.Random(seed)
    signs = rng.choice(["+-", "++", "--"])
    modes = [("event", ["+k", "-e"]), ("before", [f"{sign}e" for sign in signs]), ("red", ["+e"])]
    facts = defaultdict(set)
    for key in "k0", "k1", "k2":
        events = [f"{key}e{n}" for n in range(rng.randint(3, 5))]
        facts["event"] |= {(key, event) for event in events}
        facts["red"] |= {(event,) for event in rng.sample(events, 2)}
        for one, two in permutations(events, 2):
            if rng.random() < (0.95 if one < two else 0.1):
                facts["before"].add((one, two))
    keys = dict.fromkeys([("k0",), ("k1",), ("k2",)])
    return Case(("k",), keys, modes, facts, 4, seed % 2 == 0, seed % 4 < 2)


def closed_queries(case, min_count=1):
    """Maps the normal form of each closed frequent query to the set of keys that it covers."""
    kinds = sorted({slot[1:] for _, slots in case.modes for slot in slots if slot[0] in "+-"})
    found = {}
    for extra in range(case.max_vars - len(case.key_types) + 1):
        for chosen in combinations_with_replacement(kinds, extra):
            types = (*case.key_types, *chosen)
            literals = language_literals(case, types)
            if not in_language(case, types, literals, literals):
                continue
            rows = answer_types(case, types, literals)
            for query in _intersections(case, types, literals, {held for _, held in rows}):
                keys = {key for key, held in rows if query <= held}
                if len(keys) >= min_count:
                    found[normal_form(query, types, len(case.key_types))] = keys
    return found


def tallies(case, found):
    """The count and the class counts of each query."""
    return {
        query: (len(keys), dict(Counter(filter(None, map(case.keys.get, keys)))))
        for query, keys in found.items()
    }


def observed(result):
    """A result in the shape of `tallies`."""
    arity = len(parse(result[0].literals[0])[1]) if len(result) else 0
    found = {
        normal_form(map(parse, query.literals[1:]), query.types, arity): (
            query.count,
            {name: count for name, count in query.classes.items() if count},
        )
        for query in result
    }
    assert len(found) == len(result), "a query was reported twice"
    return found


def parse(text):
    name, args = re.fullmatch(r"(\w+)\((.*)\)", text).groups()
    return name, tuple(ord(arg) - ord("A") if arg.isupper() else arg for arg in args.split(","))


def normal_form(literals, types, key_arity):
    literals, forms = list(literals), []
    for order in permutations(range(key_arity, len(types))):
        names = dict(enumerate([*range(key_arity), *order]))
        renamed = [(name, tuple(str(names.get(a, a)) for a in args)) for name, args in literals]
        kinds = tuple(types[old] for old in sorted(names, key=names.get))
        forms.append((kinds, tuple(sorted(renamed))))
    return min(forms)


def language_literals(case, types):
    """Maps each literal over variables of these types to the input variables of each mode."""
    literals = {}
    for name, slots in case.modes:
        choices = [
            [variable for variable, kind in enumerate(types) if kind == slot[1:]]
            if slot[0] in "+-"
            else {row[place] for row in case.facts[name]}
            if slot[0] == "#"
            else [slot]
            for place, slot in enumerate(slots)
        ]
        for args in product(*choices):
            inputs = {arg for arg, slot in zip(args, slots, strict=True) if slot[0] == "+"}
            literals.setdefault((name, args), []).append(inputs)
    return literals


def answer_types(case, types, literals):
    """For each key and each way to bind the other variables: the literals that hold."""
    domains = defaultdict(set)
    for name, slots in case.modes:
        for place, slot in enumerate(slots):
            domains[slot[1:]] |= {row[place] for row in case.facts[name]}
    projected = {
        name: {(*row[:-1], "_") for row in rows} | rows for name, rows in case.facts.items()
    }
    rows = set()
    for key in case.keys:
        own = [_near(case, key, domains[kind]) for kind in types[len(key) :]]
        for others in product(*own):
            values = (*key, *others)
            typed = list(zip(types, values, strict=True))
            if case.distinct and any(typed.count(pair) > 1 for pair in typed[len(key) :]):
                continue
            binding = dict(enumerate(values))
            held = [
                (name, args)
                for name, args in literals
                if tuple(binding.get(arg, arg) for arg in args) in projected[name]
            ]
            rows.add((key, frozenset(held)))
    return rows


def _near(case, key, values):
    """Leave out the values that no chain of facts joins to the key."""
    near, rows = set(key), [set(row) - {"a", "b"} for rows in case.facts.values() for row in rows]
    for _ in range(case.max_vars):
        near = near.union(*(row for row in rows if row & near))
    return values & near


def in_language(case, types, literals, query):
    key = set(range(len(case.key_types)))
    variables = {literal: {a for a in literal[1] if isinstance(a, int)} for literal in query}
    linked, piece = set(key), {len(key)}
    for _ in types:
        for literal, own in variables.items():
            if own & linked and any(inputs <= linked for inputs in literals[literal]):
                linked |= own
            if own & piece:
                piece |= own - key
    every = set(range(len(types)))
    return linked == every and (not case.connected or every <= piece | key)


def _intersections(case, types, literals, held_sets):
    """What is not in the language has no subset that is, so it can be dropped at once."""
    found = set()
    for held in held_sets:
        if in_language(case, types, literals, held):
            meets = {held & other for other in found} - found
            found |= {held, *(meet for meet in meets if in_language(case, types, literals, meet))}
    return found


def short_queries(case, max_literals):
    """Maps each set of keys that a short query covers to the least (literals, variables) of one."""
    kinds = sorted({slot[1:] for _, slots in case.modes for slot in slots if slot[0] in "+-"})
    found = {}
    for extra in range(case.max_vars - len(case.key_types) + 1):
        for chosen in combinations_with_replacement(kinds, extra):
            types = (*case.key_types, *chosen)
            literals = language_literals(case, types)
            if not in_language(case, types, literals, literals):
                continue
            rows = list(answer_types(case, types, literals))
            for query, keys in _subsets(sorted(literals, key=str), rows, max_literals):
                size = len(query), len(types)
                if size < found.get(keys, (99,)) and in_language(case, types, literals, query):
                    found[keys] = size
    return found


def _subsets(literals, rows, room, query=()):
    if rows:
        yield query, frozenset(key for key, _ in rows)
        for place, literal in enumerate(literals if room else ()):
            kept = [row for row in rows if literal in row[1]]
            yield from _subsets(literals[place + 1 :], kept, room - 1, (*query, literal))


def covered(case, literals, types):
    """The keys of a query, given as the texts of its literals without the key atom."""
    rows = answer_types(case, types, language_literals(case, types))
    return frozenset(key for key, held in rows if {*map(parse, literals)} <= held)


def rich_case(seed):
    """Many keys, each with a small graph of its own, so that few queries have the same keys."""
    rng = random.Random(seed)
    signs = rng.choice(["+-", "--", "++", "+-"])
    modes = [
        ("own", ["+k", "-s"]),
        ("next", [f"{sign}s" for sign in signs]),
        ("tint", ["+s", "#c"]),
        ("tag", ["+k", "#c"]),
    ]
    facts, keys = defaultdict(set), {}
    for number in range(rng.randint(14, 24)):
        key, parts = f"k{number}", [f"k{number}s{n}" for n in range(3)]
        keys[key,] = ("pos", "neg", rng.choice(["pos", "neg"]))[min(number, 2)]
        facts["own"] |= {(key, rng.choice(parts)) for _ in range(2)}
        facts["next"] |= {(rng.choice(parts), rng.choice(parts)) for _ in range(rng.randint(1, 4))}
        facts["tint"] |= {(rng.choice(parts), rng.choice("ab")) for _ in range(3)}
        facts["tag"] |= {(key, rng.choice("ab")) for _ in range(2)}
    return Case(("k",), keys, modes, facts, rng.choice([3, 4]), seed % 2 == 0, seed % 4 < 2)

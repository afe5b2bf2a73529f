"""The candidates of a stem, with how many rows and keys have each, from one pass over its entries.

    parent(ann, bob). parent(ann, jim). male(bob). male(jim). parent(sue, eve). female(eve).

The stem `parent(A,B)` gets the candidates `male(B)`, in 2 rows of 1 key, and `female(B)`, in 1.
"""

import cython
from cython import Py_ssize_t
from cython.cimports.mrdm.search.stems.arrays import LIVE

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer
    from mrdm.search.stems.matches import Matches
    from mrdm.search.stems.stem import Stem


class Counter:
    """The two `places` lead from the thread's numbers to the stem's, and are -1 outside `count`."""

    def __init__(self, matches: Matches) -> None:
        self.matches = matches
        self.match_places = Buffer()
        self.literal_places = Buffer()
        self.key_ends = Buffer(8)
        self.firsts = Buffer()

    def count(self, stem: Stem, statuses: Buffer) -> cython.int:
        """`statuses` has pairs of a literal and the status that the stem inherits for it."""
        stem.matches.size = stem.members.size = stem.candidates.size = 0
        self.match_places.pad(self.matches.known.size, -1)
        self.literal_places.pad(self.matches.traits.size, -1)
        self.firsts.reserve(self.matches.known.size + 1)
        self._list_keys(stem)
        for key in range(stem.keys.size):
            self._count_key(stem, key, self.key_ends.words[key], self.key_ends.words[key + 1])
        candidates, places = stem.candidates.data, self.literal_places.ints
        for index in range(stem.matches.size):
            match = stem.matches.data + index
            self.match_places.ints[match.known] = -1
            for member in range(match.first, match.end):
                candidates[stem.members.data[member].literal].rows += match.rows
        for index in range(0, statuses.size, 2):
            if places[statuses.ints[index]] >= 0:
                candidates[places[statuses.ints[index]]].status = statuses.ints[index + 1]
        for index in range(stem.candidates.size):
            places[candidates[index].literal] = -1
        return 0

    def _list_keys(self, stem: Stem) -> cython.int:
        rows: Py_ssize_t = stem.row_ends.size - 1
        most: Py_ssize_t = min(rows, self.matches.shared.graph.keys.size)
        stem.keys.reserve(most)
        self.key_ends.reserve(most + 1)
        keys, ends, width = stem.keys.ints, self.key_ends.words, 1 + stem.variables
        last: Py_ssize_t = -1
        key: cython.int = -1
        ends[0] = 0
        for row in range(rows):
            before, key = key, stem.rows.ints[row * width]
            last += key != before
            keys[last], ends[last + 1] = key, stem.row_ends.words[row + 1]
        stem.keys.size = last + 1
        return 0

    def _count_key(
        self, stem: Stem, key: cython.int, first: Py_ssize_t, end: Py_ssize_t
    ) -> cython.int:
        entries, places, firsts = stem.entries.data, self.match_places.ints, self.firsts.ints
        matches = stem.matches.data
        fresh: Py_ssize_t = 0
        for index in range(first, end):
            place: cython.int = places[entries[index].match]
            if place < 0:
                place = self._meet(stem, entries[index].match)
                matches = stem.matches.data
            match = matches + place
            entries[index].match = firsts[fresh] = place
            fresh += match.last_key != key
            match.last_key = key
            match.rows += 1
        members, candidates = stem.members.data, stem.candidates.data
        for index in range(fresh):
            match = matches + firsts[index]
            for member in range(match.first, match.end):
                candidate = candidates + members[member].literal
                candidate.keys += candidate.last_key != key
                candidate.last_key = key
        return 0

    def _meet(self, stem: Stem, known: cython.int) -> cython.int:
        """Add a match to the stem, and those of its members that are new."""
        place: cython.int = stem.matches.size
        self.match_places.ints[known] = place
        stem.matches.add(1)
        match, source = stem.matches.data + place, self.matches.known.data + known
        match.known, match.last_key, match.rows, match.first = known, -1, 0, stem.members.size
        stem.members.extend(self.matches.members.data + source.first, source.end - source.first)
        match.end = stem.members.size
        stem.candidates.reserve(stem.candidates.size + match.end - match.first)
        places = self.literal_places.ints
        for index in range(match.first, match.end):
            literal = stem.members.data[index].literal
            if places[literal] < 0:
                places[literal] = stem.candidates.size
                candidate = stem.candidates.data + stem.candidates.size
                stem.candidates.size += 1
                candidate.literal, candidate.traits = literal, self.matches.traits.data[literal]
                candidate.keys = candidate.rows = candidate.first = candidate.end = 0
                candidate.steps = candidate.steps_end = candidate.key_set = 0
                candidate.last_key, candidate.status = -1, LIVE
            stem.members.data[index].literal = places[literal]
        return place

cimport cython
from mrdm.runtime.buffers cimport Buffer
from mrdm.runtime.sequences cimport Sequences
from mrdm.search.shared cimport Shared
from mrdm.search.witnesses.lookups cimport KnownLookups
from mrdm.search.witnesses.narrowing cimport Narrower
from mrdm.search.witnesses.plan cimport MOST_SEPARATORS, Plan, p_Constraint, p_Level
from mrdm.search.witnesses.sets cimport bits_at, p_ObjectSet

cdef enum:
    HINTS = 4096

# That an object failed for a variable.
cdef struct Failure:
    unsigned long long stamp  # that of the query, or of the key if it holds for just that one
    int variable, value

# What the search from one level on came to, for these objects of its separator.
cdef struct Outcome:
    unsigned long long stamp, conflict  # the conflict is 0 for a success
    int depth
    int values[MOST_SEPARATORS]

ctypedef Failure* p_Failure
ctypedef Outcome* p_Outcome

@cython.final
cdef class Solver:
    cdef Shared shared
    cdef KnownLookups lookups
    cdef Plan plan
    cdef Narrower narrower
    cdef Buffer failures, outcomes, waiting, marks
    cdef p_Constraint constraints
    cdef int answer[65]  # the last stays 0
    cdef int hints[HINTS]
    cdef int arity
    cdef bint distinct, keys_are_objects, is_hopeless
    cdef unsigned long long conflict, query_stamp, key_stamp, key_variables

    cdef int load(self, Buffer literals, int variables, int* failing) except -1 nogil
    cdef int has_answer(self, int key) except -1 nogil
    cdef int sift(self, Buffer literals, int variables, unsigned long long* keys, int count) except -1 nogil
    cdef int _narrow(self, unsigned long long* keys) except -1 nogil
    cdef void _share(self, int variables) noexcept nogil
    cdef bint holds(self, int* literal, int* answer) noexcept nogil
    cdef inline bint _runs_short(self, p_Level level, p_Constraint least) noexcept nogil
    cdef int _search(self, int depth) except -1 nogil
    cdef inline p_Constraint _look_up(self, p_Level level) noexcept nogil
    cdef inline int _set_of(self, p_Constraint constraint) noexcept nogil
    cdef inline int _choose(self, int depth, p_Constraint least) except -1 nogil
    cdef inline unsigned long long _objection(self, int depth, int value) noexcept nogil
    cdef inline p_Failure _failure(self, int variable, int value) noexcept nogil
    cdef inline p_Outcome _outcome(self, int depth, int* values) noexcept nogil

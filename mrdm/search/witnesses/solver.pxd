cimport cython
from mrdm.runtime.buffers cimport Buffer
from mrdm.runtime.sequences cimport Sequences
from mrdm.search.shared cimport Shared
from mrdm.search.witnesses.lookups cimport KnownLookups
from mrdm.search.witnesses.plan cimport Plan, p_Constraint, p_Level
from mrdm.search.witnesses.sets cimport bits_at

cdef enum:
    HINTS = 4096
    SOLVED = 64  # a note's subject is a variable, or this plus a depth

# That an object failed for a variable, or that as a separator it led to an answer.
cdef struct Note:
    unsigned long long stamp  # that of the query, or of the key if it holds for just that one
    int subject, value

ctypedef Note* p_Note

@cython.final
cdef class Solver:
    cdef Shared shared
    cdef KnownLookups lookups
    cdef Plan plan
    cdef Buffer notes
    cdef p_Constraint constraints
    cdef int answer[64]
    cdef int hints[HINTS]
    cdef int arity
    cdef bint distinct, is_hopeless
    cdef unsigned long long conflict, query_stamp, key_stamp, key_variables

    cdef int load(self, Buffer literals, int variables, int* failing) except -1 nogil
    cdef int has_answer(self, int key) except -1 nogil
    cdef bint holds(self, int* literal, int* answer) noexcept nogil
    cdef int _search(self, int depth) except -1 nogil
    cdef inline p_Constraint _look_up(self, p_Level level) noexcept nogil
    cdef int _set_of(self, p_Constraint constraint) noexcept nogil
    cdef inline int _choose(self, int depth, p_Constraint least) except -1 nogil
    cdef inline unsigned long long _objection(self, int depth, int value) noexcept nogil
    cdef inline p_Note _note(self, int subject, int value) noexcept nogil
    cdef inline void _write(self, int subject, int value, unsigned long long stamp) noexcept nogil
    cdef inline unsigned long long _read(self, int subject, int value) noexcept nogil

cimport cython
from mrdm.runtime.buffers cimport Buffer
from mrdm.runtime.sequences cimport Sequences

cdef enum:
    WORTH_REMEMBERING = 48     # with less work, a call is as quick to repeat as to look up
    MOST_REMEMBERED = 500000   # calls, for each thread

# These are the values of `subgoals`, as rows of words.
cdef struct Subgoal:
    long long arity, first_source, end_source, first_call, end_call
    unsigned long long unequal, adds

cdef struct Source:
    long long lookup, first_given, given
    long long offset, low, high  # `high` is 0 if its sets are in the hash table
    long long place, end  # what is left of its set

cdef struct Call:
    unsigned long long subgoal, arguments, may_repeat
    long long weight

ctypedef Subgoal* p_Subgoal
ctypedef Source* p_Source
ctypedef Call* p_Call

@cython.final
cdef class FlatSubgoals:
    cdef Buffer subgoals, sources, calls, variables
    cdef Sequences sets
    cdef Buffer starts, ranges, bits

    cdef int _add_sets(self, int lookup, Buffer rows, Py_ssize_t width, long long offset, bint is_dense) except -1

@cython.final
cdef class Join:
    cdef public bint stopped
    cdef bint counting
    cdef FlatSubgoals flat
    cdef p_Subgoal subgoals
    cdef p_Source sources
    cdef p_Call calls
    cdef Sequences remembered
    cdef Buffer own_sources, counts, costly
    cdef long long work

    cdef double answers(self, int number, int* objects) except? -1 nogil
    cdef inline p_Source _look_up(self, p_Subgoal subgoal, int* objects) noexcept nogil
    cdef inline unsigned long long _meet(self, p_Subgoal subgoal, int start, unsigned long long bits, p_Source known) noexcept nogil
    cdef double _add(self, p_Subgoal subgoal, int* objects) except? -1 nogil
    cdef inline double _multiply(self, p_Subgoal subgoal, int* objects) except? -1 nogil
    cdef double _call(self, p_Call call, int* objects) except? -1 nogil

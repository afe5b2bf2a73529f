from mrdm.runtime.buffers cimport Buffer

cdef class Measure:
    cdef double score(self, int count, double total, double floor) noexcept nogil
    cdef double bound(self, int count, double gains, double squares) noexcept nogil

cdef class ChiSquare(Measure):
    cdef double keys, few, many

    cdef double score(self, int count, double total, double floor) noexcept nogil
    cdef double bound(self, int count, double gains, double squares) noexcept nogil
    cdef inline double _spread(self, double count) noexcept nogil

cdef class Fisher(Measure):
    cdef int keys, hits
    cdef double rate, deviation
    cdef Buffer log_factorials

    cdef double score(self, int count, double total, double floor) noexcept nogil
    cdef double bound(self, int count, double gains, double squares) noexcept nogil
    cdef inline double _log_choose(self, int n, int k) noexcept nogil

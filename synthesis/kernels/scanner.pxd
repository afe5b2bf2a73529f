cimport cython
from mrdm.runtime.buffers cimport Buffer
from mrdm.runtime.sequences cimport Sequences

@cython.final
cdef class Scanner:
    cdef bytes text
    cdef unsigned char* begin
    cdef unsigned char* at
    cdef unsigned char* end  # a bytes object has a NUL here, which stops every loop
    cdef bint patterns
    cdef Sequences words
    cdef Buffer word, known, starts, offsets
    cdef tuple cells
    cdef int* items
    cdef long long* units
    cdef Py_ssize_t item_count, unit_count
    cdef readonly int scale
    cdef readonly list directives
    cdef int _line(self) except -1 nogil
    cdef int _transaction(self) except -1 nogil
    cdef int _pattern(self) except -1 nogil
    cdef int _skip_support(self) except -1 nogil
    cdef int _skip_number(self, const char* complaint) except -1 nogil
    cdef int _item(self) except -1 nogil
    cdef int _intern(self, unsigned char* start) except -1 nogil
    cdef int _finish_word(self, bint quoted) except -1 nogil
    cdef int _utility(self) except -1 nogil
    cdef int _rescale(self, long long scale) except -1 nogil
    cdef inline Py_ssize_t _shifted(self, long long units, long long places) except -1 nogil
    cdef inline unsigned char _skip_blanks(self) noexcept nogil
    cdef bint _sees(self, const char* text, int size) noexcept nogil
    cdef int _fail(self, const char* complaint) except -1 nogil

cdef bint _is_digit(unsigned char byte) noexcept nogil

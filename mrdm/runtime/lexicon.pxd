cimport cython

from mrdm.runtime.buffers cimport Buffer

cdef unsigned int _hash(unsigned char* text, Py_ssize_t length) noexcept

@cython.final
cdef class Lexicon:
    cdef readonly int size
    cdef Buffer pool, starts, slots
    cdef list decoded

    cdef int intern(self, unsigned char* text, Py_ssize_t length) except -1
    cdef int intern_text(self, object text) except -1
    cdef unsigned char* at(self, int number) noexcept
    cdef Py_ssize_t length(self, int number) noexcept
    cpdef str text(self, int number)
    cdef int intern_spans(self, unsigned char* text, Buffer spans, Buffer numbers) except -1
    cdef unsigned long long* _home(self, unsigned int code) noexcept
    cdef int _intern(self, unsigned char* text, Py_ssize_t length, unsigned int code) except -1
    cdef int _grow(self) except -1

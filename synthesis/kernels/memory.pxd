cimport cython

cdef extern from *:
    void prefetch "__builtin_prefetch"(const void*) noexcept nogil

@cython.final
cdef class Buffer:
    cdef char* data
    cdef Py_ssize_t size, capacity
    cdef void* room(self, Py_ssize_t size) except NULL nogil
    cdef void* extend(self, Py_ssize_t size) except NULL nogil
    cdef void* zeroed(self, Py_ssize_t size) except NULL nogil

cdef int* ints(object array) except? NULL
cdef long long* longs(object array) except? NULL
cdef void* contents(object array, Py_ssize_t itemsize) except? NULL

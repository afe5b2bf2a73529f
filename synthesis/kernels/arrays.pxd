from mrdm.runtime.buffers cimport Buffer

cdef int* ints(object array) except? NULL
cdef long long* longs(object array) except? NULL
cdef void* address(object array, Py_ssize_t itemsize) except? NULL
cdef object view(Buffer buffer, object dtype)

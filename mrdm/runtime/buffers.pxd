cdef class Buffer:
    cdef int* ints
    cdef unsigned long long* words
    cdef long long* longs
    cdef double* doubles
    cdef void** typed
    cdef readonly Py_ssize_t size
    cdef Py_ssize_t capacity, item_size

    cdef int view(self, void* data, Py_ssize_t item_size) except -1
    cdef int trim(self) except -1 nogil
    cdef int _resize(self, Py_ssize_t capacity) except -1 nogil
    cdef inline void _move_to(self, void* memory) noexcept nogil
    cdef int reserve(self, Py_ssize_t size) except -1 nogil
    cdef int* add(self, Py_ssize_t count) except NULL nogil
    cdef inline int* _append(self, Py_ssize_t count) except NULL nogil
    cdef int push(self, int value) except -1 nogil
    cdef int push_word(self, unsigned long long value) except -1 nogil
    cdef int push_double(self, double value) except -1 nogil
    cdef int extend(self, void* items, Py_ssize_t count) except -1 nogil
    cdef int assign(self, Buffer other) except -1 nogil
    cdef void trade(self, Buffer other) noexcept nogil
    cdef int pad(self, Py_ssize_t size, int byte) except -1 nogil

cdef void* data_of(object array) except NULL
cdef void sort_words(unsigned long long* words, Py_ssize_t count) noexcept nogil
cdef bint contains(int* values, int count, int value) noexcept nogil

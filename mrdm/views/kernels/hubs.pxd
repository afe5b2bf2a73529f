cimport cython
from mrdm.kernel.buffers cimport Buffer, sort_words
from mrdm.kernel.sequences cimport Sequences
from mrdm.views.kernels.target cimport Target

@cython.final
cdef class Hubs:
    cdef readonly object fans
    cdef Target target
    cdef Buffer kinds, places, groups, sorted

    cdef int _find_kinds(self) except -1
    cdef int _list_end(self, int first, int end) noexcept
    cdef int _group(self, int first, int end, int slot) except -1

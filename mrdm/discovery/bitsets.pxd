from mrdm.runtime.buffers cimport Buffer

cdef void set_bits(Buffer keys, unsigned long long* words) noexcept nogil

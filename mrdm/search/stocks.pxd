cdef unsigned long long stock_of(int* literals, int count, int stride) noexcept nogil
cdef unsigned long long well_stocked(unsigned long long* stocks, unsigned long long keys, unsigned long long need) noexcept nogil

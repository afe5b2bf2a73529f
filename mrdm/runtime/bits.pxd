cdef extern from *:
    const unsigned long long ONE "1ULL"
    const unsigned long long EVERY_BIT "(~0ULL)"
    # 2^64 over the golden ratio: multiplying by it spreads a number over the high bits.
    const unsigned long long SPREAD "0x9E3779B97F4A7C15ULL"
    int lowest_bit "__builtin_ctzll" (unsigned long long) noexcept nogil
    int leading_zeros "__builtin_clzll" (unsigned long long) noexcept nogil
    int bit_count "__builtin_popcountll" (unsigned long long) noexcept nogil
    void prefetch "__builtin_prefetch" (void*) noexcept nogil

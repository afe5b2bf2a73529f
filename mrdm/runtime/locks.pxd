cdef extern from "<sched.h>":
    int sched_yield() noexcept nogil
    int test_and_set "__sync_lock_test_and_set" (int*, int) noexcept nogil
    void unlock "__sync_lock_release" (int*) noexcept nogil

cdef void lock(int* flag) noexcept nogil

"""A spin lock. Its holders do a few nanoseconds of work, far less than a sleep would cost."""

import cython

if not cython.compiled:
    from cython.cimports.sched import sched_yield, test_and_set


def lock(flag: cython.p_int) -> cython.void:
    while test_and_set(flag, 1):
        sched_yield()

"""The arrays of stems. The `.pxd` beside this file describes their elements."""

import cython
from cython import address, sizeof
from cython.cimports.mrdm.search.stems.arrays import (
    Candidate,
    Entry,
    KnownMatch,
    Member,
    Occurrence,
    Route,
    StemMatch,
    Step,
    Trait,
    p_Candidate,
    p_Entry,
    p_KnownMatch,
    p_Member,
    p_Occurrence,
    p_Route,
    p_StemMatch,
    p_Step,
    p_Trait,
)

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer


class KnownMatches(Buffer):
    data: p_KnownMatch

    def __init__(self) -> None:
        self.view(address(self.data), sizeof(KnownMatch))


class Members(Buffer):
    data: p_Member

    def __init__(self) -> None:
        self.view(address(self.data), sizeof(Member))


class Traits(Buffer):
    data: p_Trait

    def __init__(self) -> None:
        self.view(address(self.data), sizeof(Trait))


class Entries(Buffer):
    data: p_Entry

    def __init__(self) -> None:
        self.view(address(self.data), sizeof(Entry))


class StemMatches(Buffer):
    data: p_StemMatch

    def __init__(self) -> None:
        self.view(address(self.data), sizeof(StemMatch))


class Candidates(Buffer):
    data: p_Candidate

    def __init__(self) -> None:
        self.view(address(self.data), sizeof(Candidate))


class Steps(Buffer):
    data: p_Step

    def __init__(self) -> None:
        self.view(address(self.data), sizeof(Step))


class Occurrences(Buffer):
    data: p_Occurrence

    def __init__(self) -> None:
        self.view(address(self.data), sizeof(Occurrence))


class Routes(Buffer):
    data: p_Route

    def __init__(self) -> None:
        self.view(address(self.data), sizeof(Route))

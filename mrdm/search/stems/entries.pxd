cimport cython
from mrdm.runtime.buffers cimport Buffer, contains
from mrdm.search.stems.matches cimport Matches
from mrdm.search.stems.stem cimport Stem
from mrdm.search.stems.inheritance cimport Inheritance
from mrdm.search.shared cimport Shared
from mrdm.queries.graph cimport FactGraph
from mrdm.search.stems.repeats cimport Repeats
from mrdm.search.stems.arrays cimport Entries, Recent, p_Entry
from mrdm.queries.edges cimport p_Edge, p_Vertex

@cython.final
cdef class EntryWriter:
    cdef FactGraph graph
    cdef Matches matches
    cdef Inheritance inheritance
    cdef Buffer holder_store
    cdef Repeats repeats
    cdef bint distinct, wants_new, merges
    cdef int old, variables, row, way_back, origin, plain_from
    cdef int* answer
    cdef unsigned long long* holders
    cdef p_Vertex vertices
    cdef p_Edge edges
    cdef void* entries
    cdef p_Entry limit
    cdef Recent recent[1024]
    cdef Recent onward[64]

    cdef void begin(self, int old, int variables, Entries entries) noexcept nogil
    cdef int skip_way_back(self, Stem parent, int match, Stem stem) except -1 nogil
    cdef int fill(self, Stem parent, int* sources, Py_ssize_t count, Stem stem) except -1 nogil
    cdef int describe(self, int* answer, int variables, Entries entries) except -1 nogil
    cdef p_Entry _scan_new(self, p_Entry out) except NULL nogil
    cdef inline void _hold(self) noexcept nogil
    cdef inline void _release(self) noexcept nogil
    cdef p_Entry _grow(self, p_Entry out, Py_ssize_t count) except NULL nogil
    cdef inline p_Entry _inherit(self, Stem parent, p_Entry entry, p_Entry end, p_Entry out) except NULL nogil
    cdef bint _takes_new_object(self, int payload) noexcept nogil
    cdef inline bint _is_plain(self, p_Vertex vertex) noexcept nogil
    cdef inline p_Entry _scan_onward(self, p_Vertex vertex, unsigned long long sketch, p_Entry out) except NULL nogil
    cdef inline int _write(self, p_Edge edge, unsigned long long own, unsigned long long mask, p_Entry out) except -1 nogil
    cdef inline p_Entry _scan(self, int variable, p_Entry out) except NULL nogil
    cdef inline p_Entry _scan_pairs(self, int variable, p_Edge edge, Py_ssize_t count, p_Entry out) except NULL nogil
    cdef p_Entry _scan_any(self, int variable, p_Entry out) except NULL nogil
    cdef p_Entry _scan_run(self, int variable, p_Edge edge, p_Entry out) except NULL nogil
    cdef p_Entry _scan_wide(self, int variable, p_Edge edge, p_Entry out) except NULL nogil
    cdef p_Entry _emit(self, int variable, p_Edge edge, unsigned long long* masks, p_Entry out) except NULL nogil

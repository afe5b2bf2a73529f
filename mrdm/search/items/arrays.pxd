cimport cython
from mrdm.runtime.buffers cimport Buffer

# Up to 64 rows: of several whole keys, or a part of one key's.
cdef struct Block:
    int number, key
    unsigned long long ends  # the last row of each key
    Py_ssize_t first, end    # its row sets, one for each item that it has

# Some rows of one block. The owner is an item in a block's list, and a block in an item's.
cdef struct RowSet:
    unsigned long long rows
    int owner

cdef struct Item:
    int number, keys
    int leaves             # 0 for a literal, or n for the n-th leaf of a match
    Py_ssize_t first, end  # its extent: a row set for each block that has it
    bint done              # whether every query with it is found

cdef struct ItemCount:
    int keys, last_key, blocks, local

ctypedef Block* p_Block
ctypedef RowSet* p_RowSet
ctypedef Item* p_Item
ctypedef ItemCount* p_ItemCount

@cython.final
cdef class Blocks(Buffer):
    cdef p_Block data

@cython.final
cdef class RowSets(Buffer):
    cdef p_RowSet data

@cython.final
cdef class Items(Buffer):
    cdef p_Item data

@cython.final
cdef class ItemCounts(Buffer):
    cdef p_ItemCount data

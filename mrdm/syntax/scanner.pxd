cimport cython

from mrdm.runtime.buffers cimport Buffer
from mrdm.runtime.lexicon cimport Lexicon

cdef bint _is_lower(unsigned char byte) noexcept
cdef bint _is_digit(unsigned char byte) noexcept
cdef bint _is_word(unsigned char byte) noexcept
cdef bint _is_symbol(unsigned char byte) noexcept
cdef bint _is_space(unsigned char byte) noexcept
cdef bint _is_usual(unsigned char* text, Py_ssize_t length) noexcept
cdef bint _is_plain_word(unsigned char* text, Py_ssize_t length) noexcept
cdef bint _needs_quotes(unsigned char* text, Py_ssize_t length) noexcept
cdef bint _is_number(unsigned char* text, Py_ssize_t length) noexcept

@cython.final
cdef class Scanner:
    cdef object source
    cdef unsigned char* text
    cdef Py_ssize_t size, digit_id, counted, line
    cdef bint unwraps
    cdef Lexicon pieces, predicates
    cdef list groups
    cdef Buffer spans

    cdef int file_facts(self, Buffer facts) except -1
    cdef int add_piece(self, Py_ssize_t start, Py_ssize_t end) except -1
    cdef Py_ssize_t read_fact(self, Py_ssize_t start) except -2
    cdef Py_ssize_t read_argument(self, Py_ssize_t start) except -2
    cdef Py_ssize_t skip_clause(self, Py_ssize_t at) noexcept
    cdef inline bint is_full_stop(self, Py_ssize_t at) noexcept
    cdef bint ends_directive(self, Py_ssize_t at) noexcept
    cdef Py_ssize_t skip_wrapped_name(self, Py_ssize_t start, Py_ssize_t at) noexcept
    cdef inline bint opens_comment(self, Py_ssize_t at) noexcept
    cdef Py_ssize_t skip_layout(self, Py_ssize_t at) noexcept
    cdef Py_ssize_t skip_token(self, Py_ssize_t start) noexcept
    cdef Py_ssize_t skip_quoted_number(self, Py_ssize_t start, Py_ssize_t at) noexcept
    cdef Py_ssize_t skip_character(self, Py_ssize_t at, unsigned char quote) noexcept

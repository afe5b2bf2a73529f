"""Memory that the kernels share with numpy."""

from typing import Any

import cython
from cython.cimports.cpython.buffer import (
    PyBUF_C_CONTIGUOUS,
    PyBuffer_FillInfo,
    PyBuffer_Release,
    PyObject_GetBuffer,
)
from cython.cimports.libc.stdlib import free, realloc
from cython.cimports.libc.string import memset


class Buffer:
    """Bytes that grow without the GIL. `numpy.frombuffer` views them once they have stopped."""

    data: cython.p_char
    size: cython.Py_ssize_t
    capacity: cython.Py_ssize_t

    def room(self, size: cython.Py_ssize_t) -> cython.p_void:
        """Where `size` more bytes can go. Earlier pointers into the buffer become invalid."""
        if self.size + size >= self.capacity:
            capacity: cython.Py_ssize_t = max(self.size + size + 64, 2 * self.capacity)
            data: cython.p_void = realloc(self.data, capacity)
            if not data:
                raise MemoryError
            self.data = cython.cast(cython.p_char, data)
            self.capacity = capacity
        return self.data + self.size

    def extend(self, size: cython.Py_ssize_t) -> cython.p_void:
        """Like `room`, and the bytes count as used."""
        end: cython.p_void = self.room(size)
        self.size += size
        return end

    def zeroed(self, size: cython.Py_ssize_t) -> cython.p_void:
        """Replace the contents with `size` zero bytes."""
        self.size = 0
        start: cython.p_void = memset(self.extend(size), 0, size)
        return start

    def __getbuffer__(self, view: cython.pointer[cython.Py_buffer], flags: cython.int) -> None:
        self.room(0)
        PyBuffer_FillInfo(view, self, self.data, self.size, 0, flags)

    def __dealloc__(self) -> None:
        free(self.data)


def ints(array: Any) -> cython.p_int:
    return cython.cast(cython.p_int, contents(array, 4))


def longs(array: Any) -> cython.p_longlong:
    return cython.cast(cython.p_longlong, contents(array, 8))


def contents(array: Any, itemsize: cython.Py_ssize_t) -> cython.p_void:
    """The address of a contiguous array, which the caller must keep alive."""
    view = cython.declare(cython.Py_buffer)
    PyObject_GetBuffer(array, cython.address(view), PyBUF_C_CONTIGUOUS)
    address: cython.p_void = view.buf
    found: cython.Py_ssize_t = view.itemsize
    PyBuffer_Release(cython.address(view))
    if found != itemsize:
        raise TypeError(f"expected elements of {itemsize} bytes, not {found}")
    return address

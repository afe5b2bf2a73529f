"""From numpy's arrays to pointers, and from buffers to arrays, without a copy."""

from types import SimpleNamespace
from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t, cast, p_int, p_longlong, p_void, size_t

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer


def ints(array: Any) -> p_int:
    return cast(p_int, address(array, 4))


def longs(array: Any) -> p_longlong:
    return cast(p_longlong, address(array, 8))


def address(array: Any, itemsize: Py_ssize_t) -> p_void:
    """The caller must keep the array alive."""
    if array.itemsize != itemsize or not array.flags.c_contiguous:
        raise TypeError(f"expected contiguous elements of {itemsize} bytes")
    return cast(p_void, cast(size_t, array.ctypes.data))


def view(buffer: Buffer, dtype: Any) -> Any:
    """The buffer must not grow any more."""
    data, size = (cast(size_t, buffer.ints), False), buffer.size * buffer.item_size
    interface = {"data": data, "shape": (size,), "typestr": "|u1", "version": 3}
    return np.asarray(SimpleNamespace(__array_interface__=interface, owner=buffer)).view(dtype)

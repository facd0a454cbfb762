"""Checks arrays before the library reads through their addresses."""

import ctypes
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import ArgumentError

Floats = NDArray[np.float32]


def floats(name: str, values: ArrayLike, *shape: int | None) -> Floats:
    """Packed floats of this shape, in which None is any length."""
    array = np.require(values, np.float32, ["C", "A", "E"])
    if array.ndim != len(shape) or any(
        wanted not in (None, length) for wanted, length in zip(shape, array.shape, strict=True)
    ):
        raise ArgumentError(f"{name} has the shape {array.shape}, not {shape}".replace("None", "N"))
    return array


def each(name: str, values: ArrayLike, count: int, *shape: int) -> Floats:
    """`count` values, from as many or from one for all."""
    if np.ndim(values) <= len(shape):
        values = np.broadcast_to(floats(name, values, *shape), (count, *shape))
    return floats(name, values, count, *shape)


def columns(name: str, matrices: ArrayLike, *shape: int | None) -> Floats:
    """NumPy's 4x4 matrices, column by column."""
    return np.ascontiguousarray(floats(name, matrices, *shape, 4, 4).swapaxes(-1, -2))


def matrix(column_major: Any) -> Floats:
    return np.array(column_major, np.float32).reshape(4, 4).T.copy()


def address(array: NDArray[Any] | None) -> Any:
    """A typed pointer that keeps the array alive."""
    if array is None:
        return None
    return array.ctypes.data_as(ctypes.POINTER(np.ctypeslib.as_ctypes_type(array.dtype)))


def repeat(struct: ctypes.Structure, count: int) -> tuple[Any, NDArray[Any]]:
    """Copies of a struct, as a C array and as NumPy's records in the same memory."""
    memory = bytearray(bytes(struct)) * count
    return (type(struct) * count).from_buffer(memory), np.frombuffer(memory, np.dtype(type(struct)))


def with_alpha(name: str, values: NDArray[Any], opaque: float) -> NDArray[Any]:
    if values.shape[-1:] not in ((3,), (4,)):
        raise ArgumentError(f"{name} has the shape {values.shape}: it needs 3 or 4 channels")
    rgba = np.full((*values.shape[:-1], 4), opaque, values.dtype)
    rgba[..., : values.shape[-1]] = values
    return rgba

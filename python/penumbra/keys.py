"""The library's tables of options and keys, and Python's values as their text."""

import ctypes
import functools
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import count, takewhile
from typing import Any, Literal

import numpy as np

from . import _api
from ._native import decode, encode, lib
from .errors import ArgumentError

Table = Literal["stage", "light", "material"]


@dataclass(frozen=True)
class Option:
    """A row of a table. Its name is the command's, with underscores for hyphens."""

    name: str
    kind: str
    """switch, choice, integer, numbers, color, size, text, path or repeated"""
    count: int
    """Of the numbers in a value."""
    words: tuple[str, ...]
    """That may stand as the value, such as "auto"."""
    default: str
    help: str


def constants(prefix: str) -> dict[str, int]:
    """An enumeration of the C API, by its members' last words."""
    return {
        name.removeprefix(prefix).lower(): value
        for name, value in vars(_api).items()
        if name.startswith(prefix)
    }


@functools.cache
def _read_table(table: Table) -> dict[str, Option]:
    which, length = constants("OPTIONS_")[table], ctypes.c_size_t()
    lib.pen_list_options(which, None, 0, length)
    rows = (_api.OptionInfo * length.value)(_api.OptionInfo())
    lib.pen_list_options(which, rows, len(rows), length)
    kinds = {value: name for name, value in constants("OPTION_").items()}

    def describe(row: _api.OptionInfo) -> Option:
        words = takewhile(bool, (row.words[i] for i in count()))
        name, texts = decode(row.name).replace("-", "_"), map(decode, (row.initial, row.help))
        return Option(name, kinds[row.kind], row.count, tuple(map(decode, words)), *texts)

    return {option.name: option for option in map(describe, rows)}


def options(table: Table = "stage") -> dict[str, Option]:
    """The options of a picture, or the keys of a light or of a material."""
    return dict(_read_table(table))


def is_repeated(name: str) -> bool:
    option = _read_table("stage").get(name)
    return option is not None and option.kind == "repeated"


def to_text(name: str, value: Any) -> str:
    if isinstance(value, str | os.PathLike):
        return os.fsdecode(value)
    numbers = np.asarray(value)
    if numbers.dtype.kind == "b" and not numbers.ndim:
        return "on" if value else "off"
    if numbers.dtype.kind not in "iuf":
        raise ArgumentError(f"{name}: {value!r} is neither text, a switch nor numbers")
    if numbers.size > 16:
        raise ArgumentError(f"{name}: only background and env take an image as an array")
    return ",".join(map(repr, numbers.ravel().tolist()))


def from_text(table: Table, name: str, text: str) -> Any:
    option = _read_table(table)[name.replace("-", "_")]
    if option.kind == "switch":
        return text == "on"
    number = int if option.kind in ("integer", "size") else float
    try:
        numbers = tuple(number(part) for part in text.replace("x", ",").split(","))
    except ValueError:
        return text
    return text if not option.count else numbers if len(numbers) > 1 else numbers[0]


def light_text(keys: str | Mapping[str, Any]) -> bytes:
    """What --light takes."""
    if isinstance(keys, str):
        return encode(keys)
    texts = {key: to_text(key, value) for key, value in keys.items() if value is not None}
    for key, text in texts.items():
        if '"' in key + text:
            raise ArgumentError(f"{key}: a new light's keys cannot hold a double quote")
    return encode(" ".join(f'"{key}={text}"' for key, text in texts.items()))


def items_of(value: Any) -> list[Any]:
    """The uses of a repeated option: none, one, or a list of them."""
    if value is None:
        return []
    is_one = isinstance(value, str | Mapping) or not isinstance(value, Iterable)
    return [value] if is_one else list(value)

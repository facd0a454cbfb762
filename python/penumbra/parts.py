"""What the things in a scene have in common."""

import ctypes
from collections.abc import Mapping
from typing import Any, ClassVar

from ._native import Stage, decode, encode, lib
from .errors import StaleError
from .keys import Table, from_text, options, to_text


class Part:
    """Refers to something in a scene. Two that refer to the same thing are equal."""

    __slots__ = ("_stage", "key")

    def __init__(self, stage: Stage, key: int) -> None:
        self._stage = stage
        self.key = key
        """The value of its id in the C API."""

    @property
    def name(self) -> str:
        name = self._stage.call(lib.pen_scene_get_name, self.key)
        if name is None:
            raise StaleError(f"the {type(self).__name__.lower()} has been removed")
        return decode(name)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Part) and (self._stage, self.key) == (other._stage, other.key)

    def __hash__(self) -> int:
        return hash(self.key)

    def __repr__(self) -> str:
        try:
            return f"<{type(self).__name__} {self.name!r}>"
        except StaleError:
            return f"<{type(self).__name__}, removed>"


class Keyed(Part):
    """A part whose attributes are the keys of one of the library's tables."""

    __slots__ = ()
    _table: ClassVar[Table]

    def _set(self, keys: Mapping[str, Any]) -> None:
        texts = [encode(f"{key}={to_text(key, value)}") for key, value in keys.items()]
        assignments = (ctypes.c_char_p * len(texts))(*texts)
        self._stage.call(lib.pen_stage_set_keys, self.key, assignments, len(texts))

    def __getattr__(self, name: str) -> Any:
        if name not in options(self._table):
            raise AttributeError(f"a {self._table} has no key {name!r}")
        text = self._stage.get_text(lib.pen_stage_get_key, self.key, encode(name))
        return from_text(self._table, name, text)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in Part.__slots__:
            super().__setattr__(name, value)
        else:
            self._set({name: value})

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *options(self._table)]

"""What draws: the CPU, or a GPU."""

import ctypes
from dataclasses import dataclass
from typing import TypeVar

from . import _api
from ._native import CALLBACKS, Handle, decode, encode, lib, run_long
from .keys import constants

SomeRenderer = TypeVar("SomeRenderer", bound="Renderer")


@dataclass(frozen=True)
class Adapter:
    name: str
    kind: str
    """discrete, integrated or software"""
    driver: str
    backend: str


def _adapter_of(info: _api.AdapterInfo) -> Adapter:
    kinds = {value: name for name, value in constants("ADAPTER_").items()}
    return Adapter(decode(info.name), kinds[info.kind], decode(info.driver), decode(info.backend))


def adapters() -> list[Adapter]:
    """All that can draw, the best first."""
    count = ctypes.c_size_t()
    lib.pen_list_adapters(None, 0, count)
    infos = (_api.AdapterInfo * (count.value + 1))(_api.AdapterInfo())
    lib.pen_list_adapters(infos, len(infos), count)
    return [_adapter_of(info) for info in infos[: count.value]]


class Renderer:
    """A device, for scenes to share. Without one, a scene makes its own when it first draws.

    It keeps the scene that it drew last, and uploads only what has changed in that.
    """

    def __init__(self, adapter: str | int = "auto") -> None:
        """`adapter` is "auto", "cpu", an index into adapters(), or a part of a name."""
        desc = _api.RendererDesc(adapter=encode(str(adapter)), **CALLBACKS)
        self.handle = run_long(
            lambda: Handle(lib.pen_renderer_create, desc, lib.pen_renderer_destroy)
        )

    @property
    def adapter(self) -> Adapter:
        info = _api.AdapterInfo()
        with self.handle.lock:
            lib.pen_renderer_get_adapter(self.handle.pointer, info)
        return _adapter_of(info)

    def close(self) -> None:
        """Frees the device now, without waiting for the garbage collector."""
        self.handle.close()

    def __enter__(self: SomeRenderer) -> SomeRenderer:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

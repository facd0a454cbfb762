"""Calls into the library: its errors, warnings and progress, and the life of its objects."""

import ctypes
import inspect
import logging
import os
import threading
import time
import warnings
import weakref
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from . import _api
from .errors import (
    BY_RESULT,
    ArgumentError,
    Error,
    InUseError,
    PenumbraWarning,
    StaleError,
    TimeLimitError,
)

T = TypeVar("T")
StrPath = str | os.PathLike[str]
Progress = Callable[[float], object]

_FOLDER = Path(__file__).parent
lib = ctypes.CDLL(str(_FOLDER / "lib" / "libpenumbra.so.0"))


def encode(text: StrPath) -> bytes:
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise ArgumentError(f"{text!r} holds a null character")
    return encoded


def decode(text: bytes | None) -> str:
    return (text or b"").decode(errors="replace")


def _check(result: _api.Result, *_call: object) -> Any:
    if result.value:
        raise BY_RESULT.get(result.value, Error)(decode(lib.pen_last_error()))


def _declare() -> None:
    for name, (returned, *arguments) in _api.SIGNATURES.items():
        function = getattr(lib, name)
        function.restype, function.argtypes = returned, arguments
        if returned is _api.Result:
            function.errcheck = _check


_declare()


@dataclass
class _Call:
    """What the library's callbacks, which run on the calling thread, report to."""

    progress: Progress | None = None
    deadline: float = float("inf")
    warnings: list[str] = field(default_factory=list)
    stopped_by: BaseException | None = None
    in_callback: bool = False


_thread = threading.local()


def _on_log(_user: int, level: int, message: bytes) -> None:
    if level == _api.LOG_WARNING:
        _thread.call.warnings.append(decode(message))
    else:
        logging.getLogger("penumbra").info("%s", decode(message))


def _on_progress(_user: int, fraction: float) -> bool:
    call: _Call = _thread.call
    call.in_callback = True
    try:
        if time.monotonic() > call.deadline:
            raise TimeLimitError("it took longer than the option timeout allows")
        if call.progress:
            call.progress(fraction)
    except BaseException as error:  # noqa: BLE001 - it cannot cross C, so the caller raises it
        call.stopped_by = call.stopped_by or error
    call.in_callback = False
    return call.stopped_by is not None


CALLBACKS = {"log": _api.LogFn(_on_log), "progress": _api.ProgressFn(_on_progress)}


def _is_under_way() -> bool:
    call = getattr(_thread, "call", None)
    if call and call.in_callback:
        raise InUseError("a progress callback cannot use Penumbra")
    return call is not None


def _perform(call: _Call, work: Callable[[], T]) -> T:
    _thread.call = call
    try:
        result = work()
    except Error:
        if call.stopped_by is None:
            raise
    finally:
        _thread.call = None
    if call.stopped_by is not None:
        raise call.stopped_by
    return result


def _warn(messages: list[str]) -> None:
    """Blames the nearest line outside this package."""
    frame, level = inspect.currentframe(), 1
    while messages and frame and Path(frame.f_code.co_filename).parent == _FOLDER:
        frame, level = frame.f_back, level + 1
    for message in messages:
        warnings.warn(message, PenumbraWarning, stacklevel=level)


def run(work: Callable[[], T]) -> T:
    """Does brief work in the library, on this thread."""
    if _is_under_way():
        return work()
    call = _Call()
    try:
        return _perform(call, work)
    finally:
        _warn(call.warnings)


def run_long(
    work: Callable[[], T], progress: Progress | None = None, timeout: float = float("inf")
) -> T:
    """Does work that Ctrl+C can stop.

    It has a thread of its own, since Python would otherwise raise KeyboardInterrupt on entering a
    callback, where it is lost. That thread must take the locks, and hold the memory, that it uses.
    """
    if _is_under_way():
        return work()
    call = _Call(progress, time.monotonic() + timeout)
    try:
        with ThreadPoolExecutor(1, "penumbra") as worker:
            try:
                return worker.submit(_perform, call, work).result()
            except BaseException as error:
                call.stopped_by = error
                raise
    finally:
        _warn(call.warnings)


class Handle:
    """Owns an object of the library, which one thread at a time may use."""

    def __init__(self, create: Any, desc: ctypes.Structure, destroy: Any) -> None:
        self.lock = threading.RLock()
        self._pointer = ctypes.c_void_p()
        self._destroy = weakref.finalize(self, destroy, self._pointer)
        self._destroy.atexit = False  # a daemon thread may still be drawing
        create(desc, self._pointer)

    @property
    def pointer(self) -> ctypes.c_void_p:
        if not self._destroy.alive:
            raise StaleError("it has been closed")
        return self._pointer

    def close(self) -> None:
        with self.lock:
            run(self._destroy)


class Stage(Handle):
    """A pen_stage and its scene."""

    def __init__(self) -> None:
        super().__init__(lib.pen_stage_create, _api.StageDesc(**CALLBACKS), lib.pen_stage_destroy)
        self._scene = ctypes.c_void_p()
        self.unheld_textures: set[int] = set()  # made for a map, so they go with it
        self.call(lib.pen_stage_get_scene, self._scene)

    def call(self, function: Any, *arguments: object) -> Any:
        """Calls a pen_stage_* or pen_scene_* function with all but its first argument."""

        def work() -> Any:
            with self.lock:
                stage = self.pointer
                on_scene = function.__name__.startswith("pen_scene_")
                return function(self._scene if on_scene else stage, *arguments)

        return run(work)

    def get(self, function: Any, kind: Callable[[], T], *arguments: object) -> T:
        """The same for one that fills in its last argument."""
        filled = kind()
        self.call(function, *arguments, filled)
        return filled

    def get_id(self, function: Any, *arguments: object) -> int:
        return self.get(function, ctypes.c_uint64, *arguments).value

    def get_text(self, function: Any, *arguments: object) -> str:
        with self.lock:
            return os.fsdecode(self.get(function, ctypes.c_char_p, *arguments).value or b"")

    def list_ids(self, function: Any, count: int, *arguments: object) -> list[int]:
        ids = (ctypes.c_uint64 * count)()
        self.call(function, *arguments, ids, count)
        return list(ids)

    def labels(self, objects: _api.ImageDesc | None) -> list[_api.Label]:
        with self.lock:
            count = self.get(lib.pen_scene_get_labels, ctypes.c_size_t, None, None, 0)
            labels = (_api.Label * (count.value + 1))(_api.Label())
            self.call(lib.pen_scene_get_labels, objects, labels, count.value, count)
            return labels[: count.value]

    def remove_unused(self, noun: str, key: int) -> bool:
        try:
            self.call(getattr(lib, f"pen_scene_remove_{noun}"), key)
        except InUseError:
            return False
        return True

    def load_desc(self) -> _api.LoadDesc:
        """For files that the stage does not load itself."""
        strict = self.get_text(lib.pen_stage_get, b"strict") == "on"
        return _api.LoadDesc(flags=_api.LOAD_STRICT * strict, **CALLBACKS)

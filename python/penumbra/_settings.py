"""A stage's options: those that last, and those of one call."""

import contextlib
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from . import _api
from ._native import Stage, encode, lib
from .camera import Camera, four_intrinsics
from .errors import ArgumentError, UnsupportedError
from .frame import OUTPUTS
from .keys import is_repeated, items_of, light_text, to_text
from .lights import add_light
from .materials import describe_light, describe_pixels

Texts = dict[str, list[bytes]]  # an option with no text is taken back
_IMAGES = ("background", "env")


def _to_texts(options: Mapping[str, Any]) -> Texts:
    given = dict(options)
    if isinstance(given.get("camera"), Camera):
        given = {**given.pop("camera").as_options(), **given}
    if np.ndim(given.get("intrinsics", 0)) == 2:
        given["intrinsics"] = four_intrinsics(given["intrinsics"])
    if given.get("max_memory") not in (None, "none"):
        raise UnsupportedError("max_memory: only the command has a process to limit for each job")
    texts: Texts = {}
    for name, value in given.items():
        if name in OUTPUTS:
            raise ArgumentError(f"{name}: ask for it with outputs=[{name!r}], and see Frame.save()")
        uses = items_of(value) if is_repeated(name) or value is None else [value]
        texts[name] = [
            light_text(use) if name == "light" else encode(to_text(name, use)) for use in uses
        ]
    return texts


class Settings:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._lasting: Texts = {}  # oldest first, since of the viewpoints the latest holds
        self._images: set[int] = set()  # the textures that were made of options' arrays

    def _with_textures(self, options: Mapping[str, Any]) -> dict[str, Any]:
        given = dict(options)
        for name in _IMAGES:
            if np.ndim(given.get(name, 0)) < 2:
                continue
            image = np.asarray(given[name])
            is_light = name == "env" and image.dtype.kind == "f"
            desc = describe_light(image) if is_light else describe_pixels(image, _api.TEXTURE_SRGB)
            key = self._stage.get_id(lib.pen_scene_add_texture, desc)
            self._images.add(key)
            given[name] = f"texture:{key}"
        return given

    def _free_images(self) -> None:
        """An environment is in use until the next picture, and goes at a later call."""
        for key in list(self._images):
            text = f"texture:{key}"
            is_held = [encode(text)] in self._lasting.values() or any(
                self._stage.get_text(lib.pen_stage_get, encode(name)) == text for name in _IMAGES
            )
            if not is_held and self._stage.remove_unused("texture", key):
                self._images.remove(key)

    def _apply(self, texts: Texts) -> None:
        for name, uses in texts.items():
            if not uses or is_repeated(name):
                self._stage.call(lib.pen_stage_set, encode(name), None)
            for use in uses:
                self._stage.call(lib.pen_stage_set, encode(name), use)

    def _restore(self, changed: Texts) -> None:
        for name in changed:
            with contextlib.suppress(ValueError):  # an unknown name has changed nothing
                self._stage.call(lib.pen_stage_set, encode(name), None)
        self._apply(self._lasting)

    def set(self, options: Mapping[str, Any]) -> None:
        with self._stage.lock, contextlib.ExitStack() as undo:
            undo.callback(self._free_images)
            texts = _to_texts(self._with_textures(options))
            lights = texts.pop("light", [])
            try:
                self._apply(texts)
                for light in lights:
                    self._stage.call(lib.pen_stage_set, b"light", light)
            except BaseException:
                self._restore(texts)
                raise
            kept = {name: uses for name, uses in self._lasting.items() if name not in texts}
            self._lasting = kept | {name: uses for name, uses in texts.items() if uses}

    @contextlib.contextmanager
    def during(self, options: Mapping[str, Any]) -> Iterator[None]:
        """Lays options over the lasting ones."""
        others = {name: value for name, value in options.items() if name != "light"}
        with contextlib.ExitStack() as undo:
            undo.callback(self._free_images)
            texts = _to_texts(self._with_textures(others))
            if texts:
                undo.callback(self._restore, texts)
                self._apply(texts)
            for light in items_of(options.get("light")):
                undo.callback(add_light(self._stage, light).remove)
            yield

    def timeout(self, options: Mapping[str, Any]) -> float:
        text = options.get("timeout") or (self._lasting.get("timeout") or [b"inf"])[0]
        try:
            return float(text)
        except ValueError:  # a word for none, or a mistake that the stage will name
            return float("inf")

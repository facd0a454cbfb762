"""Textures and materials."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from . import _api
from ._arrays import with_alpha
from ._native import Stage, StrPath, encode, lib, run_long
from .errors import ArgumentError
from .keys import constants
from .parts import Keyed, Part

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._keys import MaterialKeys

_SLOTS = constants("MAP_")
_FACTORS = {
    "base_color": ["base_color"],
    "emissive": ["emissive"],
    "metallic_roughness": ["metallic", "roughness"],
}


def describe_pixels(pixels: ArrayLike, flags: int) -> _api.TextureDesc:
    image = np.asarray(pixels)
    if image.dtype.kind == "f" and ((image >= 0) & (image <= 1)).all():
        image = np.rint(image * 255).astype(np.uint8)
    if image.dtype != np.uint8 or image.ndim not in (2, 3):
        raise ArgumentError("a texture is (H, W) or (H, W, 3 or 4), of uint8 or floats from 0 to 1")
    rgba = with_alpha("a texture", np.dstack([image] * 3) if image.ndim == 2 else image, 255)
    desc = _api.TextureDesc(width=rgba.shape[1], height=len(rgba), flags=flags)
    desc.pixels, desc.owner = rgba.ctypes.data, rgba
    return desc


def describe_light(nits: ArrayLike) -> _api.TextureDesc:
    image = np.asarray(nits, np.float32)
    rgb = np.dstack([image] * 3) if image.ndim == 2 else image
    if rgb.ndim != 3 or not np.isfinite(rgb).all() or (rgb < 0).any():
        raise ArgumentError("env is (H, W) or (H, W, 3 or 4), of finite numbers from 0 up")
    rgba = with_alpha("env", rgb, 1)
    desc = _api.TextureDesc(width=rgba.shape[1], height=len(rgba), format=_api.FORMAT_RGBA32F)
    desc.pixels, desc.owner = rgba.ctypes.data, rgba
    return desc


class Texture(Part):
    """An image that materials share. Scene.add_texture() makes one."""

    __slots__ = ()

    def set_pixels(self, pixels: ArrayLike) -> None:
        """Replaces the image with one of any size."""
        flags = self._stage.get(lib.pen_scene_get_texture, _api.TextureDesc, self.key).flags
        self._stage.call(lib.pen_scene_set_texture, self.key, describe_pixels(pixels, flags))

    def remove(self) -> None:
        """Frees it, once no material has it."""
        self._stage.call(lib.pen_scene_remove_texture, self.key)


Image = ArrayLike | StrPath | bytes


def add_texture(stage: Stage, image: Image, srgb: bool) -> Texture:
    flags = _api.TEXTURE_SRGB * srgb
    arguments: tuple[object, ...]
    if isinstance(image, bytes):
        arguments = (lib.pen_scene_load_texture_memory, image, len(image), None)
    elif isinstance(image, str | os.PathLike):
        arguments = (lib.pen_scene_load_texture, encode(image))
    else:
        desc = describe_pixels(image, flags)
        return Texture(stage, stage.get_id(lib.pen_scene_add_texture, desc))
    return Texture(stage, run_long(lambda: stage.get_id(*arguments, flags, stage.load_desc())))


class Material(Keyed):
    """Its keys are attributes too: `material.roughness = 0.2`."""

    _table = "material"

    def set(self, **keys: Unpack[MaterialKeys]) -> None:
        """Sets keys of options("material"): all of them, or none."""
        self._set(keys)

    def set_map(
        self,
        slot: str,
        image: Texture | Image | None,
        *,
        scale: tuple[float, float] = (1, 1),
        offset: tuple[float, float] = (0, 0),
        nearest: bool = False,
    ) -> None:
        """Multiplies "base_color", "normal", "metallic_roughness" or the like by an image."""
        if slot not in _SLOTS:
            raise ArgumentError(f"there is no map {slot!r}: choose from {', '.join(_SLOTS)}")
        desc = _api.MapDesc(scale=tuple(scale), offset=tuple(offset))
        desc.filter = _api.FILTER_NEAREST * nearest
        if isinstance(image, Texture):
            desc.texture = image.key
        elif image is not None:
            is_color = slot.endswith("color") or slot == "emissive"
            desc.texture = add_texture(self._stage, image, is_color).key
        function, where = lib.pen_scene_get_material_map, (self.key, _SLOTS[slot])
        replaced = self._stage.get(function, _api.MapDesc, *where).texture
        self._stage.call(lib.pen_scene_set_material_map, *where, desc)
        if image is not None and not isinstance(image, Texture):
            self._stage.unheld_textures.add(desc.texture)
        self._free_texture(replaced)

    def remove(self) -> None:
        """Frees it, once nothing is made of it."""
        get = lib.pen_scene_get_material_map
        maps = [self._stage.get(get, _api.MapDesc, self.key, slot) for slot in _SLOTS.values()]
        self._stage.call(lib.pen_scene_remove_material, self.key)
        for desc in maps:
            self._free_texture(desc.texture)

    def _free_texture(self, key: int) -> None:
        if key in self._stage.unheld_textures and self._stage.remove_unused("texture", key):
            self._stage.unheld_textures.remove(key)


def add_material(
    stage: Stage, name: str, maps: Mapping[str, Texture | Image], keys: Mapping[str, Any]
) -> Material:
    desc = _api.MaterialDesc(flags=_api.MATERIAL_CONSERVE_ENERGY | _api.MATERIAL_DOUBLE_SIDED)
    material = Material(stage, stage.get_id(lib.pen_scene_add_material, desc, encode(name)))
    # A map multiplies its factors, so unless they are given it shows as it is.
    whole = [key for slot in maps for key in _FACTORS.get(slot, ())]
    try:
        material._set({**dict.fromkeys(whole, 1), **keys})
        for slot, image in maps.items():
            material.set_map(slot, image)
    except BaseException:
        material.remove()
        raise
    return material

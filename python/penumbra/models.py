"""What one file added to a scene."""

import ctypes
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _api
from ._arrays import Floats, address, columns, matrix
from ._native import decode, lib
from .errors import ArgumentError
from .lights import Light
from .materials import Material
from .meshes import Instance
from .parts import Part


class Model(Part):
    """Its name is its file's."""

    __slots__ = ()

    def _info(self) -> _api.ModelInfo:
        return self._stage.get(lib.pen_scene_get_model_info, _api.ModelInfo, self.key)

    @property
    def transform(self) -> Floats:
        """World from model, 4x4. It is a copy: assign to change it."""
        function = lib.pen_scene_get_model_transform
        return matrix(self._stage.get(function, ctypes.c_float * 16, self.key))

    @transform.setter
    def transform(self, value: ArrayLike) -> None:
        self._stage.call(lib.pen_stage_place_model, self.key, address(columns("transform", value)))

    @property
    def bounds(self) -> Floats:
        """The lowest and highest corner (2, 3) of the box around it, in the world."""
        corners = np.zeros((2, 3), np.float32)
        self._stage.call(lib.pen_scene_get_model_bounds, self.key, *map(address, corners))
        return corners

    def _list(self, function: Any, count: int) -> list[int]:
        return self._stage.list_ids(function, count, self.key)

    @property
    def instances(self) -> list[Instance]:
        keys = self._list(lib.pen_scene_list_model_instances, self._info().instance_count)
        return [Instance(self._stage, key) for key in keys]

    @property
    def materials(self) -> list[Material]:
        keys = self._list(lib.pen_scene_list_model_materials, self._info().material_count)
        return [Material(self._stage, key) for key in keys]

    @property
    def lights(self) -> list[Light]:
        keys = self._list(lib.pen_scene_list_model_lights, self._info().light_count)
        return [Light(self._stage, key) for key in keys]

    def _name_of(self, function: Any, index: int, *outputs: object) -> str:
        name = ctypes.c_char_p()
        with self._stage.lock:
            self._stage.call(function, self.key, index, name, *outputs)
            return decode(name.value)

    @property
    def cameras(self) -> list[str]:
        """Names for the option `camera`."""
        indices = range(self._info().camera_count)
        return [self._name_of(lib.pen_scene_get_model_camera, i, None) for i in indices]

    @property
    def variants(self) -> list[str]:
        indices = range(self._info().variant_count)
        return [self._name_of(lib.pen_scene_get_model_variant, i) for i in indices]

    @property
    def animations(self) -> list[tuple[str, float]]:
        """Each one's name and seconds."""
        seconds = ctypes.c_float()
        return [
            (self._name_of(lib.pen_scene_get_model_animation, i, seconds), seconds.value)
            for i in range(self._info().animation_count)
        ]

    def pose(self, time: float | None, animation: str | int | None = None) -> None:
        """Poses this model alone, in one animation or in all. No time is the rest pose."""
        index = _api.INDEX_NONE if time is None else _api.INDEX_ALL
        if animation is not None:
            index = _find("animation", animation, [name for name, _ in self.animations])
        self._stage.call(lib.pen_scene_set_model_pose, self.key, index, time or 0)

    def set_variant(self, variant: str | int | None) -> None:
        """Of this model alone. None gives the default materials."""
        index = _api.INDEX_NONE if variant is None else _find("variant", variant, self.variants)
        self._stage.call(lib.pen_scene_set_model_variant, self.key, index)

    def copy(self, transform: ArrayLike | None = None) -> "Model":
        """A second model that shares its meshes and textures, and has its own label."""
        placing = None if transform is None else columns("transform", transform)
        copy = Model(self._stage, self._stage.get_id(lib.pen_scene_copy_model, self.key))
        if placing is not None:
            copy.transform = placing.T
        return copy

    def remove(self) -> None:
        self._stage.call(lib.pen_stage_remove_model, self.key)


def _find(noun: str, wanted: str | int, names: list[str]) -> int:
    if isinstance(wanted, str) and wanted in names:
        return names.index(wanted)
    if not isinstance(wanted, str) and 0 <= wanted < len(names):
        return wanted
    raise ArgumentError(f"the model has no {noun} {wanted!r}: it has {names}")

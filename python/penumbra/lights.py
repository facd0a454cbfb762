"""Lights, one at a time and by the hundred thousand."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _api
from ._arrays import address, each, floats, repeat
from ._native import Stage, lib
from .keys import light_text
from .parts import Keyed

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._keys import LightKeys

# A desc's field, the shape of one value, and what sets it for many lights.
_COLUMNS = {
    "positions": ("position", (3,), lib.pen_scene_set_light_positions),
    "directions": ("direction", (3,), lib.pen_scene_set_light_directions),
    "colors": ("color", (3,), lib.pen_scene_set_light_colors),
    "intensities": ("intensity", (), lib.pen_scene_set_light_intensities),
}


class Light(Keyed):
    """Its keys are attributes too: `light.position = (0, 2, 0)`."""

    _table = "light"

    def set(self, **keys: Unpack[LightKeys]) -> None:
        """Sets keys of options("light"): all of them, or none."""
        self._set(keys)

    def remove(self) -> None:
        Lights(self._stage, np.array([self.key], np.uint64)).remove()


class Lights:
    """Many lights, changed from arrays with no loop in Python."""

    def __init__(self, stage: Stage, keys: NDArray[np.uint64]) -> None:
        self._stage, self._keys = stage, keys

    def __len__(self) -> int:
        return len(self._keys)

    def __getitem__(self, index: int) -> Light:
        return Light(self._stage, int(self._keys[index]))

    def __iter__(self) -> Iterator[Light]:
        return (Light(self._stage, key) for key in self._keys.tolist())

    def set(
        self,
        *,
        positions: ArrayLike | None = None,
        directions: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        intensities: ArrayLike | None = None,
    ) -> None:
        """Each is a value a light, or one for all. Intensities are in each light's own unit."""
        given = _check(len(self), [positions, directions, colors, intensities])
        for name, values in given.items():
            self._stage.call(_COLUMNS[name][2], address(self._keys), len(self), address(values), 0)

    def remove(self) -> None:
        self._stage.call(lib.pen_scene_remove_lights, address(self._keys), len(self))


def _check(count: int, columns: list[ArrayLike | None]) -> dict[str, NDArray[np.float32]]:
    return {
        name: each(name, values, count, *_COLUMNS[name][1])
        for name, values in zip(_COLUMNS, columns, strict=True)
        if values is not None
    }


def add_light(stage: Stage, keys: str | Mapping[str, Any]) -> Light:
    return Light(stage, stage.get_id(lib.pen_stage_add_light, light_text(keys)))


def add_lights(
    stage: Stage, positions: ArrayLike, others: list[ArrayLike | None], keys: Mapping[str, Any]
) -> Lights:
    places = floats("positions", positions, None, 3)
    given = _check(len(places), [places, *others])
    is_aimed = keys.get("type", "point") != "point" and "target" not in keys
    aim = {"direction": (0, -1, 0)} if is_aimed else {}
    beside_target = np.add(keys.get("target", (0, 0, 0)), 1)
    with stage.lock:
        sample = add_light(stage, {"type": "point", "position": beside_target, **aim, **keys})
        desc = stage.get(lib.pen_scene_get_light, _api.LightDesc, sample.key)
        sample.remove()
        descs, records = repeat(desc, len(places))
        if "target" in keys:
            records["direction"] = np.subtract(keys["target"], places)
        for name, values in given.items():
            records[_COLUMNS[name][0]] = values
        ids = np.zeros(len(places), np.uint64)
        stage.call(lib.pen_scene_add_lights, descs, len(ids), address(ids))
    return Lights(stage, ids)

"""Scenes, and pictures of them."""

from __future__ import annotations

import functools
import os
import threading
from collections.abc import Iterable, Iterator, Mapping
from itertools import count, takewhile
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from . import _api, lights, materials, meshes
from ._arrays import Floats, floats
from ._native import Progress, Stage, StrPath, encode, lib, run_long
from ._settings import Settings
from .errors import ArgumentError, DeviceError
from .frame import Frame, Output, check_outputs, draw
from .keys import from_text
from .lights import Light, Lights
from .materials import Image, Material, Texture
from .meshes import Instance
from .models import Model
from .renderer import Renderer

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._keys import LightKeys, MaterialKeys, Options


class Scene:
    """Models, meshes and lights, which are framed, lit and exposed as `penumbra render` does."""

    def __init__(self, *paths: StrPath | bytes, **options: Unpack[Options]) -> None:
        """Loads models and scene files. The options last, as with set()."""
        self._stage = Stage()
        self._settings = Settings(self._stage)
        self._file_count = 0  # of the stage's own models, some of which may have been removed since
        self.set(**options)
        self._load(paths)

    def _load(self, sources: Iterable[StrPath | bytes]) -> None:
        for source in sources:
            if isinstance(source, bytes):
                self.add_model(source)
            else:
                self.open(source)

    def set(self, **options: Unpack[Options]) -> None:
        """Sets options for every later picture. None takes one back; `light` adds lights."""
        self._settings.set(options)

    def get(self, option: str) -> Any:
        """The value that an option has."""
        return from_text("stage", option, self._stage.get_text(lib.pen_stage_get, encode(option)))

    def _from_file(self, index: int) -> Model | None:
        try:
            return Model(self._stage, self._stage.get_id(lib.pen_stage_get_model, index))
        except ArgumentError:
            return None

    def open(self, path: StrPath, *, progress: Progress | None = None) -> list[Model]:
        """Loads a scene file or a model beside what is there, and gives the new models."""

        def work() -> list[Model]:
            with self._stage.lock:
                while self._file_count and not self._from_file(self._file_count - 1):
                    self._file_count -= 1
                self._stage.call(lib.pen_stage_add, encode(path))
                added = list(
                    filter(None, takewhile(bool, map(self._from_file, count(self._file_count))))
                )
                self._file_count += len(added)
                return added

        return run_long(work, progress, self._settings.timeout({}))

    def add_model(
        self,
        source: StrPath | bytes,
        transform: ArrayLike | None = None,
        *,
        progress: Progress | None = None,
    ) -> Model:
        """Loads a model from a path, or from the bytes of a file that names no other."""
        placing = None if transform is None else floats("transform", transform, 4, 4)
        if isinstance(source, bytes):
            stage, load = self._stage, (lib.pen_scene_load_memory, source, len(source), b"bytes")
            key = run_long(
                lambda: stage.get_id(*load, stage.load_desc()), progress, self._settings.timeout({})
            )
            model = Model(stage, key)
        elif os.fspath(source).lower().endswith(".json"):
            raise ArgumentError(f"{source} is a scene file: load it with open()")
        else:
            model = self.open(source, progress=progress)[-1]
        if placing is not None:
            model.transform = placing
        return model

    def add_mesh(
        self,
        positions: ArrayLike,
        faces: ArrayLike | None = None,
        *,
        normals: ArrayLike | None = None,
        uvs: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        material: Material | None = None,
        transform: ArrayLike | None = None,
        name: str = "",
    ) -> Instance:
        """Triangles (M, 3), quads (M, 4), lines (M, 2), or with no faces, points.

        Front faces are counter-clockwise, and flat without normals. UVs start at an image's top
        left. Colours are linear floats or sRGB uint8, and multiply the material's.
        """
        mesh = meshes.add_mesh(self._stage, name, positions, faces, normals, uvs, colors)
        return meshes.place(self._stage, mesh, material, transform)

    def add_shape(
        self,
        shape: str,
        size: ArrayLike = 1,
        *,
        material: Material | None = None,
        transform: ArrayLike | None = None,
    ) -> Instance:
        """A "box" or a "plane" on XY by its sides, or a "sphere" or a "torus" by its radii."""
        mesh = meshes.add_shape(self._stage, shape, size)
        return meshes.place(self._stage, mesh, material, transform)

    def add_texture(self, image: Image, *, srgb: bool = True) -> Texture:
        """From an array, a path or a file's bytes. Data, such as normals, is not `srgb`."""
        return materials.add_texture(self._stage, image, srgb)

    def add_material(
        self,
        name: str = "",
        *,
        maps: Mapping[str, Texture | Image] | None = None,
        **keys: Unpack[MaterialKeys],
    ) -> Material:
        """A two-sided, matt light grey, but for its keys and maps: see Material.set_map()."""
        return materials.add_material(self._stage, name, maps or {}, keys)

    def add_light(self, kind: str, /, **keys: Unpack[LightKeys]) -> Light:
        """A point, spot, directional, rect, disc or tube light, with the keys of --light."""
        return lights.add_light(self._stage, {"type": kind, **keys})

    def add_lights(
        self,
        positions: ArrayLike,
        *,
        directions: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        intensities: ArrayLike | None = None,
        **keys: Unpack[LightKeys],
    ) -> Lights:
        """A light at each position (N, 3). All have the keys; they are points unless `type`."""
        return lights.add_lights(self._stage, positions, [directions, colors, intensities], keys)

    def _info(self) -> _api.SceneInfo:
        return self._stage.get(lib.pen_scene_get_info, _api.SceneInfo)

    @property
    def models(self) -> list[Model]:
        return [Model(self._stage, at.model) for at in self._stage.labels(None) if at.model]

    @property
    def instances(self) -> list[Instance]:
        """The models' too, in the order of Frame.ids."""
        keys = self._stage.list_ids(lib.pen_scene_list_instances, self._info().instance_count)
        return [Instance(self._stage, key) for key in keys]

    @property
    def materials(self) -> list[Material]:
        keys = self._stage.list_ids(lib.pen_scene_list_materials, self._info().material_count)
        return [Material(self._stage, key) for key in keys]

    @property
    def lights(self) -> Lights:
        """All of them: the models', the scene files', the option's and your own."""
        run_long(lambda: self._stage.get(lib.pen_stage_get_info, _api.StageInfo))
        keys = self._stage.list_ids(lib.pen_scene_list_lights, self._info().light_count)
        return Lights(self._stage, np.array(keys, np.uint64))

    @property
    def bounds(self) -> Floats:
        """The lowest and highest corner (2, 3) of the box around all that is not hidden."""
        info = self._info()
        return np.array([info.bounds_min, info.bounds_max], np.float32)

    def _draw(self, renderer: Renderer | None, index: int, names: list[Output]) -> Frame:
        with self._stage.lock, (renderer.handle if renderer else self._stage).lock:
            return draw(self._stage, renderer.handle.pointer if renderer else None, index, names)

    def render(
        self,
        *,
        outputs: Output | Iterable[Output] = (),
        frame: int = 0,
        renderer: Renderer | None = None,
        progress: Progress | None = None,
        **options: Unpack[Options],
    ) -> Frame:
        """Draws a picture, or one frame of a sequence. These options are for it alone.

        `progress` is told the fraction done, on another thread, and stops the work by raising.
        """
        names = check_outputs(outputs)
        _check_adapter(renderer, options)

        def work() -> Frame:
            with self._stage.lock, self._settings.during(options):
                return self._draw(renderer, frame, names)

        return run_long(work, progress, self._settings.timeout(options))

    def render_frames(
        self,
        *,
        outputs: Output | Iterable[Output] = (),
        renderer: Renderer | None = None,
        **options: Unpack[Options],
    ) -> Iterator[Frame]:
        """Draws each frame of a `turntable` or of `frames`. The options hold until it ends."""
        names, timeout = check_outputs(outputs), self._settings.timeout(options)
        _check_adapter(renderer, options)
        with self._settings.during(options):
            info = run_long(lambda: self._stage.get(lib.pen_stage_get_info, _api.StageInfo))
            for index in range(info.frame_count):
                yield run_long(functools.partial(self._draw, renderer, index, names), None, timeout)

    def save(self, path: StrPath) -> None:
        """Writes a scene file. Your own meshes, copies and models from bytes are not in it."""
        self._stage.call(lib.pen_stage_save, encode(path))

    def close(self) -> None:
        """Frees all that it holds now, without waiting for the garbage collector."""
        self._stage.close()

    def __enter__(self) -> Scene:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()


def _check_adapter(renderer: Renderer | None, options: Mapping[str, Any]) -> None:
    if renderer and options.get("adapter") is not None:
        raise ArgumentError("give a renderer or an adapter, not both")


class _Kept(threading.local):
    """Opening a GPU takes longer than a picture, so each thread keeps the latest of render()."""

    key: tuple[int, str] | None = None
    renderer: Renderer


_kept = _Kept()


def render(
    *paths: StrPath | bytes,
    outputs: Output | Iterable[Output] = (),
    frame: int = 0,
    renderer: Renderer | None = None,
    progress: Progress | None = None,
    **options: Unpack[Options],
) -> Frame:
    """The picture that `penumbra render` gives of these models and scene files."""
    if not paths:
        raise ArgumentError("name a model or a scene file; Scene draws meshes from arrays")
    _check_adapter(renderer, options)
    with Scene(**options) as scene:
        key = (os.getpid(), str(options.get("adapter") or "auto"))
        if not renderer and _kept.key != key:
            _kept.renderer, _kept.key = Renderer(key[1]), key
        chosen = renderer or _kept.renderer

        def work() -> Frame:
            scene._load(paths)
            return scene.render(outputs=outputs, frame=frame, renderer=chosen)

        try:
            return run_long(work, progress, scene._settings.timeout({}))
        except DeviceError:
            _kept.key = None
            raise

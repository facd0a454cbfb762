"""Meshes from arrays, and their places in the world."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _api
from ._arrays import Floats, address, columns, each, floats, matrix, repeat, with_alpha
from ._native import Stage, encode, lib
from .errors import ArgumentError
from .keys import constants
from .materials import Material
from .parts import Part

_TOPOLOGIES = {1: _api.TOPOLOGY_POINTS, 2: _api.TOPOLOGY_LINES, 3: _api.TOPOLOGY_TRIANGLES}


class _Flag:
    """An instance's flag as an attribute, which is `when_set` while that bit is."""

    def __init__(self, bit: int, when_set: bool) -> None:
        self._bit, self._when_set = bit, when_set

    def __get__(self, instance: "Instance | None", _kind: object = None) -> bool:
        return bool(instance and instance._describe().flags & self._bit) == self._when_set

    def __set__(self, instance: "Instance", value: bool) -> None:
        others = instance._describe().flags & ~self._bit
        instance._change("flags", others | self._bit * (bool(value) == self._when_set))


class Instance(Part):
    """A mesh with a material, placed in the world."""

    __slots__ = ()

    hidden = _Flag(_api.INSTANCE_HIDDEN, True)
    casts_shadows = _Flag(_api.INSTANCE_NO_SHADOW, False)
    gives_light = _Flag(_api.INSTANCE_NO_LIGHT, False)
    """If not, an emissive material glows but lights nothing."""

    def _describe(self) -> _api.InstanceDesc:
        return self._stage.get(lib.pen_scene_get_instance, _api.InstanceDesc, self.key)

    def _change(self, field: str, value: object) -> None:
        desc = self._describe()
        setattr(desc, field, value)
        self._stage.call(lib.pen_scene_set_instance, self.key, desc)

    @property
    def transform(self) -> Floats:
        """World from mesh, 4x4. It is a copy: assign to change it."""
        return matrix(self._describe().transform)

    @transform.setter
    def transform(self, value: ArrayLike) -> None:
        self._change("transform", tuple(columns("transform", value).flat))

    @property
    def material(self) -> Material | None:
        """None is a matt light grey."""
        key = self._describe().material
        return Material(self._stage, key) if key else None

    @material.setter
    def material(self, value: Material | None) -> None:
        self._change("material", value.key if value else 0)

    def _mesh(self) -> _api.MeshDesc:
        return self._stage.get(lib.pen_scene_get_mesh, _api.MeshDesc, self._describe().mesh)

    @property
    def positions(self) -> Floats:
        """A copy of its mesh's vertices, (N, 3)."""
        with self._stage.lock:
            mesh = self._mesh()
            return np.ctypeslib.as_array(mesh.positions, (mesh.vertex_count, 3)).copy()

    @property
    def faces(self) -> NDArray[np.uint32]:
        """A copy of its mesh's triangles (M, 3), lines (M, 2) or points (M, 1)."""
        with self._stage.lock:
            mesh = self._mesh()
            corners = next(count for count, kind in _TOPOLOGIES.items() if kind == mesh.topology)
            shape = (mesh.index_count // corners, corners)
            return np.ctypeslib.as_array(mesh.indices, shape).copy()

    def deform(self, positions: ArrayLike, normals: ArrayLike | None = None) -> None:
        """Moves its mesh's vertices, for every instance that shares them."""
        count = self._mesh().vertex_count
        places = floats("positions", positions, count, 3)
        turned = None if normals is None else floats("normals", normals, count, 3)
        arrays = (address(places), address(turned), None)
        self._stage.call(lib.pen_scene_set_mesh_vertices, self._describe().mesh, *arrays)

    def copies(self, transforms: ArrayLike) -> "Instances":
        """Adds one that shares its mesh and material for each matrix of (N, 4, 4)."""
        return _add_instances(self._stage, self._describe(), transforms)

    def remove(self) -> None:
        """The last one takes its mesh with it."""
        Instances(self._stage, np.array([self.key], np.uint64)).remove()


class Instances:
    """Copies of one instance, moved from one array."""

    def __init__(self, stage: Stage, keys: NDArray[np.uint64]) -> None:
        self._stage, self._keys = stage, keys

    def __len__(self) -> int:
        return len(self._keys)

    def __getitem__(self, index: int) -> Instance:
        return Instance(self._stage, int(self._keys[index]))

    def __iter__(self) -> Iterator[Instance]:
        return (Instance(self._stage, key) for key in self._keys.tolist())

    def set(self, *, transforms: ArrayLike) -> None:
        matrices = address(columns("transforms", transforms, len(self)))
        function = lib.pen_scene_set_instance_transforms
        self._stage.call(function, address(self._keys), len(self), matrices, 0)

    def remove(self) -> None:
        if len(self):
            first = int(self._keys[0])
            mesh = self._stage.get(lib.pen_scene_get_instance, _api.InstanceDesc, first).mesh
            self._stage.call(lib.pen_scene_remove_instances, address(self._keys), len(self))
            self._stage.remove_unused("mesh", mesh)


def _add_instances(stage: Stage, desc: _api.InstanceDesc, transforms: ArrayLike) -> Instances:
    matrices = columns("transforms", transforms, None)
    descs, records = repeat(desc, len(matrices))
    records["transform"] = matrices.reshape(-1, 16)
    keys = np.zeros(len(matrices), np.uint64)
    stage.call(lib.pen_scene_add_instances, descs, len(keys), address(keys))
    return Instances(stage, keys)


def place(
    stage: Stage, mesh: int, material: Material | None, transform: ArrayLike | None
) -> Instance:
    """Takes over a new mesh."""
    try:
        desc = _api.InstanceDesc(mesh=mesh, material=material.key if material else 0)
        world_from_mesh = floats("transform", np.eye(4) if transform is None else transform, 4, 4)
        return _add_instances(stage, desc, world_from_mesh[None])[0]
    except BaseException:
        stage.remove_unused("mesh", mesh)
        raise


def _indices(faces: ArrayLike, vertex_count: int) -> NDArray[Any]:
    array = np.asarray(faces)
    if array.dtype.kind not in "iu" or array.shape[1:] not in ((1,), (2,), (3,), (4,)):
        raise ArgumentError(f"faces are integers (M, 2 to 4), not {array.dtype} {array.shape}")
    if not array.size or array.min() < 0 or array.max() >= vertex_count:
        raise ArgumentError(f"faces must hold indices from 0 to {vertex_count - 1}")
    if array.shape[1] == 4:
        array = array[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
    return np.ascontiguousarray(array, np.uint32)


def _linear_colors(colors: ArrayLike, count: int) -> Floats:
    is_encoded = np.asarray(colors).dtype == np.uint8
    rgba = with_alpha("colors", np.asarray(colors, np.float32) / (255 if is_encoded else 1), 1)
    if is_encoded:
        rgb = rgba[..., :3]
        rgb[:] = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    return each("colors", rgba, count, 4)


def add_mesh(
    stage: Stage,
    name: str,
    positions: ArrayLike,
    faces: ArrayLike | None,
    normals: ArrayLike | None,
    uvs: ArrayLike | None,
    colors: ArrayLike | None,
) -> int:
    places = floats("positions", positions, None, 3)
    count = len(places)
    desc = _api.MeshDesc(name=encode(name), vertex_count=count, positions=address(places))
    desc.topology = _api.TOPOLOGY_POINTS
    if faces is not None:
        indices = _indices(faces, count)
        desc.topology = _TOPOLOGIES[indices.shape[1]]
        desc.indices, desc.index_count = address(indices), indices.size
    # These names keep the arrays alive until the call: a struct's fields do not.
    directions = None if normals is None else each("normals", normals, count, 3)
    coordinates = None if uvs is None else floats("uvs", uvs, count, 2)
    tints = None if colors is None else _linear_colors(colors, count)
    desc.normals, desc.uvs[0], desc.colors = map(address, (directions, coordinates, tints))
    return stage.get_id(lib.pen_scene_add_mesh, desc)


def add_shape(stage: Stage, shape: str, size: ArrayLike) -> int:
    shapes, lengths = constants("SHAPE_"), np.ravel(size)
    if shape not in shapes:
        raise ArgumentError(f"there is no shape {shape!r}: choose from {', '.join(shapes)}")
    if not 1 <= len(lengths) <= 3:
        raise ArgumentError(f"size has {len(lengths)} numbers, not 1 to 3")
    desc = _api.ShapeDesc(shape=shapes[shape], size=tuple(np.pad(lengths, (0, 2), "edge")[:3]))
    return stage.get_id(lib.pen_scene_add_shape, desc)

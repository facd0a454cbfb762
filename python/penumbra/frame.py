"""What a render gives: arrays, the camera, and labels."""

import ctypes
import itertools
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _api
from ._arrays import Floats, matrix
from ._native import Stage, StrPath, decode, encode, lib
from .camera import Camera, camera_of
from .errors import ArgumentError
from .parts import Part

Output = Literal["color", "linear", "albedo", "normals", "depth", "illuminance", "ids", "objects"]

OUTPUTS: dict[Output, tuple[int, int]] = {
    "color": (_api.CONTENT_PICTURE, _api.FORMAT_RGBA8),
    "linear": (_api.CONTENT_PICTURE, _api.FORMAT_RGBA32F),
    "albedo": (_api.CONTENT_ALBEDO, _api.FORMAT_RGBA32F),
    "normals": (_api.CONTENT_NORMAL, _api.FORMAT_RGBA32F),
    "depth": (_api.CONTENT_DEPTH, _api.FORMAT_R32F),
    "illuminance": (_api.CONTENT_ILLUMINANCE, _api.FORMAT_R32F),
    "ids": (_api.CONTENT_ID, _api.FORMAT_R32U),
    "objects": (_api.CONTENT_OBJECT, _api.FORMAT_R32U),
}
_PIXELS: dict[int, DTypeLike] = {
    _api.FORMAT_RGBA8: (np.uint8, 4),
    _api.FORMAT_RGBA32F: (np.float32, 4),
    _api.FORMAT_R32F: np.float32,
    _api.FORMAT_R32U: np.uint32,
}


@dataclass(frozen=True, eq=False)
class Label:
    """An object: a model, or an instance that belongs to none."""

    id: int
    """Its value in Frame.objects."""
    key: int
    """That of its Model or Instance."""
    name: str
    pose: Floats
    """World from object, 4x4."""
    box_3d: Floats
    """The lowest and highest corner (2, 3), in its own space."""
    bounds: Floats
    """The same in the world's."""
    pixel_count: int
    box_2d: tuple[int, int, int, int] | None
    """x, y, width and height around its pixels; None if it has none."""

    @property
    def corners(self) -> Floats:
        """The eight corners of box_3d, in the world. X changes fastest."""
        local = np.array(list(itertools.product(*self.box_3d.T[::-1])))[:, ::-1]
        world: Floats = local @ self.pose[:3, :3].T + self.pose[:3, 3]
        return world


def _label_of(label: _api.Label) -> Label:
    x, y, width, height = label.rect
    return Label(
        label.id,
        label.model or label.instance,
        decode(label.name),
        matrix(label.world_from_object),
        np.array([label.box_min, label.box_max], np.float32),
        np.array([label.bounds_min, label.bounds_max], np.float32),
        label.pixel_count,
        (x, y, width, height) if label.pixel_count else None,
    )


@dataclass(repr=False, eq=False)
class Frame:
    """One picture. It owns its arrays, whose top row is first, and can be pickled."""

    arrays: dict[Output, NDArray[Any]]
    """The colour, and the outputs that were asked for."""
    camera: Camera
    exposure: float
    """In stops, as applied."""
    samples: int
    _labels: list[Label]
    _encoding: int

    def _get(self, output: Output) -> NDArray[Any]:
        if output not in self.arrays:
            raise AttributeError(f"the frame has no {output}: ask for it with outputs=[{output!r}]")
        return self.arrays[output]

    @property
    def color(self) -> NDArray[np.uint8]:
        """(H, W, 4): the finished picture, with straight alpha."""
        return self._get("color")

    @property
    def linear(self) -> Floats:
        """(H, W, 4): scene-linear light, before exposure and tone map."""
        return self._get("linear")

    @property
    def albedo(self) -> Floats:
        """(H, W, 4): base colours; alpha is 1 on a surface."""
        return self._get("albedo")

    @property
    def normals(self) -> Floats:
        """(H, W, 4): unit normals in the world; alpha is 1 on a surface."""
        return self._get("normals")

    @property
    def depth(self) -> Floats:
        """(H, W): along the view axis; 0 where there is nothing."""
        return self._get("depth")

    @property
    def illuminance(self) -> Floats:
        """(H, W): the lux that each surface receives."""
        return self._get("illuminance")

    @property
    def ids(self) -> NDArray[np.uint32]:
        """(H, W): 1 + the index in Scene.instances; 0 for nothing."""
        return self._get("ids")

    @property
    def objects(self) -> NDArray[np.uint32]:
        """(H, W): each pixel's Label.id; 0 for nothing."""
        return self._get("objects")

    @property
    def labels(self) -> list[Label]:
        """Every object's, seen or not. They come with the output "objects"."""
        self._get("objects")
        return self._labels

    def label(self, of: Part) -> Label:
        """That of a model, or of an instance that belongs to none."""
        for label in self.labels:
            if label.key == of.key:
                return label
        raise ArgumentError(f"{of!r} is none of this frame's objects")

    def mask(self, of: Part | Label) -> NDArray[np.bool_]:
        """(H, W): where that object is seen."""
        seen: NDArray[np.bool_] = (
            self.objects == (self.label(of) if isinstance(of, Part) else of).id
        )
        return seen

    def save(self, path: StrPath, output: Output = "color") -> None:
        """Writes an array in the format that the path ends with, as the command does."""
        content, pixel_format = OUTPUTS[output]
        pixels = np.ascontiguousarray(self._get(output))
        image = _api.ImageDesc(content=content, format=pixel_format)
        image.height, image.width = pixels.shape[:2]
        image.pixels, image.pixels_size = pixels.ctypes.data, pixels.nbytes
        image.encoding = self._encoding if output == "color" else _api.ENCODING_UNSTATED
        lib.pen_image_save(image, encode(path))

    def __array__(self, dtype: DTypeLike = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.color, dtype) if copy else np.asarray(self.color, dtype)

    def __repr__(self) -> str:
        width, height = self.camera.size
        return f"<Frame {width}x{height}: {', '.join(self.arrays)}>"

    def _repr_png_(self) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            self.save(path := Path(folder, "frame.png"))
            return path.read_bytes()


def check_outputs(outputs: Output | Iterable[Output]) -> list[Output]:
    names: list[Output] = ["color"]
    names += [outputs] if isinstance(outputs, str) else outputs
    for name in names:
        if name not in OUTPUTS:
            raise ArgumentError(f"there is no output {name!r}: choose from {', '.join(OUTPUTS)}")
    return list(dict.fromkeys(names))


def _copy_pixels(image: _api.ImageDesc) -> NDArray[Any]:
    array = np.empty((image.height, image.width), _PIXELS[image.format])
    ctypes.memmove(array.ctypes.data, image.pixels, array.nbytes)
    return array


def draw(stage: Stage, renderer: ctypes.c_void_p | None, index: int, names: list[Output]) -> Frame:
    """The caller holds the locks, since the stage only lends its pixels."""
    if not 0 <= index < 2**32:
        raise ArgumentError(f"there is no frame {index}")
    images = (_api.ImageDesc * len(names))(
        *(_api.ImageDesc(content=OUTPUTS[name][0], format=OUTPUTS[name][1]) for name in names)
    )
    stage.call(lib.pen_stage_render, renderer, index, images, len(images))
    camera, stats = _api.CameraDesc(), _api.FrameStats()
    stage.call(lib.pen_stage_get_drawn, camera, stats)
    labels = stage.labels(images[names.index("objects")]) if "objects" in names else []
    return Frame(
        dict(zip(names, map(_copy_pixels, images), strict=True)),
        camera_of(camera, (images[0].width, images[0].height)),
        stats.exposure_ev,
        stats.samples,
        [_label_of(label) for label in labels],
        images[0].encoding,
    )

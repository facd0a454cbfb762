"""Calibrated cameras, and the matrices that place things."""

import ctypes
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _api
from ._arrays import Floats, floats, matrix
from ._native import lib
from .errors import ArgumentError

Doubles = NDArray[np.float64]
_OPENCV_AXES: Doubles = np.diag([1.0, -1.0, -1.0, 1.0])


def transform(
    position: ArrayLike = (0, 0, 0),
    angle: float = 0,
    axis: ArrayLike = (0, 1, 0),
    scale: ArrayLike = 1,
) -> Doubles:
    """The 4x4 matrix that scales, then turns by `angle` degrees about `axis`, then moves."""
    direction = floats("axis", axis, 3).astype(float)
    if not direction.any():
        raise ArgumentError("axis: (0, 0, 0) points nowhere")
    cross = np.cross(np.eye(3), direction / np.linalg.norm(direction))
    turn, result = np.radians(angle), np.eye(4)
    rotation = np.eye(3) + np.sin(turn) * cross + (1 - np.cos(turn)) * cross @ cross
    result[:3, :3] = rotation * np.asarray(scale)
    result[:3, 3] = position
    return result


def four_intrinsics(intrinsics: ArrayLike) -> Floats:
    """fx, fy, cx and cy, from those four or from the 3x3 matrix K."""
    if np.ndim(intrinsics) != 2:
        return floats("intrinsics", intrinsics, 4).copy()
    k = floats("intrinsics", intrinsics, 3, 3)
    if k[0, 1] or k[1, 0] or k[2].tolist() != [0, 0, 1]:
        raise ArgumentError("intrinsics: K must be [[fx, 0, cx], [0, fy, cy], [0, 0, 1]]")
    return k[[0, 1, 0, 1], [0, 1, 2, 2]]


@dataclass(init=False, eq=False)
class Camera:
    """A lens, a pose and a picture's size, in the terms of --camera-json."""

    size: tuple[int, int]
    """Width and height."""
    intrinsics: Floats
    """fx, fy, cx, cy, in pixels from the top left corner, where pixel centres are at halves."""
    pose: Floats
    """world_from_camera. The camera looks down its -Z, with +Y up."""
    orthographic: bool
    """If so, fx and fy are pixels to a unit."""
    near: float | None
    far: float | None

    def __init__(
        self,
        size: tuple[int, int],
        intrinsics: ArrayLike,
        pose: ArrayLike,
        *,
        orthographic: bool = False,
        near: float | None = None,
        far: float | None = None,
    ) -> None:
        """`intrinsics` may also be the 3x3 matrix K."""
        self.size = size
        self.intrinsics = four_intrinsics(intrinsics)
        self.pose = floats("pose", pose, 4, 4).copy()
        self.orthographic, self.near, self.far = orthographic, near, far

    @classmethod
    def look_at(
        cls,
        eye: ArrayLike,
        target: ArrayLike,
        *,
        size: tuple[int, int],
        fov: float = 45,
        up: ArrayLike = (0, 1, 0),
    ) -> "Camera":
        """`fov` is the vertical field of view, in degrees."""
        if not fov > 0:
            raise ArgumentError(f"fov is {fov}: it must be above 0")
        given = {"eye": eye, "target": target, "up": up}
        points = {name: tuple(floats(name, point, 3)) for name, point in given.items()}
        return camera_of(_api.CameraDesc(fov_y=np.radians(fov), **points), size)

    @classmethod
    def from_opencv(
        cls, size: tuple[int, int], camera_matrix: ArrayLike, camera_from_world: ArrayLike
    ) -> "Camera":
        """From OpenCV's K, whose pixel centres are whole numbers, and its 3x4 or 4x4 [R|t]."""
        k, extrinsics = floats("camera_matrix", camera_matrix, 3, 3).copy(), np.eye(4)
        k[:2, 2] += 0.5
        extrinsics[:3] = np.asarray(camera_from_world)[:3]
        return cls(size, k, np.linalg.inv(extrinsics) @ _OPENCV_AXES)

    @property
    def K(self) -> Doubles:  # noqa: N802 - the field's own name
        fx, fy, cx, cy = self.intrinsics
        return np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]], float)

    @property
    def opencv_from_world(self) -> Doubles:
        """To a camera's space with +X right, +Y down and +Z ahead."""
        result: Doubles = _OPENCV_AXES @ np.linalg.inv(self.pose.astype(np.float64))
        return result

    def project(self, points: ArrayLike) -> Doubles:
        """World points (..., 3) as x and y in pixels, and depth."""
        view = self.opencv_from_world
        local = np.array(np.inner(points, view[:3, :3]) + view[:3, 3], np.float64)
        if not self.orthographic:
            local[..., :2] /= local[..., 2:]
        local[..., :2] = local[..., :2] * self.intrinsics[:2] + self.intrinsics[2:]
        return local

    def unproject(self, depth: ArrayLike) -> Doubles:
        """The world point (H, W, 3) at each pixel of a depth image; NaN where that is 0."""
        width, height = self.size
        z = floats("depth", depth, height, width)[..., None].astype(float)
        z[z <= 0] = np.nan
        centres = np.stack(np.meshgrid(np.arange(width) + 0.5, np.arange(height) + 0.5), -1)
        across = (centres - self.intrinsics[2:]) / self.intrinsics[:2]
        local = np.concatenate([across if self.orthographic else across * z, z], -1)
        world: Doubles = local @ (self.pose @ _OPENCV_AXES)[:3, :3].T + self.pose[:3, 3]
        return world

    def as_options(self) -> dict[str, Any]:
        """The options that draw from this camera, whatever was set before."""
        return {
            **dict.fromkeys(("target", "fov", "ortho_height", "shift", "pixel_aspect")),
            "size": self.size,
            "projection": "orthographic" if self.orthographic else "perspective",
            "pose": self.pose,
            "intrinsics": self.intrinsics,
            **{name: at for name, at in (("near", self.near), ("far", self.far)) if at is not None},
        }


def camera_of(desc: _api.CameraDesc, size: tuple[int, int]) -> Camera:
    intrinsics, view = (ctypes.c_float * 4)(), (ctypes.c_float * 16)()
    lib.pen_camera_get_intrinsics(desc, *size, intrinsics)
    lib.pen_camera_get_matrices(desc, 1, view, None)
    pose = np.eye(4)
    pose[:3, :3], pose[:3, 3] = matrix(view)[:3, :3].T, desc.eye
    return Camera(
        size,
        list(intrinsics),
        pose,
        orthographic=desc.projection == _api.PROJECTION_ORTHOGRAPHIC,
        near=desc.z_near or None,
        far=desc.z_far or None,
    )

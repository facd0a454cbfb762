"""Draws a model into NumPy arrays, through ctypes: into_numpy.py LIBRARY MODEL OUT.npz

Each struct declares only its first fields. That is enough, since struct_size
tells Penumbra where it ends, and the rest counts as zero.
"""

import ctypes as c
import sys

import numpy as np

WIDTH, HEIGHT = 160, 120
ENVIRONMENT_STUDIO = 1
CONTENT_PICTURE, CONTENT_DEPTH = 0, 3
FORMAT_RGBA8, FORMAT_R32F = 0, 2


def struct(**fields: type) -> type[c.Structure]:
    class Desc(c.Structure):
        _fields_ = [("struct_size", c.c_uint32), *fields.items()]

        def __init__(self, *values: object, **named: object) -> None:
            super().__init__(c.sizeof(self), *values, **named)

    return Desc


u32, xyz = c.c_uint32, c.c_float * 3
Camera = struct(projection=u32, eye=xyz, target=xyz)
Environment = struct(source=u32, texture=c.c_uint64, intensity=c.c_float, rotation=c.c_float)
Look = struct(width=u32, height=u32)
Image = struct(content=u32, format=u32, width=u32, height=u32, reserved=u32,
               pixels=c.c_void_p, pixels_size=c.c_size_t)


def image_in(array: np.ndarray, content: int, pixel_format: int) -> c.Structure:
    return Image(content, pixel_format, WIDTH, HEIGHT, 0, array.ctypes.data, array.nbytes)


def render(library: str, model: str) -> tuple[np.ndarray, np.ndarray]:
    pen = c.CDLL(library)
    pen.pen_last_error.restype = c.c_char_p

    def check(result: int) -> None:
        if result:
            raise RuntimeError(pen.pen_last_error().decode())

    rgba = np.empty((HEIGHT, WIDTH, 4), np.uint8)
    depth = np.empty((HEIGHT, WIDTH), np.float32)
    images = (Image * 2)(image_in(rgba, CONTENT_PICTURE, FORMAT_RGBA8),
                         image_in(depth, CONTENT_DEPTH, FORMAT_R32F))
    studio, camera = Environment(ENVIRONMENT_STUDIO, intensity=1), Camera(eye=xyz(0, 0, 1))
    scene, renderer = c.c_void_p(), c.c_void_p()
    try:
        check(pen.pen_scene_create(c.byref(scene)))
        check(pen.pen_scene_load_file(scene, model.encode(), None, None))
        check(pen.pen_scene_set_environment(scene, c.byref(studio)))
        check(pen.pen_scene_frame_camera(scene, c.c_float(WIDTH / HEIGHT), c.byref(camera)))
        check(pen.pen_renderer_create(None, c.byref(renderer)))
        check(pen.pen_render(renderer, scene, c.byref(camera), c.byref(Look(WIDTH, HEIGHT)),
                             images, c.c_size_t(len(images))))
    finally:
        pen.pen_renderer_destroy(renderer)
        pen.pen_scene_destroy(scene)
    return rgba, depth


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    picture, distances = render(sys.argv[1], sys.argv[2])
    np.savez(sys.argv[3], rgba=picture, depth=distances)
    covered = distances > 0
    print(f"covered {covered.mean():.4f}, depth {distances.max():.4f},",
          f"brightness {picture[covered, :3].mean():.0f}")

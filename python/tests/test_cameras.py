"""Calibrated cameras and labels."""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import penumbra


def test_transform_scales_then_turns_then_moves():
    matrix = penumbra.transform((1, 2, 3), angle=90, axis=(0, 0, 5), scale=(2, 1, 1))
    assert_allclose(matrix @ [1, 0, 0, 1], [1, 4, 3, 1], atol=1e-12)


def test_points_land_where_opencvs_model_puts_them():
    k = np.array([[70, 0, 29.25], [0, 55, 26.5], [0, 0, 1]])
    camera_from_world = penumbra.transform((0.2, -0.1, 6), angle=170, axis=(1, 0.2, 0.1))
    camera = penumbra.Camera.from_opencv((64, 48), k, camera_from_world[:3])
    # The colour of a point of this floor is its place, so each pixel tells which point it shows.
    corners = np.array([[-9, -9, 0], [9, -9, 0], [9, 9, 0], [-9, 9, 0]])
    scene = penumbra.Scene(adapter="software", samples=1, fov=20, eye=(1, 1, 1), target=(0, 0, 0))
    scene.add_mesh(
        corners, [[0, 1, 2, 3]], colors=corners > 0, material=scene.add_material(base_color=1)
    )
    frame = scene.render(camera=camera, outputs=["albedo", "depth"])
    points = (frame.albedo[..., :3] * 18 - 9) * (1, 1, 0)
    seen = (points @ camera_from_world[:3, :3].T + camera_from_world[:3, 3]) @ k.T
    pixels = np.stack(np.meshgrid(np.arange(64), np.arange(48)), -1)
    assert_allclose(seen[..., :2] / seen[..., 2:], pixels, atol=0.01)
    assert_allclose(frame.camera.project(points), np.dstack([pixels + 0.5, frame.depth]), atol=0.01)
    assert_allclose(frame.camera.unproject(frame.depth), points, atol=1e-3)


@pytest.mark.parametrize("projection", ["perspective", "orthographic"])
def test_a_frames_camera_draws_it_again(projection):
    scene = penumbra.Scene("cube.obj", adapter="software", samples=1)
    frame = scene.render(size=(40, 30), projection=projection, outputs="depth")
    again = scene.render(camera=frame.camera, outputs="depth")
    assert_allclose(again.depth, frame.depth, atol=1e-4)
    on_cube = frame.camera.unproject(frame.depth)[frame.depth > 0] - (0, 0.5, 0)
    assert_allclose(np.abs(on_cube).max(1), 0.5, atol=1e-4)


def test_the_option_intrinsics_takes_a_matrix():
    k = [[70, 0, 29.25], [0, 55, 26.5], [0, 0, 1]]
    frame = penumbra.render("cube.obj", adapter="software", samples=1, size=(64, 48), intrinsics=k)
    assert_allclose(frame.camera.K, k, rtol=1e-5)


def test_a_photograph_lies_behind_the_render():
    photo = penumbra.render("cube.obj", adapter="software", size=(40, 30), background="env")
    photo.save("photo.png")
    frame = penumbra.render(
        "square.gltf", adapter="software", samples=1, background=Path("photo.png"), outputs="depth"
    )
    empty = frame.depth == 0
    assert 0.1 < empty.mean() < 0.9
    assert np.array_equal(frame.color[empty], photo.color[empty])


def test_a_photograph_may_be_an_array():
    photos = np.random.default_rng(1).integers(0, 256, (2, 30, 40, 3), np.uint8)
    scene = penumbra.Scene("square.gltf", adapter="software", samples=1, background=photos[0])
    for options, photo in (
        ({}, photos[0]),
        ({"background": photos[1]}, photos[1]),
        ({}, photos[0]),
    ):
        frame = scene.render(outputs="depth", **options)
        empty = frame.depth == 0
        assert 0.1 < empty.mean() < 0.9
        assert np.array_equal(frame.color[empty][:, :3], photo[empty])
    with pytest.raises(penumbra.ArgumentError, match="background: the image has no file"):
        scene.save("scene.json")


def test_an_environment_may_be_an_array(scene):
    scene.add_shape("plane", (9, 9))
    for nits in (5, 40, 300):
        sky = np.full((8, 16, 3), float(nits))
        frame = scene.render(env=sky, env_intensity=2, outputs="illuminance")
        assert_allclose(frame.illuminance, 2 * np.pi * nits, rtol=0.01)
    scene.render()
    assert not scene._settings._images


def test_look_at_puts_its_target_in_the_middle():
    camera = penumbra.Camera.look_at((3, 0, 0), (1, 0, 0), size=(40, 30), fov=90)
    assert_allclose(camera.project([[1, 0, 0], [1, 2, -2]]), [[20, 15, 2], [35, 0, 2]], atol=1e-5)


def test_labels_are_the_commands(command):
    scene = penumbra.Scene(adapter="software", samples=1, size=(48, 32))
    models = [scene.add_model("cube.obj", penumbra.transform((x, 0, 0), 30 * x)) for x in (0, 2)]
    scene.save("two.json")
    command("two.json -o out.png --camera-json labels.json")
    written, frame = json.loads(Path("labels.json").read_text()), scene.render(outputs="objects")
    assert_allclose(frame.camera.K, written["K"], rtol=1e-6)
    assert_allclose(frame.camera.opencv_from_world, written["opencv_from_world"], atol=1e-5)
    for model in models:
        label = frame.label(model)
        expected = written["objects"][str(label.id)]
        assert frame.mask(model).sum() == label.pixel_count == expected["pixel_count"] > 0
        assert list(label.box_2d) == expected["box_2d"]
        assert_allclose(label.corners, expected["corners"], atol=1e-6)
        assert_allclose(label.pose, model.transform)

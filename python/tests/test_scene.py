"""Meshes, materials, lights and models."""

import gc
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import penumbra

SQUARE = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]])
QUAD = [[0, 1, 2, 3]]
UVS = [[0, 1], [1, 1], [1, 0], [0, 0]]
CORNERS = np.s_[[10, 10, 21, 21], [10, 21, 10, 21], :3]


def test_a_texture_from_an_array_lies_upright(scene):
    pixels = np.uint8([[[255, 0, 0], [0, 255, 0]], [[0, 0, 255], [50, 100, 200]]])
    texture, material = scene.add_texture(pixels), scene.add_material(shading="unlit", base_color=1)
    material.set_map("base_color", texture, nearest=True)
    scene.add_mesh(SQUARE, QUAD, uvs=UVS, material=material)
    assert_allclose(scene.render().color[CORNERS], pixels.reshape(4, 3), atol=1)
    texture.set_pixels(pixels[::-1] / 255)
    frame = scene.render()
    assert_allclose(frame.color[CORNERS], pixels[::-1].reshape(4, 3), atol=1)
    with pytest.raises(penumbra.InUseError):
        texture.remove()

    frame.save("picture.png")
    for source in ("picture.png", Path("picture.png").read_bytes()):
        scene.instances[0].material = scene.add_material(
            shading="unlit", maps={"base_color": source}
        )
        assert_allclose(scene.render(ortho_height=2).color[CORNERS], frame.color[CORNERS], atol=1)


def test_a_maps_own_texture_goes_with_it(scene):
    material = scene.add_material(maps={"normal": np.ones((2, 2, 3))})
    for _ in range(3):
        material.set_map("normal", np.ones((2, 2, 3)))
    assert scene._info().texture_count == 1
    material.remove()
    assert scene._info().texture_count == 0


def test_meshes_take_any_layout_and_deform(scene):
    strided = np.asfortranarray(SQUARE[::-1], np.float64)[::-1]
    mesh = scene.add_mesh(strided, np.int8(QUAD), normals=(0, 3, 4), colors=np.uint8([188, 0, 255]))
    del strided
    gc.collect()
    frame = scene.render(outputs=["albedo", "normals", "depth"])
    assert_allclose(frame.albedo[16, 16], [0.8 * 0.503, 0, 0.8, 1], atol=0.005)
    assert_allclose(frame.normals[16, 16], [0, 0.6, 0.8, 1], atol=0.001)
    assert np.count_nonzero(frame.depth) == 16 * 16
    mesh.deform(mesh.positions / 2 + (0, 0, 1))
    depth = scene.render(outputs="depth").depth
    assert_allclose(depth[depth > 0], [4] * 64, rtol=1e-6)
    assert mesh.faces.tolist() == [[0, 1, 2], [0, 2, 3]]


@pytest.mark.parametrize(
    "wrong",
    [
        {"positions": SQUARE[:, :2]},
        {"positions": SQUARE * np.nan},
        {"faces": [[0, 1, 4]]},
        {"faces": [[0, 1, 2**32]]},
        {"faces": [[0, 1, -1]]},
        {"faces": [[0.0, 1.0, 2.0]]},
        {"faces": np.zeros((0, 3), int)},
        {"normals": SQUARE[:3]},
        {"uvs": UVS[:3]},
        {"colors": np.ones((4, 2))},
        {"transform": np.eye(3)},
        {"transform": penumbra.transform((1, 2, 3)).T},
    ],
)
def test_a_wrong_array_adds_nothing(scene, wrong):
    with pytest.raises(penumbra.ArgumentError):
        scene.add_mesh(**{"positions": SQUARE, "faces": QUAD, **wrong})
    assert scene._info().mesh_count == 0


def test_a_bulb_can_glow_and_leave_the_lighting_to_a_light_inside(scene):
    scene.add_shape("plane", 9, material=scene.add_material(base_color=0))
    glow = scene.add_material(base_color=0, emissive=50)
    bulb = scene.add_shape("sphere", 0.2, material=glow, transform=penumbra.transform((0, 0, 1)))
    scene.set(env="none", samples=16, bounces=1, denoise=False)

    def lux():
        return scene.render(outputs="illuminance").illuminance[15:17, 23:25].mean()

    assert bulb.gives_light
    assert lux() == pytest.approx(50 * np.pi * 0.2**2 / 2**1.5, rel=0.15)
    scene.add_light("point", position=(0, 0, 1), intensity=10)
    bulb.gives_light = False
    assert lux() == 0
    bulb.casts_shadows = False
    assert lux() == pytest.approx(10 / 2**1.5, rel=0.02)


def test_copies_move_from_one_array(scene):
    first = scene.add_shape("box", 0.5)
    copies = first.copies([penumbra.transform((x, 0, 0)) for x in (1, 9)])
    copies.set(transforms=[penumbra.transform((-1, 0, 0)), penumbra.transform((0, 1, 0))])
    first.hidden = True
    ids = scene.render(outputs="ids").ids
    assert (ids[16, 16], ids[16, 8], ids[8, 16]) == (0, 2, 3)
    assert scene.instances[2] == copies[1]
    first.remove()
    copies.remove()
    assert scene._info().mesh_count == 0


def test_100000_lights_move_from_one_array(scene):
    scene.set(env="none", shadows="off", ortho_height=0.01, size=(1, 1))
    scene.add_shape("plane", 4, material=scene.add_material(base_color=1, custom_specular=True))
    places = np.stack([np.arange(100_000) * 9 + 9, np.zeros(100_000), np.ones(100_000)], 1)
    places[7] = 0, 0, 1
    lights = scene.add_lights(places, intensities=np.arange(100_000), range=3, falloff="three")

    def lux_over_window(distance):
        return (
            np.pi * scene.render(outputs="linear").linear[0, 0, :3] / (1 - (distance / 3) ** 4) ** 2
        )

    assert_allclose(lux_over_window(1), 7, rtol=1e-3)
    places[[7, 99_999]] = (9, 0, 1), (0, 0, 2)
    lights.set(positions=places, colors=(1, 0.5, 0))
    assert_allclose(lux_over_window(2), np.array([1, 0.5, 0]) * 99_999 / 4, rtol=1e-3)
    with pytest.raises(penumbra.ArgumentError, match="shape"):
        lights.set(positions=places[1:])
    lights.remove()
    assert len(scene.lights) == 0


def test_many_lights_share_a_target(scene):
    lights = scene.add_lights([[0, 2, 0], [3, 0, 0]], type="spot", target=(0, 0, 0), outer=10)
    assert [light.direction for light in lights] == [(0, -2, 0), (-3, 0, 0)]
    assert lights[1].outer == 10


def test_keys_are_attributes(scene):
    light = scene.add_light("point", position=(1, 2, 3), intensity=2)
    assert light.lumens == pytest.approx(8 * np.pi)
    light.lumens = 4 * np.pi
    assert (light.type, light.position, light.shadows) == ("point", (1, 2, 3), True)
    assert light.intensity == pytest.approx(1)
    assert scene.add_light("directional", radius=2).radius == pytest.approx(2)
    with pytest.raises(ValueError, match="position"):
        light.positon = (0, 0, 0)
    material = scene.add_material("brass", metallic=1)
    with pytest.raises(ValueError, match="roughness"):
        material.set(metallic=0, roughness=2)
    assert (material.name, material.metallic, material.roughness) == ("brass", 1, 0.5)


def test_a_model_tells_what_it_has_and_poses_alone(scene):
    model = scene.add_model("square.gltf")
    assert (model.cameras, model.variants, model.animations) == (
        ["front"],
        ["blue"],
        [("slide", 1)],
    )
    assert [(light.name, light.intensity) for light in model.lights] == [("bulb", 7)]
    copy = model.copy(penumbra.transform((0, 0, -1)))
    model.pose(0.5, "slide")
    model.set_variant("blue")
    albedo = scene.render(outputs="albedo").albedo
    assert (albedo[16, 16, :3].tolist(), albedo[16, 28, :3].tolist()) == ([1, 0, 0], [0, 0, 1])
    assert model.bounds.tolist() == [[1, -1, 0], [3, 1, 0]]
    assert copy.transform[:3, 3].tolist() == [0, 0, -1]


def test_models_come_and_go(scene):
    first, second = scene.add_model("square.gltf"), scene.add_model("cube.obj")
    second.transform = penumbra.transform((1, 0, 0))
    first.remove()
    third = scene.add_model(Path("cube.obj").read_bytes(), penumbra.transform((-1, 0, 0)))
    fourth = scene.add_model("cube.obj", penumbra.transform((0, -1, 0)))
    assert set(scene.models) == {second, third, fourth}
    frame = scene.render(outputs="objects")
    boxes = [frame.label(model).box_2d for model in (second, third, fourth)]
    assert boxes == [(20, 8, 8, 8), (4, 8, 8, 8), (12, 16, 8, 8)]


def test_what_is_gone_or_foreign_is_an_error(scene):
    model, foreign = scene.add_model("cube.obj"), penumbra.Scene().add_material()
    with pytest.raises(penumbra.StaleError):
        model.instances[0].material = foreign
    model.remove()
    with pytest.raises(penumbra.StaleError):
        model.transform = np.eye(4)
    light = scene.add_light("point")
    scene.close()
    with pytest.raises(penumbra.StaleError, match="closed"):
        light.intensity = 1

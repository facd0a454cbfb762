"""Pictures and options, against the command's."""

import pickle
from pathlib import Path

import numpy as np
import pytest

import penumbra

SMALL = {"adapter": "software", "size": (48, 32)}


def same_file(frame, path):
    frame.save("python.png")
    return Path("python.png").read_bytes() == Path(path).read_bytes()


def test_one_line_gives_the_commands_bytes(command):
    names = ["albedo", "normals", "depth", "ids", "objects", "illuminance"]
    files = " ".join(f"--{name} {name}.npy" for name in names)
    command(f"cube.obj --size 48x32 --background white -o command.png {files}")
    command("cube.obj --size 48x32 --background white -o linear.npy")
    frame = penumbra.render("cube.obj", background="white", outputs=[*names, "linear"], **SMALL)
    assert (frame.color.dtype, frame.color.shape) == (np.uint8, (32, 48, 4))
    assert (frame.depth.dtype, frame.depth.shape) == (np.float32, (32, 48))
    assert same_file(frame, "command.png")
    for name in [*names, "linear"]:
        assert np.array_equal(getattr(frame, name), np.load(f"{name}.npy")), name


def test_values_of_each_kind_mean_what_their_flags_do(command):
    command(
        "square.gltf cube.obj --size 48x32 -o command.png --samples 2 --no-denoise --time 0.25 "
        "--variant 0 --orbit 20.5,-10 --background #336699 --hide bulb --hide lines",
        *("--light", "spot position=1,2,3 outer=20", "--light", "point lumens=90"),
    )
    frame = penumbra.render(
        Path("square.gltf"),
        "cube.obj",
        samples=np.int64(2),
        denoise=False,
        time=0.25,
        variant=0,
        orbit=np.float32([20.5, -10]),
        background="#336699",
        hide=["bulb", "lines"],
        light=[{"type": "spot", "position": (1, 2, 3), "outer": 20}, "point lumens=90"],
        **SMALL,
    )
    assert same_file(frame, "command.png")


def test_a_files_bytes_give_its_picture():
    pictures = [
        penumbra.render(source, samples=1, **SMALL).color
        for source in ("square.gltf", Path("square.gltf").read_bytes())
    ]
    assert np.array_equal(*pictures)


def test_every_option_takes_back_its_own_value():
    scene = penumbra.Scene()
    for name, option in penumbra.options().items():
        if option.default and option.kind != "repeated":
            value = scene.get(name)
            scene.set(**{name: value})
            assert scene.get(name) == value
    assert (scene.get("size"), scene.get("denoise"), scene.get("fps")) == ((1280, 720), True, 30)


def test_a_calls_options_end_with_it():
    scene = penumbra.Scene("cube.obj", eye=(2, 2, 3), samples=1, **SMALL)
    before = scene.render().color
    assert scene.render(orbit=(0, 90), size=(8, 9), light="point").color.shape == (9, 8, 4)
    with pytest.raises(penumbra.ArgumentError):
        scene.render(size=(8, 8), orbit=(0, 0), fov=-1)
    with pytest.raises(penumbra.ArgumentError):
        scene.set(size=(8, 8), orbit=(0, 0), fov=-1)
    assert np.array_equal(scene.render().color, before)
    assert not scene.lights


def test_a_turntable_gives_the_commands_frames(command):
    command("cube.obj --size 48x32 --samples 1 --turntable 3 -o turn_%d.png")
    frames = list(penumbra.Scene("cube.obj", samples=1, **SMALL).render_frames(turntable=3))
    assert [same_file(frame, f"turn_{i}.png") for i, frame in enumerate(frames)] == [True] * 3


def test_a_saved_scene_opens_in_both(command):
    scene = penumbra.Scene(samples=1, **SMALL)
    model = scene.add_model("square.gltf", penumbra.transform((1, 0, 0), angle=30))
    scene.add_model("cube.obj")
    model.materials[0].base_color = (0, 1, 0)
    scene.add_light("disc", position=(0, 3, 3), kelvin=3000)
    scene.save("saved.json")
    command("saved.json -o command.png")
    assert same_file(scene.render(), "command.png")
    assert same_file(penumbra.render("saved.json", adapter="software"), "command.png")


def test_a_frame_stands_alone():
    frame = penumbra.render("cube.obj", samples=1, outputs="objects", **SMALL)
    copy = pickle.loads(pickle.dumps(frame))
    assert np.array_equal(np.asarray(copy), frame.color)
    assert copy.labels[0].pixel_count == np.count_nonzero(frame.objects) > 0
    Path("shown.png").write_bytes(copy._repr_png_())
    assert same_file(frame, "shown.png")
    with pytest.raises(AttributeError, match=r"outputs=\['depth'\]"):
        _ = frame.depth


@pytest.mark.parametrize(
    ("path", "options", "error", "message"),
    [
        ("missing.glb", {}, OSError, "missing.glb"),
        ("broken.gltf", {}, penumbra.BadFileError, "broken.gltf: line 1"),
        ("cube.obj", {"backgruond": "white"}, ValueError, "did you mean.*background"),
        ("cube.obj", {"size": (0, 4)}, ValueError, "size"),
        ("cube.obj", {"fov": float("nan")}, ValueError, "fov"),
        ("cube.obj", {"fov": object()}, ValueError, "fov"),
        ("cube.obj", {"light": {"image": np.zeros((8, 8, 3))}}, ValueError, "as an array"),
        ("cube.obj", {"env": np.full((8, 8, 3), np.nan)}, ValueError, "finite"),
        ("cube.obj", {"objects": "mask.png"}, ValueError, "ask for it with outputs"),
        ("cube.obj", {"outputs": ["dept"]}, ValueError, "choose from"),
        ("cube.obj", {"frame": -1}, ValueError, "no frame"),
        ("cube.obj", {"adapter": "no such thing"}, penumbra.DeviceError, "no such thing"),
        ("cube.obj", {"max_memory": 100}, penumbra.UnsupportedError, "only the command"),
        ("cube.obj\0.txt", {}, ValueError, "null character"),
    ],
)
def test_errors_are_exceptions(path, options, error, message):
    Path("broken.gltf").write_text('{"asset": ]')
    with pytest.raises(error, match=message) as raised:
        penumbra.render(path, **{**SMALL, **options})
    assert isinstance(raised.value, penumbra.Error)


def test_warnings_are_warnings_at_the_callers_line(capfd):
    Path("flawed.obj").write_text("mtllib missing.mtl\n" + Path("cube.obj").read_text())
    with pytest.warns(penumbra.PenumbraWarning, match="missing.mtl") as caught:
        penumbra.render("flawed.obj", samples=1, **SMALL)
    assert [warning.filename for warning in caught] == [__file__]
    assert capfd.readouterr().err == ""
    with pytest.raises(penumbra.Error, match=r"missing\.mtl"):
        penumbra.render("flawed.obj", strict=True, **SMALL)
    with pytest.raises(penumbra.Error, match=r"missing\.mtl"):
        penumbra.Scene(strict=True).add_model(Path("flawed.obj").read_bytes())


@pytest.mark.parametrize(
    ("idle", "remedy", "message"),
    [
        ({"sun": (10, 20), "env": "studio"}, {"env": "daylight"}, "sun does nothing"),
        ({"turbidity": 5}, {"env": "daylight"}, "turbidity does nothing"),
        ({"lux_range": (1, 9)}, {"view": "illuminance"}, "lux-range does nothing"),
        ({"ground_y": -1}, {"ground": True}, "ground-y does nothing"),
        ({"turn": "model"}, {"turntable": 2}, "turn does nothing"),
        ({"light": "point visible=on"}, {"light": "point visible=on radius=1"}, "no size"),
        ({"light": "directional visible=on radius=1"}, {"light": "rect visible=on"}, "no size"),
        ({"light": "point outer=9"}, {"light": "spot outer=9"}, "only a spot"),
        ({"light": "point target=0,0,0"}, {"light": "disc target=0,0,0"}, "shines all ways"),
        ({"light": "directional range=9"}, {"light": "point range=9"}, "does not dim"),
        ({"light": "point falloff=gltf decay=1"}, {"light": "point decay=1"}, "decay does"),
        (
            {"light": "point decay=1 attenuation=1,0,0"},
            {"light": "point attenuation=1,0,0"},
            "attenuation does",
        ),
    ],
)
@pytest.mark.filterwarnings("error")
def test_what_has_no_effect_gets_a_warning(idle, remedy, message):
    with pytest.warns(penumbra.PenumbraWarning, match=message):
        penumbra.render("cube.obj", samples=1, **SMALL, **idle)
    with pytest.warns(penumbra.PenumbraWarning, match=message):
        penumbra.Scene("cube.obj", samples=1, **SMALL).render(**idle)
    penumbra.render("cube.obj", samples=1, **SMALL, **(idle | remedy))


@pytest.mark.filterwarnings("error")
def test_daylight_that_cannot_enter_a_room_gets_a_warning():
    scene = penumbra.Scene(env="daylight", eye=(0, 0, 1), target=(0, 0, 0), samples=2, **SMALL)
    scene.add_shape("box", (4, 3, 5), material=scene.add_material())
    with pytest.warns(penumbra.PenumbraWarning, match="closed room"):
        assert not scene.render(denoise=False).color[..., :3].any()
    scene.add_light("point", position=(0, 1, 0))
    assert scene.render(denoise=False).color[..., :3].any()

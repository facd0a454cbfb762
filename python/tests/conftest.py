import base64
import json
import os
import subprocess

import numpy as np
import pytest

import penumbra

CUBE = "".join(f"v {x} {y} {z}\n" for z in (-0.5, 0.5) for y in (0, 1) for x in (-0.5, 0.5)) + (
    "f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n"
)


def animated_square():
    """Red, or blue in a variant. It slides to x = 4 in one second, before a camera and a bulb."""
    data = np.float32([-1, -1, 0, 1, -1, 0, -1, 1, 0, 1, 1, 0, 0, 1, 0, 0, 0, 4, 0, 0])
    uri = "data:;base64," + base64.b64encode(data).decode()
    variants = {"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [0]}]}}
    primitive = {"mode": 5, "attributes": {"POSITION": 0}, "material": 0, "extensions": variants}
    channel = {"sampler": 0, "target": {"node": 0, "path": "translation"}}
    return {
        "asset": {"version": "2.0"},
        "buffers": [{"uri": uri, "byteLength": 80}],
        "bufferViews": [{"buffer": 0, "byteLength": 80}],
        "accessors": [
            {"bufferView": 0, "byteOffset": at, "componentType": 5126, "type": kind, "count": count}
            for at, kind, count in ((0, "VEC3", 4), (48, "SCALAR", 2), (56, "VEC3", 2))
        ],
        "materials": [
            {"name": name, "pbrMetallicRoughness": {"baseColorFactor": color, "metallicFactor": 0}}
            for name, color in (("red", [1, 0, 0, 1]), ("blue", [0, 0, 1, 1]))
        ],
        "meshes": [{"primitives": [primitive]}],
        "nodes": [
            {"name": "seat", "mesh": 0},
            {"camera": 0, "translation": [0, 0, 5]},
            {
                "name": "bulb",
                "translation": [0, 0, 2],
                "extensions": {"KHR_lights_punctual": {"light": 0}},
            },
        ],
        "cameras": [{"name": "front", "type": "perspective", "perspective": {"yfov": 1}}],
        "animations": [
            {"name": "slide", "samplers": [{"input": 1, "output": 2}], "channels": [channel]}
        ],
        "extensions": {
            "KHR_materials_variants": {"variants": [{"name": "blue"}]},
            "KHR_lights_punctual": {"lights": [{"type": "point", "intensity": 7}]},
        },
    }


@pytest.fixture(autouse=True)
def _models(tmp_path, monkeypatch):
    """Each test runs in a folder with cube.obj, which stands on y = 0, and square.gltf."""
    (tmp_path / "cube.obj").write_text(CUBE)
    (tmp_path / "square.gltf").write_text(json.dumps(animated_square()))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def command():
    def render(arguments, *more):
        program = os.environ["PENUMBRA_COMMAND"]
        subprocess.run(
            [program, "render", "--adapter", "software", *arguments.split(), *more], check=True
        )

    return render


@pytest.fixture
def scene():
    """Seen down -Z from z = 5, with 8 pixels to a unit, and no light but what a test adds."""
    view = {"eye": (0, 0, 5), "target": (0, 0, 0), "ortho_height": 4, "size": (32, 32)}
    with penumbra.Scene(adapter="software", samples=1, exposure=0, **view) as made:
        yield made

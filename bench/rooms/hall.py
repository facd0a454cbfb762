#!/usr/bin/python3
"""Writes a closed, matte hall with hundreds of small lamps, as glTF with one camera."""

import argparse
import base64
import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Triple = tuple[float, float, float]

LENGTH, WIDTH, HEIGHT = 24.0, 12.0, 5.0
TINTS = [(1.0, 0.72, 0.42), (1.0, 0.93, 0.85), (0.55, 0.75, 1.0)]
LOWEST, HIGHEST = 2.2, 4.6  # of the lamps
CANDELAS = 160.0  # of all the lamps together


def box(low: Triple, high: Triple) -> Floats:
    """Its twelve triangles, facing out."""
    corners = np.where((np.arange(8)[:, None] >> np.arange(3)) & 1, high, low)
    quads = np.array(
        [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]]
    )
    return np.asarray(corners[quads[:, [0, 1, 2, 0, 2, 3]]].reshape(-1, 3, 3), float)


def building() -> list[tuple[Triple, Floats]]:
    walls = [
        box((0, HEIGHT, 0), (WIDTH, HEIGHT + 0.2, LENGTH)),
        *(box((x, 0, 0), (x + 0.2, HEIGHT, LENGTH)) for x in (-0.2, WIDTH)),
        *(box((0, 0, z), (WIDTH, HEIGHT, z + 0.2)) for z in (-0.2, LENGTH)),
        *(box((x, 0, z), (x + 0.5, HEIGHT, z + 0.5)) for x in (2.5, 9) for z in range(3, 22, 4)),
    ]
    tables = [
        part
        for x in (4.2, 6.6)
        for z in range(2, 20, 3)
        for part in (
            box((x, 0.7, z), (x + 1.2, 0.76, z + 1.8)),
            box((x + 0.5, 0, z + 0.6), (x + 0.7, 0.7, z + 1.2)),
        )
    ]
    return [
        ((0.3, 0.27, 0.24), box((0, -0.2, 0), (WIDTH, 0, LENGTH))),
        ((0.65, 0.63, 0.58), np.concatenate(walls)),
        ((0.45, 0.16, 0.08), np.concatenate(tables)),
    ]


def hall(count: int, kind: str, lowest: float = LOWEST) -> dict[str, Any]:
    """The lamps are glowing tetrahedra, or point lights with no range; their sum is fixed."""
    places = np.random.default_rng(1).uniform(
        (0.4, lowest, 0.4), (WIDTH - 0.4, HIGHEST, LENGTH - 0.4), (count, 3)
    )
    radius = 0.5 / np.sqrt(count)
    corners = radius * np.array([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]])
    lamp = corners[[[0, 1, 2], [0, 3, 1], [0, 2, 3], [1, 3, 2]]]
    mean_outline = 2 * np.sqrt(3) * radius**2
    parts = [(color, (0.0, 0.0, 0.0), triangles) for color, triangles in building()]
    nodes: list[dict[str, Any]] = [
        {"mesh": 0},
        {
            "camera": 0,
            "translation": [4, 1.6, LENGTH - 0.6],
            "rotation": [0, -0.0998334, 0, 0.9950042],
        },
    ]
    for index, tint in enumerate(TINTS):
        own = places[index :: len(TINTS)]
        if kind == "meshes":
            parts.append(((0, 0, 0), tint, (own[:, None, None] + lamp).reshape(-1, 3, 3)))
        else:
            light = {"KHR_lights_punctual": {"light": index}}
            nodes += [
                {"translation": place, "extensions": light} for place in own.round(4).tolist()
            ]

    lights = [{"type": "point", "color": tint, "intensity": CANDELAS / count} for tint in TINTS]
    document: dict[str, Any] = {
        "asset": {"version": "2.0"},
        "extensionsUsed": [
            "KHR_materials_specular",
            "KHR_materials_emissive_strength",
            "KHR_lights_punctual",
        ],
        "extensions": {"KHR_lights_punctual": {"lights": lights}},
        "scene": 0,
        "scenes": [{"nodes": list(range(len(nodes)))}],
        "nodes": nodes,
        "cameras": [
            {"type": "perspective", "perspective": {"yfov": 1, "aspectRatio": 1.5, "znear": 0.01}}
        ],
        "meshes": [
            {
                "primitives": [
                    {"attributes": {"POSITION": i}, "material": i} for i in range(len(parts))
                ]
            }
        ],
        "materials": [],
        "accessors": [],
        "bufferViews": [],
    }
    data = b""
    for index, (color, glow, triangles) in enumerate(parts):
        points = triangles.reshape(-1, 3).astype("<f4")
        document["materials"].append(
            {
                "pbrMetallicRoughness": {"baseColorFactor": [*color, 1], "metallicFactor": 0},
                "emissiveFactor": glow,
                "extensions": {
                    "KHR_materials_specular": {"specularFactor": 0},
                    "KHR_materials_emissive_strength": {
                        "emissiveStrength": CANDELAS / count / mean_outline
                    },
                },
            }
        )
        bounds = {"min": points.min(0).tolist(), "max": points.max(0).tolist()}
        document["accessors"].append(
            {
                "bufferView": index,
                "componentType": 5126,
                "count": len(points),
                "type": "VEC3",
                **bounds,
            }
        )
        document["bufferViews"].append(
            {"buffer": 0, "byteOffset": len(data), "byteLength": points.nbytes}
        )
        data += points.tobytes()
    uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    document["buffers"] = [{"byteLength": len(data), "uri": uri}]
    return document


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("--lamps", type=int, default=400)
    parser.add_argument("--kind", choices=["meshes", "points"], default="meshes")
    flags = parser.parse_args()
    flags.output.write_text(json.dumps(hall(flags.lamps, flags.kind)))

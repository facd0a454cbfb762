#!/usr/bin/python3
"""Walks through each room, alone and under 100,000 glowing triangles, and prints the table."""

import argparse
import json
from pathlib import Path

import numpy as np
from hall import Floats
from lights import HERE, run

TRIANGLES = 100_000
CANDELAS = 10.0  # of all the lamps together


def globe() -> Floats:
    """1,000 triangles on the unit sphere."""
    down, around = np.meshgrid(np.linspace(0.02, np.pi - 0.02, 21), np.linspace(0, 2 * np.pi, 26))
    grid = np.stack(
        [np.sin(down) * np.cos(around), np.cos(down), np.sin(down) * np.sin(around)], -1
    )
    quads = np.stack([grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]], 2)
    return np.asarray(quads[:, :, [0, 1, 2, 0, 2, 3]].reshape(-1, 3, 3), float)


def speck() -> Floats:
    """A tetrahedron of 2 mm, which is smaller than a pixel."""
    corners = 0.0007 * np.array([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]])
    return np.asarray(corners[[[0, 1, 2], [0, 3, 1], [0, 2, 3], [1, 3, 2]]], float)


def write_lamps(path: Path, lamp: Floats) -> None:
    """Copies of the lamp hang at random under a room's ceiling."""
    count = TRIANGLES // len(lamp)
    places = np.random.default_rng(1).uniform((0.2, 1.9, 0.2), (4.8, 2.6, 4), (count, 1, 1, 3))
    sides = np.cross(lamp[:, 1] - lamp[:, 0], lamp[:, 2] - lamp[:, 0])
    nits = CANDELAS / (count * np.linalg.norm(sides, axis=1).sum() / 8)
    library = path.with_suffix(".mtl")
    library.write_text(f"newmtl lamp\nKd 0 0 0\nKe {nits} {0.85 * nits} {0.6 * nits}\n")
    with path.open("w") as file:
        file.write(f"mtllib {library.name}\nusemtl lamp\n")
        np.savetxt(file, (places + lamp).reshape(-1, 3), "v %.6f %.6f %.6f")
        np.savetxt(file, np.arange(3 * TRIANGLES).reshape(-1, 3) + 1, "f %d %d %d")


def write_scenes(folder: Path, sky: Path) -> list[Path]:
    write_lamps(folder / "globes.obj", 0.03 * globe())
    write_lamps(folder / "specks.obj", speck())
    scenes = []
    for room, env in (("panels", "none"), ("window", str(sky.resolve()))):
        for lamps in ((), ("globes",), ("specks",)):
            models = [str(HERE.resolve() / f"{room}.gltf"), *(f"{name}.obj" for name in lamps)]
            scene = {"version": 2, "models": models, "camera": "0", "env": env, "background": "env"}
            scenes.append(folder / f"{'-'.join([room, *lamps])}.json")
            scenes[-1].write_text(json.dumps(scene))
    return scenes


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other flags go to the walk.")
    parser.add_argument("sky", type=Path, help="the panorama outside the window")
    parser.add_argument("--penumbra", type=Path, default="build/bin/penumbra")
    parser.add_argument("--folder", type=Path, default="build/bench/results")
    flags, others = parser.parse_known_args()
    flags.folder.mkdir(parents=True, exist_ok=True)
    print("| Room | Frame, ms | Paths | Reuse | PSNR | Light |\n|---|---:|---:|---:|---:|---:|")
    for path in write_scenes(flags.folder, flags.sky):
        walk = json.loads(run(flags.penumbra, "bench", "walk", path, "--json", *others))
        row = "| {} | {median_ms:.1f} | {passes[paths]:.1f} | {passes[reuse]:.1f} | {psnr_db} dB"
        print(row.format(path.stem, **walk), f"| {walk['light']:.1%} |", flush=True)

#!/usr/bin/python3
"""The noise of sampled lights beside Cycles, and their cost as they grow in number."""

import argparse
import json
import statistics
import subprocess
from pathlib import Path

import numpy as np
from hall import HIGHEST, LOWEST, hall
from score import score

HERE = Path(__file__).parent
SAMPLES = (8, 32)


def run(*command: object) -> str:
    words = [str(word) for word in command]
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout


def write_hall(folder: Path, lamps: int, kind: str, lowest: float = LOWEST) -> Path:
    path = folder / f"hall-{lamps}-{kind}.gltf"
    path.write_text(json.dumps(hall(lamps, kind, lowest)))
    return path


def compare_noise(flags: argparse.Namespace) -> None:
    """Both are held against our converged picture, so Cycles' share of its light checks that."""
    print("| Room | Samples | Penumbra | Cycles |\n|---|---:|---|---|")
    output = flags.folder / "picture.npy"
    for room in (HERE / "panels.gltf", write_hall(flags.folder, 400, "meshes")):
        both = ["--size", flags.size, "--bounces", 32, "--samples"]
        ours = [flags.penumbra, "render", room, "-o", output, "--camera", 0, "--env", "none"]
        ours += ["--quiet", "--denoise", "off", *both]
        cycles = ["blender", "-b", "--factory-startup", "-P", HERE / "cycles.py", "--", room]
        cycles += [output, "--matte", *both]
        run(*ours, flags.converged, "--seed", 1)
        converged = np.load(output)[..., :3]
        for samples in SAMPLES:
            row = f"| {room.stem} | {samples} |"
            for command in (ours, cycles):
                run(*command, samples)
                row += " {:.1f} dB, light {:.3f} |".format(*score(np.load(output), converged))
            print(row, flush=True)


def compare_counts(flags: argparse.Namespace) -> None:
    """A whole process is timed: loading, building the trees, and the default picture."""
    print("| The hall under | 100 | 100,000 | Ratio |\n|---|---:|---:|---:|")
    for name, kind, each, lowest in (
        ("Point lights with no range", "points", 1, LOWEST),
        ("Glowing triangles, at one height", "meshes", 4, HIGHEST),
        ("Glowing triangles, all through the air", "meshes", 4, LOWEST),
    ):
        command = f"{flags.penumbra} render {{room}} -q -o {flags.folder}/picture.png --camera 0"
        command += " --env none --size 480x320"
        rooms = [
            str(write_hall(flags.folder, count // each, kind, lowest)) for count in (100, 100_000)
        ]
        times = flags.folder / "times.json"
        run("hyperfine", "-Nr3", "--export-json", times, "-L", "room", ",".join(rooms), command)
        results = json.loads(times.read_text())["results"]
        few, many = (statistics.median(result["times"]) for result in results)
        print(f"| {name} | {few:.2f} s | {many:.2f} s | {many / few:.2f} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=["noise", "counts"])
    parser.add_argument("--penumbra", type=Path, default="build/bin/penumbra")
    parser.add_argument("--folder", type=Path, default="build/bench/results")
    parser.add_argument("--size", default="150x100", help="of the pictures whose noise is compared")
    parser.add_argument("--converged", type=int, default=1024, help="samples of the reference")
    given = parser.parse_args()
    given.folder.mkdir(parents=True, exist_ok=True)
    (compare_noise if given.table == "noise" else compare_counts)(given)

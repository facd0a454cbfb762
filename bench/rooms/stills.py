#!/usr/bin/python3
"""The default picture of a room, beside Cycles with 32 samples and Open Image Denoise."""

import argparse
import os
import statistics
import sys
import time
from pathlib import Path

import numpy as np
from lights import HERE, run, write_hall
from score import Floats, score

CYCLES_SAMPLES = 32
MOST_LIGHT_ERROR = 0.02
LEAST_SPEEDUP = 3


def timed(command: list[object]) -> tuple[float, float]:
    """Seconds on the clock and of the CPU, for the whole process."""
    start, before = time.perf_counter(), os.times()
    run(*command)
    end, after = time.perf_counter(), os.times()
    return end - start, sum(after[2:4]) - sum(before[2:4])


def golden_of(name: str, ours: list[object], flags: argparse.Namespace) -> Floats:
    """Taken from the test data, or else drawn once, with plain paths and no denoiser."""
    given = flags.data / "rooms" / f"{name}.npz"
    if given.exists() and flags.size == "480x320":
        return np.asarray(np.load(given)["golden"])
    kept = flags.folder / f"{name}-{flags.size}-{flags.converged}.npy"
    if not kept.exists():
        print(f"Drawing the golden of {name}, which takes minutes", file=sys.stderr)
        run(*ours, kept, "--samples", flags.converged, "--denoise", "off", "--seed", 1)
    return np.asarray(np.load(kept)[..., :3])


def compare(name: str, flags: argparse.Namespace) -> bool:
    """Prints a room's rows, and tells whether Penumbra meets its goals there."""
    room = write_hall(flags.folder, 400, "meshes") if name == "hall" else HERE / f"{name}.gltf"
    sky = flags.data / "corpus/env/lightroom_14b.hdr"
    if name == "window" and not sky.exists():
        print(f"| {name} | skipped: {sky} is missing |")
        return True
    both = ["--size", flags.size, "--env", sky.resolve() if name == "window" else "none"]
    output = flags.folder / "picture.npy"
    ours = [flags.penumbra, "render", room, *both, "--camera", 0, "--adapter", "cpu", "--quiet"]
    ours += ["--background", "env", "-o"] if name == "window" else ["-o"]
    cycles = ["blender", "-b", "--factory-startup", "-P", HERE / "cycles.py", "--", room, output]
    cycles += [*both, "--samples", CYCLES_SAMPLES, "--bounces", 32, "--matte"]
    cycles += ["--oidn", flags.oidn.resolve()]
    golden = golden_of(name, ours, flags)

    rows = []
    for renderer, command in (("Penumbra", [*ours, output]), ("Cycles", cycles)):
        times = [timed(command) for _ in range(flags.runs)]
        seconds, cpu_seconds = (statistics.median(column) for column in zip(*times, strict=True))
        db, light = score(np.load(output), golden)
        rows.append((db, light, seconds))
        row = f"{db:.1f} dB | {light:.1%} | {seconds:.1f} | {cpu_seconds:.1f}"
        print(f"| {name} | {renderer} | {row} |", flush=True)
    (db, light, seconds), (peer_db, _, peer_seconds) = rows
    is_right = db >= peer_db and abs(light - 1) <= MOST_LIGHT_ERROR
    return is_right and seconds * LEAST_SPEEDUP <= peer_seconds


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--rooms", nargs="+", choices=["panels", "window", "hall"], default=["panels", "window"]
    )
    parser.add_argument("--penumbra", type=Path, default="build/bin/penumbra")
    parser.add_argument("--oidn", type=Path, default=".deps/native/lib/libOpenImageDenoise.so.2")
    parser.add_argument("--data", type=Path, default="../shared", help="the outside test data")
    parser.add_argument("--folder", type=Path, default="build/bench/results")
    parser.add_argument("--size", default="480x320")
    parser.add_argument("--runs", type=int, default=1)
    parser.add_argument("--converged", type=int, default=4096, help="samples of a missing golden")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    print(
        "| Room | Renderer | PSNR | Light | Seconds | CPU seconds |\n|---|---|---:|---:|---:|---:|"
    )
    missed = [name for name in arguments.rooms if not compare(name, arguments)]
    if missed:
        sys.exit(f"Not as right as Cycles, in a third of its time: {', '.join(missed)}")

#!/usr/bin/python3
"""The CPU back end beside its rivals, as tables. A time counts only with a like picture."""

import argparse
import itertools
import json
import os
import statistics
import subprocess
import time
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

HERE = Path(__file__).parent
FIELDS = ((256, "off"), (65536, "off"), (4096, "lights"))
Picture = NDArray[np.float64]


def run(*command: object) -> str:
    words = [str(word) for word in command]
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout


def shown(path: Path) -> Picture:
    """A scene-linear picture in sRGB, from 0 to 1."""
    light = np.clip(np.load(path)[..., :3].astype(float), 0, 1)
    return np.where(light < 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)


def psnr(first: Picture, second: Picture) -> float:
    return float(-10 * np.log10(max(np.mean((first - second) ** 2), 1e-10)))


def require_alike(first: Picture, second: Picture, least: float) -> None:
    if psnr(first, second) < least:
        raise SystemExit(f"two pictures are only {psnr(first, second):.1f} dB alike")


def print_row(*cells: object) -> None:
    print("|", " | ".join(str(cell) for cell in cells), "|", flush=True)


def print_head(*titles: str) -> None:
    print()
    print_row(*titles)
    print("|---|" + "---:|" * (len(titles) - 1))


def field_name(lights: int, shadows: str) -> str:
    return f"{lights:,} {'lights' if shadows == 'off' else 'shadowed lights'}"


def time_field(
    flags: argparse.Namespace, lights: int, shadows: str, adapter: str
) -> tuple[float, Picture]:
    output = flags.folder / "field.npy"
    command = [flags.penumbra, "bench", "field", "--size", "960x540", "--json", "-o", output]
    command += ["--lights", lights, "--shadows", shadows, "--frames", flags.runs]
    return json.loads(run(*command, "--adapter", adapter))["median_ms"], shown(output)


def field(flags: argparse.Namespace) -> None:
    print_head("Field, ms", "CPU", "Lavapipe", "Times as fast", "Floor", "Times the floor")
    output = flags.folder / "floor.rgb"
    for lights, shadows in FIELDS:
        rounds = []
        for _ in range(flags.rounds):
            ours, picture = time_field(flags, lights, shadows, flags.adapter)
            theirs, their_picture = time_field(flags, lights, shadows, "llvmpipe")
            least = float(run(flags.floor, lights, int(shadows != "off"), output))
            rounds.append((ours, theirs, least))
        ours, theirs, least = np.min(rounds, axis=0)
        require_alike(picture, their_picture, 45)
        require_alike(picture, np.fromfile(output, np.uint8).reshape(picture.shape) / 255, 40)
        times = f"{ours:.1f}", f"{theirs:.0f}", f"{theirs / ours:.1f}", f"{least:.1f}"
        print_row(field_name(lights, shadows), *times, f"{ours / least:.1f}")


def time_still(
    flags: argparse.Namespace, penumbra: Path, scene: list[object]
) -> tuple[float, Picture]:
    output = flags.folder / "still.npy"
    command = [penumbra, "render", *scene, "--shadows", "all", "--samples", 16, "--bounces", 3]
    seconds = []
    for _ in range(flags.runs):
        started = time.perf_counter()
        run(*command, "--quiet", "-o", output)
        seconds.append(time.perf_counter() - started)
    return statistics.median(seconds), shown(output)


def stills(flags: argparse.Namespace) -> dict[str, list[object]]:
    """With the camera and the light given, since the two releases choose them differently."""
    sofa = [flags.corpus / "gltf/GlamVelvetSofa/GlamVelvetSofa.glb", "--size", "512x512"]
    sofa += ["--eye", "2,1.6,4", "--target", "0,0.4,0", "--fov", 32, "--env-intensity", 1]
    room = [HERE.parent / "rooms/window.gltf", "--size", "480x320", "--camera", 0]
    both = ["--env", "studio", "--exposure", 0, "--background", "0,0,0"]
    return {"GlamVelvetSofa, 512x512": sofa + both, "The room with a window, 480x320": room + both}


def traced(flags: argparse.Namespace) -> None:
    print_head("Traced, s", "CPU", "0.1.0", "Times as fast")
    for (name, given), denoise in itertools.product(stills(flags).items(), ("on", "off")):
        scene = [*given, "--denoise", denoise]
        ours, picture = time_still(flags, flags.penumbra, [*scene, "--adapter", flags.adapter])
        theirs, their_picture = time_still(flags, flags.earlier, [*scene, "--adapter", "llvmpipe"])
        require_alike(picture, their_picture, 30 if denoise == "on" else 20)  # less, for the noise
        times = f"{ours:.2f}", f"{theirs:.2f}", f"{theirs / ours:.1f}"
        print_row(f"{name}, denoiser {denoise}", *times)


def cores(flags: argparse.Namespace) -> None:
    allowed = sorted(os.sched_getaffinity(0))
    print_head("ms", "2 cores", f"{len(allowed)} cores", "Times as fast")
    rows: dict[str, list[float]] = {}
    for used in (allowed[:2], allowed):
        os.sched_setaffinity(0, used)
        for lights, shadows in FIELDS:
            ms, _ = time_field(flags, lights, shadows, flags.adapter)
            rows.setdefault(f"Field, {field_name(lights, shadows)}", []).append(ms)
        for name, scene in stills(flags).items():
            noisy = [*scene, "--adapter", flags.adapter, "--denoise", "off"]
            seconds, _ = time_still(flags, flags.penumbra, noisy)
            rows.setdefault(name, []).append(1000 * seconds)
    for name, (few, many) in rows.items():
        print_row(name, f"{few:.1f}", f"{many:.1f}", f"{few / many:.1f}")


def agreement(flags: argparse.Namespace) -> None:
    models = sorted(p for p in flags.corpus.rglob("*") if p.suffix in {".gltf", ".glb", ".obj"})
    drawn: list[list[Picture]] = []
    for adapter in (flags.adapter, "llvmpipe"):
        outputs = [flags.folder / f"{i}-{len(drawn)}.npy" for i in range(len(models))]
        jobs = flags.folder / "jobs.jsonl"
        lines = [
            {"input": str(m.resolve()), "output": o.name}
            for m, o in zip(models, outputs, strict=True)
        ]
        jobs.write_text("".join(json.dumps(line) + "\n" for line in lines))
        run(
            flags.penumbra,
            "batch",
            jobs,
            "--size",
            "256x256",
            "--shadows",
            "lights",
            "--quiet",
            "--adapter",
            adapter,
        )
        drawn.append([shown(output) for output in outputs])
    scores = sorted((psnr(a, b), m.name) for a, b, m in zip(*drawn, models, strict=True))
    print_head(f"{len(models)} models", "dB from lavapipe")
    for score, name in [*scores[:5], (scores[len(scores) // 2][0], "The median")]:
        print_row(name, f"{score:.1f}")


def main() -> None:
    tables = {table.__name__: table for table in (field, traced, cores, agreement)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", choices=tables)
    parser.add_argument("--penumbra", type=Path, default="build/bin/penumbra")
    parser.add_argument("--earlier", type=Path, help="the command of release 0.1.0, for traced")
    parser.add_argument("--floor", type=Path, default="build/bench/floor")
    parser.add_argument("--corpus", type=Path, default="../shared/corpus")
    parser.add_argument("--folder", type=Path, default="build/bench/results")
    parser.add_argument("--adapter", default="cpu", help="or one width, such as cpu:avx2")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--rounds", type=int, default=3, help="of the field; the best counts")
    flags = parser.parse_args()
    if "traced" in flags.tables and not flags.earlier:
        parser.error("traced needs --earlier")
    flags.folder.mkdir(parents=True, exist_ok=True)
    for name in flags.tables:
        tables[name](flags)


if __name__ == "__main__":
    main()

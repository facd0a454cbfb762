"""Times a batch of 512x512 views, from the start of the process to the last PNG.

Each round takes each model in turn, and draws so many views around it. Other flags go to the batch.
"""

import argparse
import json
import subprocess
import tempfile
import time
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="+", type=Path)
    parser.add_argument("--views", type=int, default=50)
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--penumbra", default="build/bin/penumbra")
    given, flags = parser.parse_known_args()
    shots = [
        (model.resolve(), 360 * (view + turn / given.rounds) / given.views)
        for turn in range(given.rounds)
        for model in given.models
        for view in range(given.views)
    ]
    with tempfile.TemporaryDirectory() as folder:
        manifest = Path(folder, "jobs.jsonl")
        jobs = (
            {"input": str(model), "output": f"{number}.png", "orbit": [azimuth, 20]}
            for number, (model, azimuth) in enumerate(shots)
        )
        manifest.write_text("".join(json.dumps(job) + "\n" for job in jobs))
        command = [given.penumbra, "batch", str(manifest), "--size", "512x512", "--quiet", *flags]
        start = time.monotonic()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        seconds = time.monotonic() - start
    print(f"{len(shots)} pictures in {seconds:.2f} s: {len(shots) / seconds:.1f} a second")


if __name__ == "__main__":
    main()

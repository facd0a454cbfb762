"""The manual's examples run."""

import json
import re
import runpy
import subprocess
import sys
from pathlib import Path

SOURCE = Path(__file__).parents[2]


def test_the_manuals_examples_run():
    Path("chair.glb").write_bytes(Path("square.gltf").read_bytes())
    manual = (SOURCE / "docs/python.md").read_text()
    examples = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    assert len(examples) > 5
    # Each goes on from the one before, but for those that are whole programs.
    whole = [example for example in examples if "__main__" in example]
    for program in ["".join(example for example in examples if example not in whole), *whole]:
        Path("example.py").write_text(program)
        subprocess.run([sys.executable, "-W", "error::UserWarning", "example.py"], check=True)
    assert Path("chair.png").exists()


def test_the_data_set_example_makes_fifty_labelled_views(monkeypatch):
    example = SOURCE / "examples/data_set.py"
    assert len(example.read_text().splitlines()) <= 30
    monkeypatch.setattr(sys, "argv", ["data_set.py", "cube.obj", "views"])
    runpy.run_path(str(example))
    assert len(list(Path("views").glob("*.png"))) == 150
    boxes = [
        json.loads(path.read_text())["boxes"][0]["2d"] for path in Path("views").glob("*.json")
    ]
    assert len({tuple(box) for box in boxes}) > 45

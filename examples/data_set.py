"""Makes 50 random views of a model, with depth, masks and boxes: data_set.py MODEL FOLDER"""

import json
import sys
from pathlib import Path

import numpy as np

import penumbra

model_path, folder = sys.argv[1], Path(sys.argv[2])
folder.mkdir(parents=True, exist_ok=True)
random = np.random.default_rng(1)
scene = penumbra.Scene(model_path, size=(320, 240), samples=1)

for view in range(50):
    frame = scene.render(
        outputs=["depth", "objects"],
        orbit=(random.uniform(0, 360), random.uniform(5, 60)),
        margin=random.uniform(0.05, 0.3),
        env_rotation=random.uniform(0, 360),
        background=random.uniform(0, 1, 3),
    )
    frame.save(folder / f"{view:02}_color.png")
    frame.save(folder / f"{view:02}_depth.png", "depth")  # 16 bits, in millimetres
    frame.save(folder / f"{view:02}_mask.png", "objects")
    boxes = [{"id": at.id, "2d": at.box_2d, "3d": at.corners.tolist()} for at in frame.labels]
    camera = {"K": frame.camera.K.tolist(), "world_from_camera": frame.camera.pose.tolist()}
    (folder / f"{view:02}.json").write_text(json.dumps({**camera, "boxes": boxes}))

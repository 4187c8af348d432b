"""Generated scenes for gaze following: discs whose white spot points at what they look at."""

import json

import cv2
import numpy as np

from gazeling.gazedetr.design import Design

SIDE_PX, RADIUS_PX, REACH_PX = 64, 7, 18
TINY = Design(
    backbone="resnet18",
    stages=2,
    width=32,
    attention_heads=2,
    feedforward=64,
    encoder_layers=1,
    decoder_layers=1,
    queries=6,
    dropout=0,
    short_side_px=SIDE_PX,
    proposals=True,
)


def scene(rng):
    picture, people = rng.integers(0, 50, (SIDE_PX, SIDE_PX, 3), np.uint8), []
    for corner in rng.permutation([(0, 0), (0, 32), (32, 0), (32, 32)])[: rng.integers(2, 4)]:
        middle, target = corner + rng.integers(9, 24, 2), np.full(2, -1)
        while not ((target > 0) & (target < SIDE_PX)).all():
            way = np.array([np.cos(angle := rng.uniform(0, 2 * np.pi)), np.sin(angle)])
            target = middle + REACH_PX * way
        cv2.circle(picture, middle.tolist(), RADIUS_PX, (40, 90, 200), -1)
        cv2.circle(picture, np.rint(middle + 4.5 * way).astype(int).tolist(), 2, (255, 255, 255), -1)
        box = [*(middle - RADIUS_PX).tolist(), *(middle + RADIUS_PX + 1).tolist()]
        people.append({"head_px": box, "gaze": [(target / SIDE_PX).tolist()], "unsure_px": []})
    return picture, people


def write_scenes(folder, train, test):
    rng, rows = np.random.default_rng(0), []
    for number in range(train + test):
        picture, people = scene(rng)
        cv2.imwrite(str(folder / f"{number}.png"), picture)
        rows += [
            {"split": "train" if number < train else "test", "image": f"{number}.png", **p} for p in people
        ]
    (folder / "labels.json").write_text(json.dumps(rows))
    return folder

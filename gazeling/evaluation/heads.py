"""The head network beside the model that labelled a scene set."""

import math
from collections.abc import Iterable

import numpy as np

from gazeling.arrays import Floats
from gazeling.datasets import scenes
from gazeling.faces.any_side import AnySide
from gazeling.faces.heads import BOX_PX, Heads
from gazeling.faces.landmarks import FIT_WIDTH, HEAD_DEG, Landmarks
from gazeling.faces.search import SteadyPlan
from gazeling.faces.track import Tracker
from gazeling.media.frame import Frame

SMALLEST_FACE_PX = 24  # high
SURE_SCORE = 0.7  # a face that the labeller is less sure of is neither asked for nor held against us
SAME_BOX = 0.4  # intersection over union
TURNED_DEG = 45
MOST_FACES = 200


def found_faces(fitter: AnySide, heads: Heads, frame: Frame) -> Floats:
    """The fits of those that a conversation would take up in this one frame."""
    sightings = Tracker(fitter, [heads], SteadyPlan(), MOST_FACES).advance([frame], True)
    return np.reshape([seen.fits[0] for seen in sightings], (-1, FIT_WIDTH))


def overlaps(boxes: Floats, others: Floats) -> Floats:
    """Intersection over union, of shape (boxes, others)."""
    first = np.maximum(boxes[:, None, :2], others[:, :2])
    last = np.minimum(boxes[:, None, :2] + boxes[:, None, 2:], others[:, :2] + others[:, 2:])
    shared = (last - first).clip(0).prod(axis=2)
    return shared / (boxes[:, None, 2:].prod(axis=2) + others[:, 2:].prod(axis=1) - shared)


def figures(heads: Heads, pictures: Iterable[scenes.Scene]) -> dict[str, float]:
    hits, turns_deg, errors_deg, right = [], [], [], []
    fitter = AnySide(Landmarks(), heads)
    for scene in pictures:
        fits, faces = found_faces(fitter, heads, Frame.of_picture(scene.picture)), scene.faces
        same = overlaps(faces[:, scenes.BOX], fits[:, BOX_PX]) > SAME_BOX
        asked = (faces[:, scenes.SCORE] >= SURE_SCORE) & (faces[:, scenes.BOX][:, 3] >= SMALLEST_FACE_PX)
        hits += list(same[asked].sum(axis=1) > 0)
        turns_deg += list(np.abs(faces[asked, scenes.HEAD_DEG][:, 0]))
        errors_deg += [
            math.dist(faces[a, scenes.HEAD_DEG], fits[b, HEAD_DEG]) for a, b in np.argwhere(same) if asked[a]
        ]
        judged = same[asked].any(axis=0) | (~same.any(axis=0) & (fits[:, BOX_PX][:, 3] >= SMALLEST_FACE_PX))
        right += list(same.sum(axis=0)[judged] > 0)
    turned = [hit for hit, turn_deg in zip(hits, turns_deg, strict=True) if turn_deg > TURNED_DEG]
    means = {
        "recall": hits,
        "recall_beyond_45_deg": turned,
        "precision": right,
        "mean_head_error_deg": errors_deg,
    }
    return {"faces": len(hits), "faces_beyond_45_deg": len(turned)} | {
        n: float(np.nanmean(v)) for n, v in means.items() if v
    }

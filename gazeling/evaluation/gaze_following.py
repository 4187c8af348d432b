"""Scores of gaze following. docs/gazedetr.md defines each, since published code differs."""

from collections.abc import Iterable, Sequence

import cv2
import numpy as np
import torch
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import average_precision_score, roc_auc_score
from torchvision.ops import box_iou

from gazeling.arrays import Floats
from gazeling.datasets.following import Looker
from gazeling.gazedetr.design import HEATMAP_PX
from gazeling.gazedetr.predictor import Gazes

SAME_HEAD, NEAR_POINT = 0.5, 0.15
CENTRE = np.array([0.5, 0.5])  # the answer for a head that was missed
VIDEO_RADIUS_PX = 9

Scored = tuple[Gazes, Sequence[Looker], tuple[int, int]]  # with points as fractions; the picture's size


def figures(pictures: Iterable[Scored], video: bool) -> dict[str, float]:
    people: list[dict[str, float]] = []
    ranked: list[tuple[float, bool]] = []
    for said, lookers, size_px in pictures:
        ranked += hits(said, lookers, size_px)
        likely = said.likely()
        for looker, row in zip(lookers, pairing(likely, lookers, size_px), strict=True):
            if not np.isnan(looker.inside):
                people.append(_of_person(likely, row, looker, size_px, video))
    names = ("heads_found", "auc", "average_distance", "minimum_distance")
    means = {name: float(np.mean(own)) for name in names if (own := [p[name] for p in people if name in p])}
    inside, said_inside = np.reshape([(p["inside"], p["said_inside"]) for p in people], (-1, 2)).T
    if len(set(inside)) == 2:
        means["in_out_ap"] = float(average_precision_score(inside, said_inside))
    return {"people": len(people), **means, "map": average_precision(ranked, len(people))}


def pairing(said: Gazes, lookers: Sequence[Looker], size_px: tuple[int, int]) -> list[int | None]:
    """For each labelled person the prediction that is theirs, by head box alone."""
    overlaps = _overlaps(said, lookers, size_px)
    rows, people = linear_sum_assignment(overlaps * (overlaps > SAME_HEAD), maximize=True)
    paired = {
        person: int(row)
        for row, person in zip(rows, people, strict=True)
        if overlaps[row, person] > SAME_HEAD
    }
    return [paired.get(person) for person in range(len(lookers))]


def hits(said: Gazes, lookers: Sequence[Looker], size_px: tuple[int, int]) -> list[tuple[float, bool]]:
    """Each prediction's score, and whether it is right. A person can be claimed once."""
    claimed, ranked = set(), []
    for row, overlaps in enumerate(_overlaps(said, lookers, size_px)):
        looker = lookers[person := int(overlaps.argmax())]
        right = overlaps[person] > SAME_HEAD and person not in claimed
        if right and np.isnan(looker.inside):
            continue
        if looker.inside == 1:
            right &= np.linalg.norm(said.points[row] - looker.points.mean(axis=0)) < NEAR_POINT
        else:
            right &= said.inside[row] < 0.5
        claimed |= {person} if right else set()
        ranked.append((float(said.scores[row]), bool(right)))
    return ranked


def average_precision(ranked: Sequence[tuple[float, bool]], people: int) -> float:
    scores, right = np.reshape(ranked, (-1, 2)).T
    # scikit-learn counts only the people whom some prediction reached.
    return float(average_precision_score(right, scores) * right.sum() / people) if right.any() else 0.0


def auc(
    heatmap: Floats | None, point: Floats, wanted: Floats, size_px: tuple[int, int], video: bool
) -> float:
    """Without a heatmap, pixels rank by their distance from the point, as under any Gaussian around it."""
    width, height = (HEATMAP_PX, HEATMAP_PX) if video else size_px
    if heatmap is None:
        across, down = (
            (np.arange(side) + 0.5) / side - at for side, at in zip((width, height), point, strict=True)
        )
        ranks = -np.hypot(across, down[:, None])
    else:
        ranks = cv2.resize(heatmap, (width, height))
    positive, radius = np.zeros((height, width), bool), VIDEO_RADIUS_PX * video
    for x, y in (wanted * (width, height)).astype(int).clip(0, (width - 1, height - 1)):
        positive[max(y - radius, 0) : y + radius + 1, max(x - radius, 0) : x + radius + 1] = True
    return float(roc_auc_score(positive.ravel(), ranks.ravel()))


def _overlaps(said: Gazes, lookers: Sequence[Looker], size_px: tuple[int, int]) -> Floats:
    heads = np.array([looker.head_px for looker in lookers]) / np.tile(size_px, 2)
    return box_iou(torch.tensor(said.boxes).double(), torch.tensor(heads)).nan_to_num().numpy()


def _of_person(
    said: Gazes, row: int | None, looker: Looker, size_px: tuple[int, int], video: bool
) -> dict[str, float]:
    point, inside = (CENTRE, 0.5) if row is None else (said.points[row], said.inside[row])
    own = {"heads_found": float(row is not None), "inside": looker.inside, "said_inside": inside}
    if looker.inside != 1:
        return own
    heatmap = None if row is None or said.heatmaps is None else said.heatmaps[row]
    return own | {
        "auc": auc(heatmap, point, looker.points, size_px, video),
        "average_distance": float(np.linalg.norm(point - looker.points.mean(axis=0))),
        "minimum_distance": float(np.linalg.norm(point - looker.points, axis=1).min()),
    }

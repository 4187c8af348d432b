"""Draws training pictures for the gaze network."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from gazeling.arrays import Floats, Picture
from gazeling.datasets.faces import LIDS, TEST, TRAINING, FaceSet
from gazeling.errors import DataError
from gazeling.faces.geometry import POINTS, ROLL, SPAN, unroll
from gazeling.gaze.estimate import head_hints
from gazeling.gaze.rectify import EYE_VIEW
from gazeling.training.degrade import cover, degrade
from gazeling.training.eye_warps import (
    lower_lids,
    raise_lower_lids,
    reshape_face,
    show_white,
    turn_eyes,
    widen_eyes,
)
from gazeling.training.face_samples import displaced
from gazeling.training.wild_labels import mend

VIEW = EYE_VIEW.halved()
GRID = np.stack(np.meshgrid(np.arange(VIEW.width_px), np.arange(VIEW.height_px))).astype(np.float32)
STORED_SPAN_PX = 190  # larger pictures are shrunk once, so that sampling them does not alias
SMALLEST_SPAN_PX = 36
# Openness, in hundredths of the eye span. Below this, the landmarks cannot tell shut from looking down.
SURELY_OPEN = 2.6
SHUT_SHARE, TURNED_SHARE, WIDENED_SHARE, NARROWED_SHARE = 0.08, 0.33, 0.11, 0.11
HINT_SD_DEG = 3.5  # about the landmark network's error
HINTED_SHARE = 0.85

# The targets. NaN marks one that is not known.
GAZE_DEG, GAZE_WEIGHT, SHUT, OPENNESS = slice(0, 2), 2, 3, 4


@dataclass(frozen=True)
class Eyes:
    picture: Picture
    pose: Floats
    eyes: Floats  # as in eye_warps
    head_deg: Floats
    hint_deg: Floats  # the head as a model saw it in the whole face; NaN for Columbia's strips
    target: Floats


def read_eyes(faces: FaceSet, held_out: bool) -> list[Eyes]:
    poses, head_deg = faces.poses(), np.nan_to_num(faces.columns("head_x_deg", "head_y_deg"))
    lids = faces.points(LIDS).reshape(-1, 2, 2, 2, 2).mean(axis=3)
    eyes = np.concatenate([faces.points(POINTS[:4]).reshape(-1, 2, 2, 2), lids], axis=2)
    openness = 100 * (lids[:, :, 1, 1] - lids[:, :, 0, 1]).mean(axis=1) / poses[:, SPAN]
    known, mirror_gap_deg = np.nan_to_num(faces.columns("gaze_known", "mirror_gap_deg")).T
    shut = faces.columns("eyes_shut")[:, 0]
    shut = np.where(np.isnan(shut) & (openness > SURELY_OPEN), 0, shut)
    hint_deg = np.where(np.isnan(faces.columns("head_y_deg")), np.nan, head_deg)

    gaze_deg = faces.columns("gaze_x_deg", "gaze_y_deg")
    gaze_deg = np.where(known[:, None], gaze_deg, mend(gaze_deg, head_deg))
    # A model's label is worth less the more it differs from that of the mirror image.
    weight = np.where(known, 1, 1 / (1 + (mirror_gap_deg / 15) ** 2))
    weight *= (shut == 0) & (np.abs(gaze_deg).max(axis=1) <= 60)
    targets = np.column_stack([gaze_deg, weight, shut, np.where(shut == 1, 0, openness)])

    found = []
    usable = (
        (faces.parts() == (TEST if held_out else TRAINING))
        & (poses[:, SPAN] > SMALLEST_SPAN_PX)
        & ((weight > 0) | (shut == 1))
    )
    for row in np.flatnonzero(usable):
        picture, pose, scale = faces.pictures[faces.table["file"].iloc[row]], poses[row].copy(), 1.0
        if pose[SPAN] > 1.2 * STORED_SPAN_PX:
            scale = STORED_SPAN_PX / pose[SPAN]
            picture = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        pose[:ROLL] *= scale
        pose[:SPAN] += (scale - 1) / 2  # pixels are counted from their centres
        found.append(
            Eyes(
                picture, pose, eyes[row] * scale + (scale - 1) / 2, head_deg[row], hint_deg[row], targets[row]
            )
        )
    return found


def _rarity(target: Floats) -> float:
    """How often to draw a face. Drawn evenly, they would teach the network "the lens" when in doubt."""
    x_deg, y_deg = target[GAZE_DEG]
    if target[SHUT] == 1:
        return 1
    if y_deg > 11 or target[OPENNESS] < SURELY_OPEN:
        return 3
    return 0.6 if np.hypot(x_deg, y_deg) < 4 else 1


class EyeSamples:
    def __init__(self, sets: Sequence[FaceSet]) -> None:
        groups = [read_eyes(faces, held_out=False) for faces in sets]
        self._all = [eyes for group in groups for eyes in group]
        if not self._all:
            raise DataError("the training data holds no face large enough to show its eyes")
        # Small sets hold what the large one lacks: true angles, looks upward, shut eyes.
        weights = np.array([len(group) ** -0.45 for group in groups for _ in group])
        self._cumulative = np.cumsum(weights * [_rarity(eyes.target) for eyes in self._all])

    def draw(self, rng: np.random.Generator) -> tuple[Picture, Floats, Floats]:
        face = self._all[np.searchsorted(self._cumulative, rng.random() * self._cumulative[-1])]
        target = face.target.copy()
        near = displaced(face.pose, rng.normal(0, 0.02, 2), rng.normal(0, 0.05), rng.normal(0, 0.04))
        transform = VIEW.transforms(near)
        eyes = (face.eyes - transform[:2, 2]) @ np.linalg.inv(transform[:2, :2]).T
        gaze_deg = unroll(target[GAZE_DEG], -near[ROLL])

        maps, kind, upward_deg = GRID.copy(), rng.random(), 0.0
        if target[OPENNESS] > 5 and abs(face.head_deg[0]) < 35:
            if kind < SHUT_SHARE:
                share = rng.uniform(0.4, 1.15)
                lower_lids(maps, eyes, VIEW.span_px, min(share, 1))
                target[GAZE_WEIGHT], target[OPENNESS] = 0, target[OPENNESS] * max(1 - share, 0)
                target[SHUT] = 1 if share > 0.8 else np.nan
            elif kind < SHUT_SHARE + TURNED_SHARE:
                turn_deg = rng.normal((0, 3), (10, 9)).clip(-18, 18)
                in_head_deg = gaze_deg - face.head_deg
                if max(np.abs(in_head_deg).max(), np.abs(in_head_deg + turn_deg).max()) < 32:
                    turn_eyes(maps, eyes, VIEW.span_px, turn_deg)
                    upward_deg = min(turn_deg[1], in_head_deg[1] + turn_deg[1])
                    gaze_deg, target[OPENNESS] = gaze_deg + turn_deg, np.nan
            elif (
                kind < SHUT_SHARE + TURNED_SHARE + WIDENED_SHARE and abs(gaze_deg[1] - face.head_deg[1]) < 12
            ):
                lift_spans = rng.uniform(0.01, 0.035)
                widen_eyes(maps, eyes, VIEW.span_px, lift_spans)
                target[OPENNESS] += 100 * lift_spans
            elif kind > 1 - NARROWED_SHARE and abs(gaze_deg[1] - face.head_deg[1]) < 12:
                above, below = rng.uniform((0, 0.1), (0.22, 0.3))
                lower_lids(maps, eyes, VIEW.span_px, above)
                raise_lower_lids(maps, eyes, VIEW.span_px, below)
                target[OPENNESS] *= 1 - above - below
        if upward_deg <= 2:  # the white is painted where the eyes were
            reshape_face(maps, VIEW.span_px, rng)
        x, y = (float(a) * maps[0] + float(b) * maps[1] + float(c) for a, b, c in transform[:2])
        picture = cv2.remap(face.picture, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        if upward_deg > 2:
            picture = show_white(picture, eyes, VIEW.span_px, upward_deg)

        if rng.random() < 0.15:
            centre = rng.random(2) * (VIEW.width_px, VIEW.height_px)
            picture = cover(picture, centre, rng.uniform(5, 32, 2), rng.uniform(0, 180), rng)[0]
        if rng.random() < 0.15:
            picture = _glare(picture, eyes, rng)
        hint_deg = unroll(face.hint_deg, -near[ROLL]) + rng.normal(0, HINT_SD_DEG, 2)
        if rng.random() > HINTED_SHARE:
            hint_deg = np.full(2, np.nan)
        if rng.random() < 0.5:
            picture, gaze_deg, hint_deg = cv2.flip(picture, 1), gaze_deg * (-1, 1), hint_deg * (-1, 1)
        target[GAZE_DEG] = gaze_deg
        return degrade(picture, rng, 0.2), head_hints(hint_deg), target


def _glare(picture: Picture, eyes: Floats, rng: np.random.Generator) -> Picture:
    """A screen or a lamp mirrored in both lenses of a pair of glasses."""
    light = np.zeros_like(picture)
    offset, size, level = rng.normal(0, 11, 2), rng.uniform(4, (44, 26)), rng.uniform(20, 140)
    for eye in eyes:
        centre = eye.mean(axis=0) + offset + rng.normal(0, 3, 2)
        cv2.ellipse(light, (centre.tolist(), size.tolist(), rng.normal(0, 20)), (level,), -1)
    return cv2.add(picture, cv2.blur(light, (3, 3)))

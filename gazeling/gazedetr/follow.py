"""Links the heads that GazeDETR finds in sampled frames, and fits the face in each for every frame."""

import math
from collections.abc import Iterator, Sequence
from itertools import count, pairwise

import cv2
import numpy as np
import torch
from scipy.optimize import linear_sum_assignment
from torchvision.ops import box_iou

from gazeling.arrays import Floats, Picture
from gazeling.faces.any_side import FRONTAL, SURELY_PRESENT
from gazeling.faces.geometry import FACE_HEIGHT_SPANS, FACE_WIDTH_SPANS, SPAN, distance, poses_of_heads
from gazeling.faces.heads import BOX_PX
from gazeling.faces.landmarks import HEAD_DEG, POSE, PRESENT
from gazeling.faces.track import Fitter, Sighting
from gazeling.gazedetr.predictor import LIKELY_HEAD, Gazes, Predictor
from gazeling.media.frame import Frame

# In a fit, after the face's own numbers.
POINT_PX, INSIDE = slice(FRONTAL + 1, FRONTAL + 3), FRONTAL + 3
SAME_HEAD = 0.25  # intersection over union, from one sample to the next
KEPT_HEAD = 0.6 * LIKELY_HEAD  # a head is kept on less evidence than it is taken up on
SURE_HEAD = 0.55  # enough to be someone, though no face shows
FACE_PRESENT, FACE_SPANS = 3.0, 1.2  # log odds, and how far the face may lie from where its head puts it


class HeadFollower:
    def __init__(self, predictor: Predictor, fitter: Fitter, samples_per_s: float) -> None:
        self._predictor, self._fitter, self._samples_per_s = predictor, fitter, samples_per_s
        self._numbers, self._slot = count(), math.nan
        self._heads: dict[int, Floats] = {}  # of each track: box, point, inside and score

    def advance(self, frames: Sequence[Frame], new_shot: bool) -> Iterator[Sighting]:
        """A sample holds until the next. Samples lie on the video's clock, wherever the reading began."""
        slots = [self._slot, *(math.floor(frame.time_s * self._samples_per_s + 1e-6) for frame in frames)]
        sampled, self._slot = np.flatnonzero(np.diff(slots) != 0).tolist(), slots[-1]
        said = self._predictor([self._picture(frames[row]) for row in sampled]) if sampled else []
        found = dict(zip(sampled, said, strict=True))
        for start, stop in pairwise(sorted({0, *sampled, len(frames)})):
            if start in found:
                self._link(found[start])
            for track, head in self._heads.items():
                yield Sighting(track, frames[start:stop], self._fits(frames[start:stop], head))

    def _picture(self, frame: Frame) -> Picture:
        return cv2.cvtColor(frame.shrunk(self._predictor.size_for(frame.size_px)), cv2.COLOR_YCrCb2RGB)

    def _link(self, said: Gazes) -> None:
        heads = np.column_stack([said.boxes, said.points, said.inside, said.scores]).astype(float)
        heads = heads[(said.scores > KEPT_HEAD) & (said.boxes[:, 2:] > said.boxes[:, :2]).all(axis=1)]
        tracks, before = list(self._heads), np.reshape(list(self._heads.values()), (-1, heads.shape[1]))
        overlaps = box_iou(torch.tensor(heads[:, :4]), torch.tensor(before[:, :4])).numpy()
        pairs = zip(*linear_sum_assignment(overlaps, maximize=True), strict=True)
        known = {row: tracks[column] for row, column in pairs if overlaps[row, column] > SAME_HEAD}
        self._heads = {
            known[row] if row in known else next(self._numbers): head
            for row, head in enumerate(heads)
            if row in known or head[-1] >= LIKELY_HEAD
        }

    def _fits(self, frames: Sequence[Frame], head: Floats) -> Floats:
        pixels = head[:6] * np.tile(frames[0].size_px, 3)
        rough = near = poses_of_heads(pixels[None, :4])[0]
        for _ in range(2):
            fit = self._fitter.fit(frames[:1], near)[0]
            near = fit[POSE] if distance(fit, rough) < FACE_SPANS else rough
        fits = self._fitter.fit(frames, near)
        hidden = [fit[PRESENT] < FACE_PRESENT or distance(fit, rough) > FACE_SPANS for fit in fits]
        size = rough[SPAN] * np.array([FACE_WIDTH_SPANS, FACE_HEIGHT_SPANS])
        fits[hidden, POSE], fits[hidden, BOX_PX] = rough, [*(rough[:SPAN] - size * (0.5, 0.4)), *size]
        fits[hidden, HEAD_DEG], fits[hidden, FRONTAL] = np.nan, 0
        fits[hidden, PRESENT] = SURELY_PRESENT * head[-1] / SURE_HEAD
        fits[:, POINT_PX], fits[:, INSIDE] = pixels[4:], head[6]
        return fits

"""Draws training pictures for the landmark network."""

from collections.abc import Sequence
from functools import cached_property

import cv2
import numpy as np

from gazeling.arrays import Floats, Picture
from gazeling.datasets.faces import FaceSet, is_held_out
from gazeling.errors import DataError
from gazeling.faces import landmarks
from gazeling.faces.detect import Detector
from gazeling.faces.geometry import POINTS, ROLL, SPAN, unroll
from gazeling.media.frame import Frame
from gazeling.training.degrade import blend, cover, degrade

VIEW = landmarks.FACE_VIEW.halved()
MIRRORED_POINTS = [3, 2, 1, 0, 4, 6, 5, 7]
EYES_PX = np.array([(VIEW.width_px - 1) / 2, VIEW.eye_line_px - 0.5])
SCENE_SPANS = 4  # a picture this many eye spans wide has room for a crop without the face
DECOY_PIXELS, DECOY_THRESHOLD = 300_000, -1.1
# After the network's outputs come the weights of the landmark and the presence targets.
FIT_WEIGHT, PRESENT_WEIGHT = landmarks.OUTPUTS, landmarks.OUTPUTS + 1


def cut(picture: Picture, pose: Floats) -> Picture:
    """As at annotation: cut at twice the size, then shrunk."""
    view = landmarks.FACE_VIEW
    large = Frame.of_picture(picture).cut(view.transforms(pose), (view.width_px, view.height_px))
    return cv2.resize(large, (VIEW.width_px, VIEW.height_px), interpolation=cv2.INTER_AREA)


def displaced(pose: Floats, shift_spans: Floats, log_scale: float, turn: float) -> Floats:
    return np.array(
        [*pose[:SPAN] + shift_spans * pose[SPAN], pose[SPAN] * np.exp(log_scale), pose[ROLL] + turn]
    )


def _clear_of(boxes: Floats, place: Floats) -> bool:
    return bool((np.abs(place - boxes[:, :2] - boxes[:, 2:] / 2) > 0.7 * boxes[:, 2:]).any(axis=1).all())


class FaceSamples:
    def __init__(self, sets: Sequence[FaceSet], held_out: bool = False) -> None:
        self.faces: list[tuple[Picture, Floats, Floats, Floats]] = []
        self.scenes: list[tuple[Picture, Floats]] = []
        weights: list[float] = []
        for faces in sets:
            keep = faces.held_out() == held_out
            pictures = [faces.pictures[file] for file in faces.table["file"][keep]]
            heads = faces.columns("head_x_deg", "head_y_deg")[keep]
            self.faces += zip(pictures, faces.poses()[keep], faces.points(POINTS)[keep], heads, strict=True)
            # Small sets hold what the large one lacks: surroundings, steep angles, shut eyes.
            weights += [max(len(pictures), 1) ** -0.4] * len(pictures)
            boxes = faces.boxes[["box_x", "box_y", "box_w", "box_h"]].to_numpy()
            for file, rows in faces.boxes.groupby("file").indices.items():
                picture = faces.pictures[str(file)]
                if (
                    is_held_out(str(file)) == held_out
                    and picture.shape[1] > SCENE_SPANS * boxes[rows, 2].max()
                ):
                    self.scenes.append((picture, boxes[rows]))
        if not (self.faces and self.scenes) and not held_out:
            raise DataError(
                "the landmark network needs faces, and a face set of whole scenes for backgrounds"
            )
        self._cumulative = np.cumsum(weights)

    def draw(self, rng: np.random.Generator) -> tuple[Picture, Floats]:
        target = np.zeros(landmarks.OUTPUTS + 2)
        target[PRESENT_WEIGHT] = 1
        kind = rng.random()
        if kind < 0.12 and self._decoys:
            picture, pose = self._decoys[rng.integers(len(self._decoys))]
            near = displaced(pose, rng.normal(0, 0.15, 2), rng.normal(0, 0.15), rng.normal(0, 0.2))
            return degrade(
                np.ascontiguousarray(cut(picture, near)[:, :: rng.choice([1, -1])]), rng, 0.4
            ), target
        if kind < 0.19:
            crop = self.background(rng)
            if kind < 0.135:
                crop = cover(crop, rng.uniform(0, 64, 2), rng.uniform(8, 40, 2), rng.uniform(0, 180), rng)[0]
            elif kind < 0.165:
                crop = blend(self.background(rng), crop, self._window(rng.uniform(2, 24, 4)))
            return degrade(crop, rng, 0.4), target

        index = np.searchsorted(self._cumulative, rng.random() * self._cumulative[-1])
        picture, pose, points, head_deg = self.faces[index]
        if kind < 0.22:  # a part of a face, which is not one to follow
            angle = rng.uniform(0, 2 * np.pi)
            shift = rng.uniform(0.9, 1.6) * np.array([np.cos(angle), np.sin(angle)])
            near = displaced(pose, shift, rng.uniform(-0.9, 0.1), rng.normal(0, 0.4))
            return degrade(cut(picture, near), rng, 0.4), target

        # Mostly as close as the last frame leaves it; sometimes as far off as a detector's box.
        spread = 0.07 if kind < 0.72 else 0.2
        shift = rng.normal(0, spread, 2).clip(-0.45, 0.45)
        near = displaced(pose, shift, rng.normal(0, spread * 0.9), rng.normal(0, spread * 1.4))
        to_view = np.linalg.inv(VIEW.transforms(near))[:2]
        points_px = points @ to_view[:, :2].T + to_view[:, 2]
        crop = cut(picture, near)
        if picture.shape[1] < 3 * pose[SPAN] or rng.random() < 0.15:
            # The edges of a tightly cropped picture would give away where the face is.
            low, high = points_px.min(axis=0), points_px.max(axis=0)
            margins = rng.uniform((3, 7, 3, 1), (16, 18, 16, 10))
            insets = np.concatenate([low, VIEW.width_px - high]) - margins
            crop = blend(self.background(rng), crop, self._window(insets))
        target[landmarks.OUT_PRESENT] = target[FIT_WEIGHT] = 1
        if rng.random() < 0.3:
            over_eyes = rng.random() < 0.35
            centre = points_px[:4].mean(axis=0) + rng.normal(0, 4, 2) if over_eyes else rng.uniform(0, 64, 2)
            radii = rng.uniform((18, 8), (40, 30)) if over_eyes else rng.uniform(5, 22, 2)
            crop, mask = cover(crop, centre, radii, rng.normal(0, 20 if over_eyes else 90), rng)
            columns, rows = points_px[:4].round().astype(int).clip(0, VIEW.width_px - 1).T
            hidden = np.count_nonzero(mask[rows, columns])
            target[landmarks.OUT_PRESENT] = target[FIT_WEIGHT] = hidden < 4
            target[PRESENT_WEIGHT] = hidden != 3
        offsets, head_deg = (points_px - EYES_PX) / VIEW.span_px, unroll(head_deg, -near[ROLL])
        if rng.random() < 0.5:
            crop, offsets, head_deg = (
                cv2.flip(crop, 1),
                offsets[MIRRORED_POINTS] * (-1, 1),
                head_deg * (-1, 1),
            )
        target[landmarks.OUT_POINTS] = offsets.ravel()
        target[landmarks.OUT_LOG_SPAN] = np.log(pose[SPAN] / near[SPAN])
        target[landmarks.OUT_HEAD_DEG] = head_deg
        return degrade(crop, rng, 0.4), target

    @cached_property
    def _decoys(self) -> list[tuple[Picture, Floats]]:
        """Whatever in the scenes looks a little like a face to the detector, and is none."""
        detector = Detector()
        return [
            (picture, pose)
            for picture, boxes in self.scenes
            for pose in detector(Frame.of_picture(picture), DECOY_PIXELS, DECOY_THRESHOLD)
            if _clear_of(boxes, pose[:SPAN])
        ]

    def background(self, rng: np.random.Generator) -> Picture:
        """A piece of a scene that is not centred on a face."""
        while True:
            picture, boxes = self.scenes[rng.integers(len(self.scenes))]
            place = rng.random(2) * picture.shape[::-1]
            if _clear_of(boxes, place):
                span = min(picture.shape) * np.exp(rng.uniform(-3, -1))
                return cut(picture, np.array([*place, span, rng.normal(0, 0.3)]))

    @staticmethod
    def _window(insets_px: Floats) -> Picture:
        left, top, right, bottom = insets_px.clip(0, VIEW.width_px).astype(int)
        mask = np.zeros((VIEW.height_px, VIEW.width_px), np.uint8)
        mask[top : VIEW.height_px - bottom, left : VIEW.width_px - right] = 255
        return cv2.blur(mask, (5, 5))

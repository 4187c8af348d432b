"""Draws the frames of a sample, and finds the face to enlarge in each."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import cv2
import numpy as np

from gazeling.arrays import Floats, Picture, Table
from gazeling.faces.geometry import FACE_HEIGHT_SPANS, SPAN
from gazeling.faces.landmarks import POSE, Landmarks
from gazeling.faces.search import SearchPlan
from gazeling.faces.track import Detect, Tracker
from gazeling.gaze.source import MOST_FACES
from gazeling.media.frame import Frame

BOX_COLUMNS = ("face_x", "face_y", "face_w", "face_h")
IN_ROOM_COLUMN = "place_x_m"


def draw_frames(
    people: Mapping[str, Table] | None, frames: int, count: int, rng: np.random.Generator
) -> dict[int, list[str]]:
    """For each frame that is drawn, who is to be coded: of several people, only those whose face is found."""
    numbers = {"": np.arange(frames)}
    if people:
        numbers = {
            name: own["frame"][~np.isnan(own["face_x"]) & (own["frame"] < frames)]
            for name, own in people.items()
        }
    names, joined = (
        np.repeat(list(numbers), list(map(len, numbers.values()))),
        np.concatenate(list(numbers.values())),
    )
    drawn = defaultdict(list)
    for place in rng.permutation(len(joined))[:count]:
        drawn[int(joined[place])].append(str(names[place]))
    return drawn


def boxes_at(people: Mapping[str, Table], frame: int, scale: float) -> dict[str, Floats]:
    """Someone who is turned away can still be looked at, so they get their nearest box of that shot."""
    boxes = {}
    for name, own in people.items():
        for row in np.flatnonzero(own["frame"] == frame):
            in_room = IN_ROOM_COLUMN in own and not np.isnan(own[IN_ROOM_COLUMN][row])
            rows = np.flatnonzero(own["shot"] == own["shot"][row]) if in_room else np.array([row])
            if len(seen := rows[~np.isnan(own["face_x"][rows])]):
                nearest = seen[np.abs(seen - row).argmin()]
                boxes[name] = scale * np.array([own[column][nearest] for column in BOX_COLUMNS])
    return {name: box for name, box in boxes.items() if not np.isnan(box).any()}


def pose_of(box: Floats) -> Floats:
    return np.array([box[0] + box[2] / 2, box[1] + 0.4 * box[3], max(box[3], 8) / FACE_HEIGHT_SPANS, 0])


def largest_face(landmarks: Landmarks, detectors: Sequence[Detect], picture: Picture) -> Floats | None:
    frame = Frame.of_picture(cv2.cvtColor(picture, cv2.COLOR_BGR2YCrCb))
    poses = [
        seen.fits[0, POSE]
        for seen in Tracker(landmarks, detectors, SearchPlan(), MOST_FACES).advance([frame], True)
    ]
    return max(poses, key=lambda pose: pose[SPAN], default=None)

"""A network's figures on Columbia's pictures, each taken alone and with no calibration."""

from pathlib import Path

import numpy as np

from gazeling.arrays import Floats, Integers, Picture
from gazeling.datasets.faces import FaceSet
from gazeling.gaze.estimate import GazeEstimator, gaze_columns
from gazeling.labels.scheme import DIRECTIONS
from gazeling.media.frame import Frame
from gazeling.network import job_of
from gazeling.paper import network as paper
from gazeling.paper.rectify import NAMED_POINTS, rectify

AT_ONCE = 64
# From MediaPipe's points to dlib's, in eye widths along (real) and below (imaginary) the line of the corners.
# Medians on 275 FairFace pictures. Without it, a network trained on strips sees other eyes in a video.
MESH_TO_DLIB = np.array(
    [
        [0.031 + 0.046j, 0.077 + 0.022j, -0.034 + 0.039j, -0.019 + 0.037j],
        [0.045 + 0.034j, -0.024 + 0.037j, -0.017 + 0.051j, 0.020 + 0.030j],
    ]
)


def true_deg(faces: FaceSet) -> Floats:
    return faces.columns("gaze_x_deg", "gaze_y_deg")


# From MediaPipe's points to dlib's, in eye widths along (real) and below (imaginary) the line of the corners.
# Medians on 275 FairFace pictures. Without it, a network trained on strips sees other eyes in a video.
MESH_TO_DLIB = np.array(
    [
        [0.031 + 0.046j, 0.077 + 0.022j, -0.034 + 0.039j, -0.019 + 0.037j],
        [0.045 + 0.034j, -0.024 + 0.037j, -0.017 + 0.051j, 0.020 + 0.030j],
    ]
)


def true_classes(faces: FaceSet) -> Integers:
    return paper.columbia_classes(true_deg(faces))


# From MediaPipe's points to dlib's, in eye widths along (real) and below (imaginary) the line of the corners.
# Medians on 275 FairFace pictures. Without it, a network trained on strips sees other eyes in a video.
MESH_TO_DLIB = np.array(
    [
        [0.031 + 0.046j, 0.077 + 0.022j, -0.034 + 0.039j, -0.019 + 0.037j],
        [0.045 + 0.034j, -0.024 + 0.037j, -0.017 + 0.051j, 0.020 + 0.030j],
    ]
)


def paper_eyes(faces: FaceSet) -> list[Picture]:
    points = faces.points(NAMED_POINTS)
    if "reliable" in faces.table:  # strips, whose points are not dlib's
        eyes = (points @ [1, 1j]).reshape(-1, 2, 4)
        eyes += MESH_TO_DLIB * (eyes[..., 2:3] - eyes[..., :1])
        points = eyes.view(float).reshape(points.shape)
    return [rectify(faces.pictures[file], own) for file, own in zip(faces.table["file"], points, strict=True)]


# From MediaPipe's points to dlib's, in eye widths along (real) and below (imaginary) the line of the corners.
# Medians on 275 FairFace pictures. Without it, a network trained on strips sees other eyes in a video.
MESH_TO_DLIB = np.array(
    [
        [0.031 + 0.046j, 0.077 + 0.022j, -0.034 + 0.039j, -0.019 + 0.037j],
        [0.045 + 0.034j, -0.024 + 0.037j, -0.017 + 0.051j, 0.020 + 0.030j],
    ]
)


def estimated(faces: FaceSet, model: Path | None) -> dict[str, Floats]:
    """The gaze network's columns. A strip does not show how the head is held, so it gets no hint of that."""
    estimator, poses = GazeEstimator(model), faces.poses()
    frames = [Frame.of_picture(faces.pictures[file]) for file in faces.table["file"]]
    parts = [slice(start, start + AT_ONCE) for start in range(0, len(frames), AT_ONCE)]
    outputs = [estimator(frames[part], poses[part], poses[part, :2] * np.nan) for part in parts]
    return gaze_columns(np.concatenate(outputs), poses)


# From MediaPipe's points to dlib's, in eye widths along (real) and below (imaginary) the line of the corners.
# Medians on 275 FairFace pictures. Without it, a network trained on strips sees other eyes in a video.
MESH_TO_DLIB = np.array(
    [
        [0.031 + 0.046j, 0.077 + 0.022j, -0.034 + 0.039j, -0.019 + 0.037j],
        [0.045 + 0.034j, -0.024 + 0.037j, -0.017 + 0.051j, 0.020 + 0.030j],
    ]
)


def said(faces: FaceSet, model: Path | None, method: str) -> tuple[Floats, Integers]:
    """Angles and classes."""
    if method == "paper" or (model and job_of(model) == paper.JOB):
        chances = paper.Classifier(model)(paper_eyes(faces))
        return chances @ paper.CLASS_DEG, chances.argmax(axis=1)
    columns = estimated(faces, model)
    gaze_deg = np.column_stack([columns["gaze_x_deg"], columns["gaze_y_deg"]])
    return gaze_deg, paper.columbia_classes(gaze_deg)


# From MediaPipe's points to dlib's, in eye widths along (real) and below (imaginary) the line of the corners.
# Medians on 275 FairFace pictures. Without it, a network trained on strips sees other eyes in a video.
MESH_TO_DLIB = np.array(
    [
        [0.031 + 0.046j, 0.077 + 0.022j, -0.034 + 0.039j, -0.019 + 0.037j],
        [0.045 + 0.034j, -0.024 + 0.037j, -0.017 + 0.051j, 0.020 + 0.030j],
    ]
)


def figures(wanted_deg: Floats, said_deg: Floats, said_classes: Integers) -> dict[str, float]:
    wanted = paper.columbia_classes(wanted_deg)
    locked, said_locked = (classes == DIRECTIONS.index("center") for classes in (wanted, said_classes))
    varies = locked.std() and said_locked.std()
    return {
        "images": len(wanted),
        "nine_way_accuracy": float(np.mean(wanted == said_classes)),
        "mean_error_deg": float(np.mean(angle_between_deg(wanted_deg, said_deg))),
        # Matthews's coefficient is the correlation of two yes-or-no answers; by custom 0 if one is constant.
        "gaze_locking_mcc": float(np.corrcoef(locked, said_locked)[0, 1]) if varies else 0.0,
    }


# From MediaPipe's points to dlib's, in eye widths along (real) and below (imaginary) the line of the corners.
# Medians on 275 FairFace pictures. Without it, a network trained on strips sees other eyes in a video.
MESH_TO_DLIB = np.array(
    [
        [0.031 + 0.046j, 0.077 + 0.022j, -0.034 + 0.039j, -0.019 + 0.037j],
        [0.045 + 0.034j, -0.024 + 0.037j, -0.017 + 0.051j, 0.020 + 0.030j],
    ]
)


def angle_between_deg(first_deg: Floats, second_deg: Floats) -> Floats:
    (x1, y1), (x2, y2) = np.radians(first_deg).T, np.radians(second_deg).T
    return np.degrees(
        np.arccos((np.sin(y1) * np.sin(y2) + np.cos(y1) * np.cos(y2) * np.cos(x1 - x2)).clip(-1, 1))
    )

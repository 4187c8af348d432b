"""Labels a table of per-frame estimates."""

import numpy as np

from gazeling.arrays import Flags, Floats, Integers, Table
from gazeling.labels import coarser
from gazeling.labels.blinks import Lids, read_lids
from gazeling.labels.centre import own_centre_deg
from gazeling.labels.classes import direction_probabilities
from gazeling.labels.looks import settled
from gazeling.labels.published import is_published, published_labels
from gazeling.labels.scheme import CLOSED, DIRECTIONS, NO_FACE, names
from gazeling.settings import Settings

# Frames further apart than this are not neighbours: whole looks may have been dropped between them.
LONGEST_STEP_S = 0.5


def frame_edges_s(frames: Table) -> Floats:
    """The start of each frame and the end of the last."""
    return np.append(frames["time_s"], frames["end_s"][-1])


def angles_deg(estimates: Table) -> tuple[Floats, Floats]:
    """Gaze and its standard deviation, each of shape (frames, 2)."""
    return (
        np.column_stack([estimates["gaze_x_deg"], estimates["gaze_y_deg"]]),
        np.column_stack([estimates["gaze_x_sd_deg"], estimates["gaze_y_sd_deg"]]),
    )


def lids_of(estimates: Table, settings: Settings) -> Lids:
    edges_s, longest_s = frame_edges_s(estimates), settings.longest_blink_ms / 1000
    return read_lids(estimates["shut_probability"], estimates["eye_openness"], edges_s, longest_s)


def stretches_of(estimates: Table, face: Flags) -> Integers:
    """Numbers the runs of frames between cuts, lost faces and gaps. Nothing is carried across."""
    gaps = np.diff(estimates["time_s"]) > LONGEST_STEP_S
    return np.concatenate([[0], np.cumsum((np.diff(estimates["shot"]) != 0) | np.diff(face) | gaps)])


def label_frames(estimates: Table, settings: Settings) -> tuple[Table, Floats]:
    """One person's estimates with the label columns added, and the centre that was found for them."""
    gaze_deg, sd_deg = angles_deg(estimates)
    centre_deg: Floats = np.array([settings.center_x_deg or 0.0, settings.center_y_deg or 0.0])
    if is_published(estimates):
        columns = _spelled(*published_labels(estimates), gaze_deg, settings)
        return estimates | columns | {
            "eyes_closed": np.where(np.isnan(gaze_deg[:, 0]), np.nan, 0)
        }, centre_deg

    edges_s = frame_edges_s(estimates)
    face = ~np.isnan((gaze_deg + sd_deg).sum(axis=1))
    stretches, lids = stretches_of(estimates, face), lids_of(estimates, settings)
    clear = face & ~lids.moving
    if not settings.center_is_set:
        centre_deg = own_centre_deg(gaze_deg[clear], np.diff(edges_s)[clear], settings.center_shift_deg)
    raw = np.zeros((len(face), len(DIRECTIONS)), np.float32)
    raw[face] = direction_probabilities(gaze_deg[face] - centre_deg, sd_deg[face], settings.center_width_deg)

    labels, smoothed = settled(raw, face, lids, stretches, edges_s, settings.shortest_look_ms / 1000)
    raw_labels = np.select([~face, lids.shut], [NO_FACE, CLOSED], raw.argmax(axis=1))

    columns = _spelled(labels, raw_labels, smoothed, (gaze_deg - centre_deg) * clear[:, None], settings)
    columns["confidence"] = np.where(labels == CLOSED, estimates["shut_probability"], columns["confidence"])
    return estimates | columns | {
        "eyes_closed": np.where(np.isnan(estimates["shut_probability"]), np.nan, lids.shut)
    }, centre_deg


def _spelled(
    labels: Integers, raw_labels: Integers, probabilities: Floats, gaze_deg: Floats, settings: Settings
) -> Table:
    """In the user's scheme, and from their viewpoint."""
    steep = coarser.steepness(gaze_deg)
    steep_look = coarser.per_look(labels, steep)
    probabilities = coarser.merged(probabilities, settings.scheme, steep_look)
    if settings.scheme == "five-way":
        labels, raw_labels = coarser.five_way(labels, steep_look), coarser.five_way(raw_labels, steep)
    of_label = probabilities[np.arange(len(labels)), np.minimum(labels, len(DIRECTIONS) - 1)].astype(float)
    spelled = np.array(names(settings.viewpoint, settings.scheme), object)
    confidence = np.where(labels < CLOSED, of_label, np.nan).round(3)
    return {"label": spelled[labels], "raw_label": spelled[raw_labels], "confidence": confidence}

"""Labels a table of per-frame estimates."""

import numpy as np

from gazeling.arrays import Floats, Table
from gazeling.labels import coarser
from gazeling.labels.blinks import Lids, read_lids
from gazeling.labels.centre import own_centre_deg
from gazeling.labels.classes import direction_probabilities
from gazeling.labels.looks import absorb_short_looks, bridge
from gazeling.labels.scheme import CLOSED, DIRECTIONS, NO_FACE, names
from gazeling.labels.smooth import smooth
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


def label_frames(estimates: Table, settings: Settings) -> tuple[Table, Floats]:
    """One person's estimates with the label columns added, and the centre that was found for them."""
    edges_s = frame_edges_s(estimates)
    durations_s = np.diff(edges_s)
    gaze_deg, sd_deg = angles_deg(estimates)
    shut_probability = estimates["shut_probability"]
    face = ~np.isnan(shut_probability + (gaze_deg + sd_deg).sum(axis=1))
    # Nothing is carried from one stretch to the next.
    breaks = (np.diff(estimates["shot"]) != 0) | np.diff(face) | (durations_s[:-1] > LONGEST_STEP_S)
    stretches = np.concatenate([[0], np.cumsum(breaks)])

    lids = lids_of(estimates, settings)
    clear = face & ~lids.moving
    centre_deg: Floats = np.array([settings.center_x_deg or 0.0, settings.center_y_deg or 0.0])
    if not settings.center_is_set:
        centre_deg = own_centre_deg(gaze_deg[clear], durations_s[clear], settings.center_shift_deg)
    raw = np.zeros((len(face), len(DIRECTIONS)), np.float32)
    raw[face] = direction_probabilities(gaze_deg[face] - centre_deg, sd_deg[face], settings.center_width_deg)

    smoothed = smooth(raw, clear, stretches)
    labels = np.select([~face, ~clear], [NO_FACE, CLOSED], smoothed.argmax(axis=1))
    sources = bridge(labels, face & ~clear & ~lids.closed, stretches)
    labels, smoothed = labels[sources], smoothed[sources]
    labels = absorb_short_looks(labels, smoothed, edges_s, stretches, settings.shortest_look_ms / 1000)

    raw_labels = np.select([~face, lids.shut], [NO_FACE, CLOSED], raw.argmax(axis=1))
    steep = coarser.steepness(gaze_deg - centre_deg)
    steep_look = coarser.per_look(labels, steep * clear)
    smoothed = coarser.merged(smoothed, settings.scheme, steep_look)
    if settings.scheme == "five-way":
        labels, raw_labels = coarser.five_way(labels, steep_look), coarser.five_way(raw_labels, steep)

    of_label = smoothed[np.arange(len(face)), np.minimum(labels, len(DIRECTIONS) - 1)].astype(float)
    confidence = np.select([labels == NO_FACE, labels == CLOSED], [np.nan, shut_probability], of_label)
    spelled = np.array(names(settings.viewpoint, settings.scheme), object)
    columns = {
        "label": spelled[labels],
        "raw_label": spelled[raw_labels],
        "confidence": confidence.round(3),
        "eyes_closed": np.where(face, lids.shut, np.nan),
    }
    return estimates | columns, centre_deg

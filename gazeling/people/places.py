"""Where each person is in the room, also while their face cannot be seen."""

import numpy as np

from gazeling.arrays import Floats, Table
from gazeling.labels.runs import runs
from gazeling.labels.targets import PLACE_COLUMNS

FACE_HEIGHT_M = 0.19
FOCAL_LENGTH_SIDES = 1.3  # of the picture's longer side: between a phone's lens and a television camera's
USUAL_S = 1.5
EDGE_FACES = 0.3  # a face last seen this near the picture's edge has left


def place_columns(frames: Table, size_px: tuple[int, int]) -> Table:
    """Metres from the camera: to the right, upward and away, for a guessed lens and an average face."""
    corners, sizes = (np.column_stack([frames[f"face_{axis}"] for axis in axes]) for axes in ("xy", "wh"))
    metres_per_px = FACE_HEIGHT_M / np.maximum(sizes[:, 1:], 1)
    across = (corners + sizes / 2 - np.divide(size_px, 2)) * (1, -1) * metres_per_px
    places: Floats = np.hstack([across, FOCAL_LENGTH_SIDES * max(size_px) * metres_per_px])
    inside = (np.minimum(corners, size_px - corners - sizes) > EDGE_FACES * sizes)[:, 0]
    seen, seen_places = ~np.isnan(places[:, 0]), places.copy()
    # Someone who turns away is still there to be looked at.
    for start, stop in runs(2 * frames["shot"] + seen):
        sides = [
            side
            for side in (start - 1, stop)
            if 0 <= side < len(seen) and frames["shot"][side] == frames["shot"][start]
        ]
        if not seen[start] and sides and inside[sides].all():
            shares = np.linspace(0, 1, stop - start)[:, None]
            first, last = (_usual(seen_places, frames, side) for side in (sides[0], sides[-1]))
            places[start:stop] = (1 - shares) * first + shares * last
    return dict(zip(PLACE_COLUMNS, (places.round(3) + 0).T, strict=True))


def _usual(places: Floats, frames: Table, row: int) -> Floats:
    """Around that frame, since the last fits of a face that turns away are the worst."""
    near = slice(*frames["time_s"].searchsorted(frames["time_s"][row] + np.array([-USUAL_S, USUAL_S])))
    return np.nanmedian(places[near][frames["shot"][near] == frames["shot"][row]], axis=0)

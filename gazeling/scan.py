"""The pass over a video's frames: movement, every face, and its gaze.

Decoding is most of the work, and two decoders on a half each need a fifth less processor time than
one decoder on two threads. So a video is read in two lanes where it can be. The first lane reads on
into the second until both show the same picture and face; if they never do, it reads to the end.
The lanes depend on the video alone, so the number of cores never changes a result.
"""

import threading
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

import numpy as np

from gazeling.arrays import Floats
from gazeling.errors import MediaError
from gazeling.faces.geometry import SPAN, distance
from gazeling.faces.landmarks import POSE
from gazeling.faces.track import BATCH, SAME_FACE
from gazeling.measures.movement import may_hold_cut, movement_percent
from gazeling.media.frame import Frame
from gazeling.media.index import seek_start
from gazeling.media.video import Video
from gazeling.source import FIT, FRAME, Portrait, Source

MOST_HELD_PIXELS = 50_000_000
Progress = Callable[[float, float | None], object]  # seconds done, and seconds in all where known


@dataclass(frozen=True)
class Scan:
    edges_s: Floats  # the start of each frame, and the end of the last
    movement: Floats
    tracks: list[Floats]
    portraits: list[Portrait]
    size_px: tuple[int, int]
    warnings: list[str]
    first_frame: int  # its number in the whole video


class _Lane:
    def __init__(self, video: Video, source: Source, threads: int) -> None:
        self.video = video
        self._frames = video.frames(threads)
        self._follow, self._at_once = source.follower(), source.frames_at_once
        self._before: Frame | None = None
        self.times_s: list[float] = []
        self.movement: list[float] = []
        self.portraits: list[Portrait] = []
        self.pieces: dict[int, list[Floats]] = defaultdict(list)  # of each track

    def step(self) -> bool:
        """Analyse the next few frames. False when there are none."""
        batch = []
        for frame in islice(self._frames, self._at_once):
            self.times_s.append(frame.time_s)
            self.movement.append(movement_percent(self._before, frame))
            batch.append(frame)
            self._before = frame
            if len(batch) >= BATCH and len(batch) * frame.luma.size > MOST_HELD_PIXELS:
                break
        if not batch:
            return False
        for track, rows, portrait in self._follow(batch, may_hold_cut(self.movement, len(batch))):
            self.pieces[track].append(rows)
            self.portraits += filter(None, [portrait])
        return True

    @property
    def done_s(self) -> float:
        return self.times_s[-1] - self.times_s[0] if self.times_s else 0

    def tracks(self) -> list[Floats]:
        return [np.concatenate(self.pieces.pop(number)) for number in list(self.pieces)]

    def latest_poses(self) -> dict[int, Floats]:
        rows = {number: pieces[-1][-1] for number, pieces in self.pieces.items()}
        return {number: row[FIT][POSE] for number, row in rows.items() if row[FRAME] == len(self.times_s) - 1}


def scan(video: Video, source: Source, progress: Progress | None, cores: int) -> Scan:
    stop = threading.Event()
    sought_frame = seek_start(video)
    with Video(video.path, video.stretch) as later, ThreadPoolExecutor(1) as pool:
        seam_s = later.seek_middle()
        threads = cores if seam_s is None else cores // 2
        first, second = _Lane(video, source, threads), _Lane(later, source, threads)

        def read_second() -> None:
            with suppress(MediaError):  # nothing decodes from there; the first lane will see for itself
                while seam_s is not None and not stop.is_set() and second.step():
                    pass

        def report() -> None:
            if progress:
                progress(first.done_s + second.done_s, video.work_s)

        reading = pool.submit(read_second) if cores > 1 else None
        try:
            while (seam_s is None or video.end_s <= seam_s) and first.step():
                report()
            reading = reading or pool.submit(read_second)
            while wait([reading], timeout=0.1).not_done:
                report()
            reading.result()
        finally:
            stop.set()
        tracks = second.tracks()
        while (meeting := _meeting(first, second, tracks)) is None and first.step():
            report()
        if meeting:
            _join(first, second, tracks, *meeting)
    return Scan(
        np.append(first.times_s, video.end_s),
        np.array(first.movement),
        first.tracks(),
        first.portraits,
        video.size_px,
        video.warnings(),
        video.skipped if sought_frame is None else sought_frame,
    )


def _meeting(first: _Lane, second: _Lane, tracks: list[Floats]) -> tuple[int, dict[int, int]] | None:
    """If the second lane can take over: its number for the latest frame, and which track continues which."""
    frame = bisect_left(second.times_s, first.times_s[-1])
    if (
        second.times_s[frame : frame + 1] != first.times_s[-1:]
        or second.movement[frame] != first.movement[-1]
    ):
        return None
    if second.video.size_px != first.video.size_px:
        return None
    poses = first.latest_poses()
    continued = {
        later: number
        for later, track in enumerate(tracks)
        for row in np.flatnonzero(track[:, FRAME] == frame)
        for number, pose in poses.items()
        if distance(pose, track[row, FIT][POSE]) < SAME_FACE / 2
    }
    # A face that is turned away can be followed but not found afresh.
    if poses and max(poses, key=lambda number: poses[number][SPAN]) not in continued.values():
        return None
    return frame, continued


def _join(first: _Lane, second: _Lane, tracks: list[Floats], frame: int, continued: dict[int, int]) -> None:
    for later, track in enumerate(tracks):
        if len(rest := track[track[:, FRAME] > frame]):
            rest[:, FRAME] += len(first.times_s) - 1 - frame
            first.pieces[continued.get(later, -1 - later)].append(rest)
    first.video.continue_with(second.video)
    first.portraits += [portrait for portrait in second.portraits if portrait.time_s > first.times_s[-1]]
    first.times_s += second.times_s[frame + 1 :]
    first.movement += second.movement[frame + 1 :]

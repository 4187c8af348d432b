"""The video with its result drawn on it, for checking by eye."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from gazeling.arrays import Picture, Table
from gazeling.errors import InputError, MediaError
from gazeling.inputs.annotations import loosely
from gazeling.inputs.saved import read_saved, saved_settings, saved_video
from gazeling.inputs.source import File
from gazeling.labels.points import POINT_COLUMNS
from gazeling.media.colour import Colouring
from gazeling.media.index import seek_start
from gazeling.media.sound import read_sound
from gazeling.media.stretch import ROUNDING_S, Stretch
from gazeling.media.video import Video
from gazeling.output.destination import check_apart, check_suffix
from gazeling.output.files import check_writable, write_together
from gazeling.output.movie import write_movie
from gazeling.output.overlay import draw

if TYPE_CHECKING:
    from gazeling.scan import Progress

LONGEST_SIDE_PX = 1280
DRAWN = ("label", "gaze_x_deg", "gaze_y_deg", "eyes_closed", "face_x", "face_y", "face_w", "face_h")
SAME_FRAME_S = 0.002  # a spreadsheet may have rounded the times
LONGEST_OVERRUN_S = 1


def preview(
    video: File,
    table: File,
    out: File,
    *,
    start: float | None = None,
    end: float | None = None,
    force: bool = False,
    progress: "Progress | None" = None,
) -> list[str]:
    """Write an MP4 of the stretch that the table of frames covers, and return any warnings."""
    video, table, out = Path(video), Path(table), Path(out)
    asked = Stretch.between(start, end)
    check_suffix(out, ".mp4", "a video")
    check_apart([out], [video, table])
    check_writable([out], force)
    people = list(read_saved(table, DRAWN, ["target", *POINT_COLUMNS, "video", "settings"]).values())
    first_s, last_s = min(p["time_s"][0] for p in people), max(p["end_s"][-1] for p in people)
    stretch = Stretch(max(asked.start_s, first_s - SAME_FRAME_S), min(asked.end_s, last_s - SAME_FRAME_S))
    if stretch.start_s >= stretch.end_s:
        raise InputError(f"{table} covers only {first_s:.2f} to {last_s:.2f} s")
    with Video(video, stretch) as source:
        if source.length_s and people[0]["time_s"][-1] > 1.05 * source.length_s + LONGEST_OVERRUN_S:
            raise InputError(f"{table} runs to {last_s:.1f} s, and {video} only to {source.length_s:.1f} s")
        seek_start(source)
        pictures = _drawn(source, people, table, progress)
        # A whole video keeps its clock, even where the sound starts before the picture.
        from_s = 0 if start is None and people[0]["frame"][0] == 0 else max(asked.start_s, first_s)
        rate_hz = 1 / source.usual_step_s
        write_together(
            {out: lambda file: write_movie(file, pictures, rate_hz, read_sound(video), from_s)}, force
        )
    named = saved_video(people[0])
    differs = named and loosely(Path(named).stem) != loosely(video.stem)
    return [f"{table} was made from {named}, not from {video.name}"] if differs else []


def _drawn(
    video: Video, people: list[Table], table: Path, progress: "Progress | None"
) -> Iterator[tuple[float, Picture]]:
    viewpoints = [saved_settings(frames, table).viewpoint for frames in people]
    colouring = None
    video.use_threads(2)
    for time_s, decoded in video.pictures(video.stretch.end_s - ROUNDING_S):
        if time_s < video.stretch.start_s - ROUNDING_S:
            continue
        colouring = colouring or Colouring(decoded, video.pixel_aspect, LONGEST_SIDE_PX)
        picture = colouring(decoded)
        for viewpoint, frames in zip(viewpoints, people, strict=True):
            row = frames["time_s"].searchsorted(time_s + SAME_FRAME_S) - 1
            if row >= 0 and time_s < frames["end_s"][row]:
                values = {name: column[row] for name, column in frames.items()}
                draw(picture, values, colouring.scale, viewpoint)
        yield time_s, picture
        if progress:
            progress(time_s - max(video.stretch.start_s, 0), video.work_s)
    if colouring is None:
        raise MediaError(f"{video.path} has no frame in the stretch that {table} covers")

"""A random sample of frames, on a page for blind coding."""

import os
import zlib
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from gazeling.agreement.sampling import (
    BOX_COLUMNS,
    IN_ROOM_COLUMN,
    boxes_at,
    draw_frames,
    largest_face,
    pose_of,
)
from gazeling.arrays import Table
from gazeling.cores import CORES
from gazeling.errors import MediaError, SettingsError
from gazeling.faces.landmarks import Landmarks
from gazeling.gaze.source import speaker_detectors
from gazeling.inputs.source import File
from gazeling.media.file import check_file
from gazeling.media.index import Index
from gazeling.media.stills import stills, whole_index
from gazeling.output.destination import check_suffix
from gazeling.output.files import check_writable, write_together
from gazeling.pages.coding import Item, coding_page, item_of
from gazeling.settings import VIEWPOINTS, check_choice

if TYPE_CHECKING:
    from gazeling.scan import Progress

FRAMES = 100  # as in section 6.3 of Voigt's paper
MOST_FRAMES = 3000  # on a page, which is then about 250 MB
MOST_LANES = 4


def sample(
    videos: File | Sequence[File],
    out: File,
    *,
    frames: int = FRAMES,
    seed: int = 0,
    tiers: File | Sequence[File] = (),
    targets: bool = False,
    viewpoint: str = "viewer",
    force: bool = False,
    progress: "Progress | None" = None,
) -> int:
    """Write the page, with that many frames of each video, and return how many it has in all.

    For conversations, `tiers` holds their tables of frames, which tell only where each person is.
    """
    paths = [Path(videos)] if isinstance(videos, str | os.PathLike) else list(map(Path, videos))
    check_choice("viewpoint", viewpoint, VIEWPOINTS)
    if frames < 1 or seed < 0 or not 0 < frames * len(paths) <= MOST_FRAMES:
        raise SettingsError(
            f"a page holds 1 to {MOST_FRAMES} frames, and a seed is 0 or more; ask for fewer --frames"
        )
    page = Path(out)
    check_suffix(page, ".html", "a page")
    check_writable([page], force)
    for path in paths:
        check_file(path)
    tables = _tables([tiers] if isinstance(tiers, str | os.PathLike) else tiers, paths)
    if targets and not tables:
        raise SettingsError(
            "to code targets, give the table of frames with --tiers, so that people have names"
        )
    find_face = partial(largest_face, Landmarks(), speaker_detectors())
    items: list[Item] = []

    def read(
        path: Path, name: str, index: Index, drawn: Mapping[int, list[str]], numbers: Sequence[int]
    ) -> None:
        for number, picture, scale in stills(path, index, numbers):
            boxes = boxes_at(tables.get(path, {}), number, scale)
            for person in drawn[number]:
                pose = pose_of(boxes[person]) if person else find_face(picture)
                items.append(item_of(name, number, index.times_s[number], picture, pose, person, boxes))
            if progress:
                progress(len(items), frames * len(paths))

    for path, name in _named(paths).items():
        index = whole_index(path, CORES)
        # Seeded by the name too, so that adding a video changes no other's sample.
        rng = np.random.default_rng([seed, zlib.crc32(os.fsencode(path.name))])
        drawn = draw_frames(tables.get(path), len(index.times_s), frames, rng)
        lanes = min(CORES, MOST_LANES, len(drawn)) if len(index.keys_s) else 1
        parts = np.array_split(sorted(drawn), max(lanes, 1))
        _in_threads(partial(read, path, name, index, drawn), [part.tolist() for part in parts])
    if not items:
        raise MediaError(f"{paths[0]} holds no frame that can be coded")
    # Out of order, so that one frame tells nothing of the next.
    items.sort(key=lambda item: (item.video, item.frame, item.person))
    shuffled = [items[place] for place in np.random.default_rng(seed).permutation(len(items))]
    names = list({person: None for people in tables.values() for person in people if targets})
    write_together(
        {page: lambda file: file.writelines(coding_page(shuffled, viewpoint, page.stem, names))}, force
    )
    return len(items)


def _tables(files: Sequence[File], videos: Sequence[Path]) -> dict[Path, dict[str, Table]]:
    if not files:
        return {}
    from gazeling.inputs.saved import read_saved  # brings pandas

    if len(files) != len(videos):
        raise SettingsError("give one table of frames for each video, in the same order")
    return {
        _whole(video): read_saved(Path(file), (*BOX_COLUMNS, "shot"), [IN_ROOM_COLUMN])
        for video, file in zip(videos, files, strict=True)
    }


def _whole(path: Path) -> Path:
    return Path(os.path.normpath(path.absolute()))


def _in_threads(work: Callable[[Sequence[int]], None], parts: Sequence[Sequence[int]]) -> None:
    with ThreadPoolExecutor(len(parts)) as pool:
        list(pool.map(work, parts))


def _named(paths: Sequence[Path]) -> dict[Path, str]:
    """By its file's name, with as many folders as it takes to tell the videos apart."""
    whole = list(dict.fromkeys(map(_whole, paths)))
    depth = 1
    while len({path.parts[-depth:] for path in whole}) < len(whole):
        depth += 1
    return {path: "/".join(path.parts[-depth:]) for path in whole}

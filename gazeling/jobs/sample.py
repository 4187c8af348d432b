"""A random sample of frames, on a page for blind coding."""

import os
import zlib
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import cv2
import numpy as np

from gazeling.arrays import Floats, Picture
from gazeling.cores import CORES
from gazeling.errors import MediaError, SettingsError
from gazeling.faces.detect import Detector
from gazeling.faces.geometry import SPAN
from gazeling.faces.landmarks import POSE, Landmarks
from gazeling.faces.track import Tracker
from gazeling.inputs.source import File
from gazeling.media.file import check_file
from gazeling.media.frame import Frame
from gazeling.media.index import Index
from gazeling.media.stills import stills, whole_index
from gazeling.output.destination import check_suffix
from gazeling.output.files import check_writable, write_together
from gazeling.pages.coding import Item, coding_page, item_of
from gazeling.settings import Settings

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
    viewpoint: str = "viewer",
    force: bool = False,
    progress: "Progress | None" = None,
) -> int:
    """Write the page, with that many frames of each video, and return how many it has in all."""
    paths = [Path(videos)] if isinstance(videos, str | os.PathLike) else list(map(Path, videos))
    Settings.among({"viewpoint": viewpoint})
    if frames < 1 or seed < 0 or not 0 < frames * len(paths) <= MOST_FRAMES:
        raise SettingsError(
            f"a page holds 1 to {MOST_FRAMES} frames, and a seed is 0 or more; ask for fewer --frames"
        )
    page = Path(out)
    check_suffix(page, ".html", "a page")
    check_writable([page], force)
    for path in paths:
        check_file(path)
    find_face = partial(_largest_face, Landmarks(), Detector())
    items: list[Item] = []

    def read(path: Path, name: str, index: Index, numbers: Sequence[int]) -> None:
        for number, picture in stills(path, index, numbers):
            items.append(item_of(name, number, index.times_s[number], picture, find_face(picture)))
            if progress:
                progress(len(items), frames * len(paths))

    for path, name in _named(paths).items():
        index = whole_index(path, CORES)
        # Seeded by the name too, so that adding a video changes no other's sample.
        rng = np.random.default_rng([seed, zlib.crc32(os.fsencode(path.name))])
        numbers = np.sort(rng.permutation(len(index.times_s))[:frames])
        lanes = min(CORES, MOST_LANES, len(numbers)) if len(index.keys_s) else 1
        _in_threads(
            partial(read, path, name, index), [part.tolist() for part in np.array_split(numbers, lanes)]
        )
    if not items:
        raise MediaError(f"{paths[0]} holds no frame that can be decoded")
    # Out of order, so that one frame tells nothing of the next.
    items.sort(key=lambda item: (item.video, item.frame))
    shuffled = [items[place] for place in np.random.default_rng(seed).permutation(len(items))]
    write_together({page: lambda file: file.writelines(coding_page(shuffled, viewpoint, page.stem))}, force)
    return len(items)


def _in_threads(work: Callable[[Sequence[int]], None], parts: Sequence[Sequence[int]]) -> None:
    with ThreadPoolExecutor(len(parts)) as pool:
        list(pool.map(work, parts))


def _named(paths: Sequence[Path]) -> dict[Path, str]:
    """By its file's name, with as many folders as it takes to tell the videos apart."""
    whole = list(dict.fromkeys(Path(os.path.normpath(path.absolute())) for path in paths))
    depth = 1
    while len({path.parts[-depth:] for path in whole}) < len(whole):
        depth += 1
    return {path: "/".join(path.parts[-depth:]) for path in whole}


def _largest_face(landmarks: Landmarks, detector: Detector, picture: Picture) -> Floats | None:
    frame = Frame.of_picture(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY))
    poses = [seen.fits[0, POSE] for seen in Tracker(landmarks, detector).advance([frame], True)]
    return max(poses, key=lambda pose: pose[SPAN], default=None)

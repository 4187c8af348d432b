"""Time `gazeling batch`: on short clips beside MediaPipe, and on a large corpus that is already done."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from make_videos import ffmpeg
from timing import GAZELING, cost

from gazeling.cores import CORES

PEERS = Path(__file__).with_name("peers.py")
CLIPS = 100
SIZES = (500, 5000)


def copies(folder: Path, videos: list[Path], count: int) -> Path:
    for number in range(count):
        (folder / str(number // 100)).mkdir(parents=True, exist_ok=True)
        video = videos[number % len(videos)]
        os.link(video, folder / str(number // 100) / f"{number}{video.suffix}")
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vlogs", nargs="+", type=Path, help="the first seconds of each are used, in turn")
    parser.add_argument("--mediapipe-python", type=Path, required=True, help="has mediapipe==0.10.21, av<19")
    parser.add_argument("--seconds", type=float, default=5)
    parser.add_argument("--skip-large", action="store_true")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        cut = [folder / f"{number}.mp4" for number in range(len(args.vlogs))]
        for vlog, clip in zip(args.vlogs, cut, strict=True):
            ffmpeg("-i", vlog, "-t", args.seconds, "-c", "copy", clip)
        clips = copies(folder / "clips", cut, CLIPS)
        theirs = cost(args.mediapipe_python, PEERS, "mediapipe-pool", clips)
        ours = cost(GAZELING, "batch", clips, "--out", folder / "out")
        print(f"{CLIPS} clips: {ours}, cores {ours.processor_s / ours.wall_s / CORES:.0%} busy")
        print(f"MediaPipe, a process per core: {theirs}; ratio {theirs.wall_s / ours.wall_s:.2f}")
        print(
            f"Relabelled: {cost(GAZELING, 'batch', clips, '--out', folder / 'out', '--scheme', 'five-way')}",
            flush=True,
        )

        ffmpeg("-i", args.vlogs[0], "-frames:v", 3, "-an", "-vf", "scale=320:-2", tiny := folder / "tiny.mp4")
        for size in () if args.skip_large else SIZES:
            corpus, out = copies(folder / f"corpus{size}", [tiny], size), folder / f"out{size}"
            first, again = (cost(GAZELING, "batch", corpus, "--out", out) for _ in range(2))
            python = cost(
                sys.executable, "-c", "import sys, gazeling; gazeling.batch(*sys.argv[1:])", corpus, out
            )
            print(f"{size} files: {first} ({first.own_peak_mb:.0f} MB without the workers)")
            print(f"  checked when finished: {again}; from Python: {python}", flush=True)


if __name__ == "__main__":
    main()

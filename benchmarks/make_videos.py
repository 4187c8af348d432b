"""Make the videos that speed.py times, from vlogs that you supply. Needs the ffmpeg command."""

import argparse
import subprocess
from pathlib import Path

# Name: seconds, height, frames per second, kbit/s. The rates are about those of a YouTube download.
VIDEOS = {
    "720p-2min": (120, 720, 30, 1500),
    "720p-15s": (15, 720, 30, 1500),
    "1080p-1min": (60, 1080, 30, 3000),
    "720p-60fps-1min": (60, 720, 60, 2300),
    "no-face-1min": (60, 720, 30, 1500),
}


def ffmpeg(*arguments: object) -> None:
    subprocess.run(["ffmpeg", "-v", "error", "-y", *map(str, arguments)], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vlogs", nargs="+", type=Path, help="joined in turn, and repeated as needed")
    parser.add_argument("--out", type=Path, required=True, help="folder")
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    inputs = [word for vlog in args.vlogs for word in ("-i", vlog)]
    for name, (seconds, height, rate, kbits) in VIDEOS.items():
        # The left fifth of a vlog, upside down, is real footage with no face in it.
        crop = "crop=iw/5:ih:0:0,vflip," if name.startswith("no-face") else ""
        count = range(len(args.vlogs))
        graph = "".join(f"[{n}:v]{crop}scale={height * 16 // 9}:{height},setsar=1[v{n}];" for n in count)
        graph += "".join(f"[v{n}][{n}:a]" for n in count) + f"concat={len(count)}:1:1[joined][a];"
        graph += f"[joined]{'framerate' if rate > 30 else 'fps'}={rate}[v]"
        once = args.out / "once.mp4"
        encoding = ["-c:v", "libx264", "-preset", "fast", "-b:v", f"{kbits}k", "-c:a", "aac", "-b:a", "128k"]
        ffmpeg(
            *inputs, "-filter_complex", graph, "-map", "[v]", "-map", "[a]", "-t", seconds, *encoding, once
        )
        ffmpeg("-stream_loop", -1, "-i", once, "-t", seconds, "-c", "copy", args.out / f"{name}.mp4")
        once.unlink()
    ffmpeg("-stream_loop", 29, "-i", args.out / "720p-2min.mp4", "-c", "copy", args.out / "hour.mkv")


if __name__ == "__main__":
    main()

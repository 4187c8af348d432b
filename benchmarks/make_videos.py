"""Make the videos that the benchmarks time, from vlogs that you supply. Needs the ffmpeg command."""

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
    "three-people-2min": (120, 720, 30, 1500),
    "4k-15s": (15, 2160, 30, 15000),
}
REPEATS = {"hour.mkv": 30, "ten-hours.mkv": 300}  # of the first


def ffmpeg(*arguments: object) -> None:
    subprocess.run(["ffmpeg", "-v", "error", "-y", *map(str, arguments)], check=True)


def make(name: str, vlogs: list[Path], folder: Path) -> None:
    seconds, height, rate, kbits = VIDEOS[name]
    # The left fifth of a vlog, upside down, is real footage with no face in it.
    crop, count = "crop=iw/5:ih:0:0,vflip," if name.startswith("no-face") else "", range(len(vlogs))
    if name.startswith("three"):
        graph = "".join(f"[{n}:v]crop=ih*0.8:ih,scale=426:532,setsar=1[v{n}];" for n in range(3))
        graph += "[v0][v1][v2]hstack=3:shortest=1,pad=1280:720:0:94[joined];[0:a]anull[a];"
    else:
        graph = "".join(f"[{n}:v]{crop}scale={height * 16 // 9}:{height},setsar=1[v{n}];" for n in count)
        graph += "".join(f"[v{n}][{n}:a]" for n in count) + f"concat={len(count)}:1:1[joined][a];"
    graph += f"[joined]{'framerate' if rate > 30 else 'fps'}={rate}[v]"
    once, inputs = folder / "once.mp4", [word for vlog in vlogs for word in ("-i", vlog)]
    encoding = ["-c:v", "libx264", "-preset", "fast", "-b:v", f"{kbits}k", "-c:a", "aac", "-b:a", "128k"]
    ffmpeg(*inputs, "-filter_complex", graph, "-map", "[v]", "-map", "[a]", "-t", seconds, *encoding, once)
    ffmpeg("-stream_loop", -1, "-i", once, "-t", seconds, "-c", "copy", folder / f"{name}.mp4")
    once.unlink()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vlogs", nargs="+", type=Path, help="three or more; joined in turn, and repeated")
    parser.add_argument("--out", type=Path, required=True, help="folder; needs 8 GB. What it has is kept")
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    for name in VIDEOS:
        if not (args.out / f"{name}.mp4").exists():
            make(name, args.vlogs, args.out)
    for name, count in REPEATS.items():
        if not (args.out / name).exists():
            ffmpeg("-stream_loop", count - 1, "-i", args.out / "720p-2min.mp4", "-c", "copy", args.out / name)


if __name__ == "__main__":
    main()

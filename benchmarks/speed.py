"""Time gazeling beside MediaPipe and decoding alone: whole processes, taking turns. Linux or macOS."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PEERS = Path(__file__).with_name("peers.py")
GAZELING = Path(sys.executable).with_name("gazeling")
FROM_PYTHON = "import sys, gazeling; gazeling.annotate(sys.argv[1]).save(sys.argv[2], force=True)"
RSS_UNITS_PER_MB = 1e6 if sys.platform == "darwin" else 1e6 / 1024


def run(command: list[object]) -> tuple[float, float]:
    """Seconds on the wall, and peak memory in MB."""
    with tempfile.TemporaryFile() as printed:
        start = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=printed, stderr=printed)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status:
            printed.seek(0)
            sys.exit(f"{command} failed:\n{printed.read().decode(errors='replace')}")
    return seconds, usage.ru_maxrss / RSS_UNITS_PER_MB


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("videos", nargs="+", type=Path)
    parser.add_argument("--mediapipe-python", type=Path, required=True, help="has mediapipe==0.10.21 and av")
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    print("| Video | Decoding | MediaPipe | Command | Python | MediaPipe ÷ command | Peak memory |")
    print("|---" * 7 + "|")
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "tiers.eaf")
        for video in args.videos:
            commands = [
                [sys.executable, PEERS, "decode", video],
                [args.mediapipe_python, PEERS, "mediapipe", video],
                [GAZELING, "annotate", video, "--out", out, "--force"],
                [sys.executable, "-c", FROM_PYTHON, video, out],
            ]
            runs = list(
                zip(*([run(command) for command in commands] for _ in range(args.rounds)), strict=True)
            )
            medians = [statistics.median(seconds for seconds, _ in each) for each in runs]
            cells = [f"{seconds:.2f} s" for seconds in medians]
            cells += [f"{medians[1] / medians[2]:.2f}", f"{max(mb for _, mb in runs[2]):.0f} MB"]
            print(f"| {video.stem} | {' | '.join(cells)} |", flush=True)
    print(f"\n`gazeling --help`: {statistics.median(run([GAZELING, '--help'])[0] for _ in range(9)):.2f} s")


if __name__ == "__main__":
    main()

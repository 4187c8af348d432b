"""Time gazeling beside MediaPipe and decoding alone: whole processes, taking turns."""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PEERS = Path(__file__).with_name("peers.py")
GAZELING = Path(sys.executable).with_name("gazeling")
FROM_PYTHON = (
    "import sys, gazeling; gazeling.annotate(sys.argv[1], people=sys.argv[3]).save(sys.argv[2], True)"
)


def run(command: list[object]) -> float:
    """Seconds on the wall."""
    start = time.perf_counter()
    done = subprocess.run(list(map(str, command)), capture_output=True)
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stderr.decode(errors='replace')}")
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("videos", nargs="+", type=Path)
    parser.add_argument("--mediapipe-python", type=Path, required=True, help="has mediapipe==0.10.21, av<19")
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    print("| Video | Decoding | MediaPipe | Command | Python | MediaPipe ÷ command |")
    print("|---" * 6 + "|")
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "tiers.eaf")
        for video in args.videos:
            peer, people = ("mediapipe-three", "all") if video.stem.startswith("three") else ("mediapipe", 1)
            commands = [
                [sys.executable, PEERS, "decode", video],
                [args.mediapipe_python, PEERS, peer, video],
                [GAZELING, "annotate", video, "--out", out, "--force", "--people", people],
                [sys.executable, "-c", FROM_PYTHON, video, out, people],
            ]
            rounds = [[run(command) for command in commands] for _ in range(args.rounds)]
            medians = [statistics.median(each) for each in zip(*rounds, strict=True)]
            ratios = [seconds[1] / seconds[2] for seconds in rounds]
            cells = [f"{seconds:.2f} s" for seconds in medians]
            cells += [f"{medians[1] / medians[2]:.2f} ({min(ratios):.2f}–{max(ratios):.2f})"]
            print(f"| {video.stem} | {' | '.join(cells)} |", flush=True)
    print(f"\n`gazeling --help`: {statistics.median(run([GAZELING, '--help']) for _ in range(9)):.2f} s")


if __name__ == "__main__":
    main()

"""Score gazeling on reference clips: by default, at other widths of `center`, and on shrunken faces."""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd

import gazeling
from gazeling.faces import dlib_points
from gazeling.labels.frames import label_frames
from gazeling.result import Result

WIDTHS_DEG = (5, 10, 14, 18, 22, 26, 30, 40)
FACE_WIDTHS_PX = (120, 90, 70, 55, 45, 35)


def videos(reference: Path) -> list[Path]:
    named = (reference.with_name(name) for name in pd.read_csv(reference)["video"].unique())
    return [video for video in named if video.exists()]


def shrunk(result: Result, face_px: int, folder: str) -> Result:
    scale = min(face_px / result.frames["face_w"].median(), 1)
    small = Path(folder, result.video.name)
    command = ["ffmpeg", "-v", "error", "-y", "-i", result.video, "-an", "-fps_mode", "passthrough"]
    subprocess.run([*command, "-vf", f"scale=trunc(iw*{scale}/2)*2:-2", small], check=True)
    return gazeling.annotate(small)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gaze", type=Path, required=True, help="labels.csv, beside its clips")
    parser.add_argument("--blinks", type=Path, required=True, help="blinks.csv, beside its clips")
    parser.add_argument("--scorer", type=Path, required=True, help="score.py")
    args = parser.parse_args()

    def report(title: str, kind: str, results: list[Result], **settings: float) -> None:
        with tempfile.TemporaryDirectory() as folder:
            for result in results:
                frames, _ = label_frames(result.people[0].frames, gazeling.Settings(**settings))
                pd.DataFrame(frames).to_csv(Path(folder, f"{result.video.stem}.csv"))
            scored = subprocess.check_output([sys.executable, args.scorer, kind, getattr(args, kind), folder])
        figures = json.loads(scored)
        if title != "defaults":
            del figures["clips"]
        print(f"{title}: {figures}", flush=True)

    report("defaults", "blinks", [gazeling.annotate(video) for video in videos(args.blinks)])
    results = [gazeling.annotate(video) for video in videos(args.gaze)]
    report("defaults", "gaze", results)
    if dlib_points.DEBIAN_PREDICTOR.exists():
        report("--method paper", "gaze", [gazeling.annotate(v, method="paper") for v in videos(args.gaze)])
    report("no own centre", "gaze", results, center_shift_deg=0)
    for width_deg in WIDTHS_DEG:
        report(f"center {width_deg}° wide", "gaze", results, center_width_deg=width_deg)
    with tempfile.TemporaryDirectory() as folder:
        for face_px in FACE_WIDTHS_PX:
            report(f"face {face_px} px wide", "gaze", [shrunk(result, face_px, folder) for result in results])


if __name__ == "__main__":
    main()

"""Time each command and its Python counterpart, with peak memory, on small and large inputs."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from timing import GAZELING, cost

import gazeling

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from documents import write_eaf

WORDS_PER_HOUR = 10_000
HOURS = 100
# The command, and the same from Python.
JOBS = {
    "relabel t.csv --out n.eaf": "relabel('t.csv').save('n.eaf', True)",
    "relabel t.csv --out n.eaf --into words.eaf": "relabel('t.csv').save('n.eaf', True, into='words.eaf')",
    "align t.csv --transcript words.eaf": "align('t.csv', transcript='words.eaf').save('u.csv', True)",
    "align t.csv --transcript words.eaf --report r.html": (
        "align('t.csv', transcript='words.eaf').save('u.csv', True, report='r.html')"
    ),
    "agree t.csv coded.eaf": "agree('t.csv', 'coded.eaf').save('a.html', True)",
    "sample VIDEO": "sample('VIDEO', 'c.html', force=True)",
}
VIDEO_JOBS = {
    "annotate VIDEO --out v.eaf": "annotate('VIDEO').save('v.eaf', True)",
    "preview VIDEO v.csv": "preview('VIDEO', 'v.csv', 'p.mp4', force=True)",
    "annotate VIDEO --out v.eaf --people all": "annotate('VIDEO', people='all').save('v.eaf', True)",
    "annotate VIDEO --out v.eaf --engine gazedetr": (
        "annotate('VIDEO', engine='gazedetr').save('v.eaf', True)"
    ),
}


def prepare(frames: pd.DataFrame, repeats: int) -> None:
    """A table that repeats the short video's, a transcript, and a second coding."""
    length_s, step = frames["end_s"].iloc[-1], {"frame": len(frames), "shot": frames["shot"].max()}
    step |= {"time_s": length_s, "end_s": length_s}
    copies = (
        frames.assign(**{c: (frames[c] + n * by).round(6) for c, by in step.items()}) for n in range(repeats)
    )
    pd.concat(copies).to_csv("t.csv", index=False)
    edges_ms = np.linspace(
        0, 1000 * length_s * repeats, round(WORDS_PER_HOUR * length_s * repeats / 3600) + 1
    )
    write_eaf(
        "words.eaf", {"words": [(int(a), int(a) + 300, f"word{n}") for n, a in enumerate(edges_ms[:-1])]}
    )
    gazeling.relabel("t.csv", center_width_deg=18).save("coded.eaf", True)


def show(size: str, line: str, call: str, video: Path) -> None:
    words = [video if word == "VIDEO" else word for word in line.split()]
    python = f"import gazeling; gazeling.{call.replace('VIDEO', video.as_posix())}"
    print(
        f"| `{line}` | {size} | {cost(GAZELING, *words, '--force')} | {cost(sys.executable, '-c', python)} |",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("videos", type=Path, help="make_videos.py's folder")
    videos = parser.parse_args().videos.absolute()
    frames = gazeling.annotate(videos / "720p-2min.mp4").frames
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name in ("720p-15s", "4k-15s"):
            for line, call in VIDEO_JOBS.items():
                show(name, line, call, videos / f"{name}.mp4")
        for size, name, repeats in (
            ("2 min", "720p-2min.mp4", 1),
            ("10 h", "ten-hours.mkv", 300),
            ("1 h", "hour.mkv", 30),
        ):
            prepare(frames, repeats)
            for line, call in JOBS.items():
                show(size, line, call, videos / name)
        for side, name in (("model", "t.csv"), ("coder", "coded.eaf")):
            Path(side).mkdir()
            for hour in range(HOURS):
                Path(side, f"{hour}{Path(name).suffix}").hardlink_to(name)
        show(f"{HOURS} h", "agree model coder", "agree('model', 'coder').save('a.html', True)", videos)


if __name__ == "__main__":
    main()

"""Time the commands that follow `annotate`, and their Python counterparts, on a short and a long video."""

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
    parser.add_argument("short", type=Path, help="make_videos.py's 720p-2min.mp4")
    parser.add_argument("long", type=Path, help="its hour.mkv, which repeats that 30 times")
    args = parser.parse_args()
    short, long = args.short.absolute(), args.long.absolute()
    frames = gazeling.annotate(short).frames
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for size, video, repeats in (("2 min", short, 1), ("1 h", long, 30)):
            prepare(frames, repeats)
            for line, call in JOBS.items():
                show(size, line, call, video)
            if repeats == 1:
                show(size, "preview VIDEO t.csv", "preview('VIDEO', 't.csv', 'p.mp4', force=True)", video)
        for side, name in (("model", "t.csv"), ("coder", "coded.eaf")):
            Path(side).mkdir()
            for hour in range(HOURS):
                Path(side, f"{hour}{Path(name).suffix}").hardlink_to(name)
        show(f"{HOURS} h", "agree model coder", "agree('model', 'coder').save('a.html', True)", long)


if __name__ == "__main__":
    main()

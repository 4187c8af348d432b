"""Score targets and mutual gaze: on VideoAttentionTarget's clips, and on the frames of scene_targets.csv.

That table is model-labelled, from stills. It gives a point on each face, and no target where it was unclear.
"""

import argparse
import tempfile
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
from make_videos import ffmpeg
from sklearn.metrics import cohen_kappa_score, f1_score

import gazeling

VAT_COLUMNS = ["file", "left", "top", "right", "bottom", "gaze_x", "gaze_y"]


def vat_labels(folder: Path, turned_away: list[str], videos: Path) -> pd.DataFrame:
    """A label's target is the head that its gaze point falls in, and otherwise away."""
    clips = []
    for number, clip in enumerate(
        sorted({file.parent for file in folder.glob("annotations/test/*/*/*.txt")})
    ):
        pictures = folder / "images" / clip.parent.name / clip.name
        frames = {path.name: frame for frame, path in enumerate(sorted(pictures.glob("*.jpg")))}
        ffmpeg(
            "-framerate",
            25,
            "-pattern_type",
            "glob",
            "-i",
            pictures / "*.jpg",
            "-vf",
            "pad=ceil(iw/2)*2:ceil(ih/2)*2",
            "-pix_fmt",
            "yuv420p",
            "-crf",
            16,
            videos / f"{number}.mp4",
        )
        rows = pd.concat(
            pd.read_csv(file, names=VAT_COLUMNS).assign(person=file.stem) for file in clip.glob("*.txt")
        )
        pairs = rows.merge(rows, on="file", suffixes=("", "_b")).query(
            "person != person_b and left_b <= gaze_x <= right_b and top_b <= gaze_y <= bottom_b"
        )
        rows = rows.merge(
            pairs[["file", "person", "person_b"]].drop_duplicates(["file", "person"]), how="left"
        )
        clips.append(
            rows.assign(
                video=f"{number}.mp4",
                frame=rows["file"].map(frames),
                x=(rows["left"] + rows["right"]) / 2,
                y=(rows["top"] + rows["bottom"]) / 2,
                target=rows["person_b"].fillna("away"),
                face_visible=~(clip.name + "/" + rows["person"]).isin(turned_away),
            )
        )
    return pd.concat(clips)


def answers(labels: pd.DataFrame, video: Path, engine: str) -> pd.DataFrame:
    """Each of our people is the labelled person on whose face they lie most often."""
    ours = gazeling.annotate(video, people="all", engine=engine).frames
    near = labels.merge(ours, on="frame", suffixes=("", "_ours"))
    apart = np.hypot(
        near["face_x"] + near["face_w"] / 2 - near["x"], near["face_y"] + near["face_h"] / 2 - near["y"]
    )
    hits = near[apart < 0.8 * near["face_h"]]
    names = hits.groupby("person_ours")["person"].agg(lambda found: found.mode()[0]).to_dict()
    swapped = (hits["person_ours"].map(names) != hits["person"]).sum()
    print(f"  {video.name}: {ours['person'].nunique()} people found, as {names}; {swapped} labels swapped")
    said = hits.assign(said=hits["target_ours"].replace(names))[["frame", "person", "said"]].drop_duplicates(
        ["frame", "person"]
    )
    return labels.merge(said, how="left").fillna({"said": "no-face"})


def score(title: str, labels: pd.DataFrame, videos: Path, engine: str) -> None:
    print(title)
    rows = pd.concat(answers(own, videos / name, engine) for name, own in labels.groupby("video"))
    rows = rows.dropna(subset="target").replace({"target": {"camera": "away"}, "said": {"camera": "away"}})
    for name, some in (("face visible", rows[rows["face_visible"] == 1]), ("everyone", rows)):
        kappa = cohen_kappa_score(some["target"], some["said"])
        print(
            f"  {name}: {len(some)} labels, {(some['target'] == some['said']).mean():.1%}, kappa {kappa:.2f}"
        )
    mutual = [
        [a[column] == b["person"] and b[column] == a["person"] for column in ("target", "said")]
        for _, frame in rows.groupby(["video", "frame"])
        for a, b in combinations(frame.to_dict("records"), 2)
    ]
    f1 = f1_score(*np.transpose(mutual), zero_division=np.nan)
    print(f"  mutual gaze: {np.sum(mutual, axis=0)} labelled and found, F1 {f1:.2f}")
    print(rows.value_counts(["video", "person", "target", "said"], sort=False).to_string())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--vat", type=Path, required=True, help="has annotations/ and images/")
    parser.add_argument(
        "--turned-away", nargs="*", default=[], metavar="CLIP/PERSON", help="whose face is not visible"
    )
    parser.add_argument(
        "--scenes", type=Path, required=True, help="has the videos that scene_targets.csv names"
    )
    parser.add_argument("--engine", default="default")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        score(
            "VideoAttentionTarget",
            vat_labels(args.vat, args.turned_away, Path(folder)),
            Path(folder),
            args.engine,
        )
    score("Scenes", pd.read_csv(Path(__file__).with_name("scene_targets.csv")), args.scenes, args.engine)


if __name__ == "__main__":
    main()

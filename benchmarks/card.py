"""The gaze network's card: figures on unseen Columbia subjects, and the reliability of `confidence`."""

import argparse
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

import gazeling
from gazeling.datasets.columbia import read_columbia
from gazeling.evaluation import columbia
from gazeling.faces.geometry import FACE_WIDTH_SPANS
from gazeling.labels.classes import direction_probabilities
from gazeling.labels.frames import angles_deg
from gazeling.labels.review import review_intervals

WITH_GLASSES = (12, 36)  # of the held-out subjects; model-labelled
FACE_WIDTHS_PX = (150, 100, 80, 60, 50, 40, 30)
EDGES = np.array([0, 0.5, 0.6, 0.7, 0.8, 0.9, 0.97, 1.001])


def row(title, faces):
    found = columbia.figures(columbia.true_deg(faces), *columbia.said(faces, None, "default"))
    print(
        f"| {title} | {found['images']} | {found['mean_error_deg']:.1f}° | {found['nine_way_accuracy']:.0%} |"
    )


def blurred(faces, face_px):
    """Shrunk until the face is that wide, and enlarged again so that its points still hold."""
    pictures = {}
    for file, span_px in zip(faces.table["file"], faces.table["eye_span_3d"], strict=True):
        scale, picture = face_px / (FACE_WIDTH_SPANS * span_px), faces.pictures[file]
        pictures[file] = cv2.resize(
            cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), picture.shape[::-1]
        )
    return replace(faces, pictures=pictures)


def on_columbia(faces):
    """Confidence, and whether the label is right, with gazeling's own classes."""
    said, wanted_deg, width_deg = (
        columbia.estimated(faces, None),
        columbia.true_deg(faces),
        gazeling.Settings.center_width_deg,
    )
    chances = direction_probabilities(*angles_deg(said), width_deg)
    return chances.max(axis=1), chances.argmax(axis=1) == direction_probabilities(
        wanted_deg, 0 * wanted_deg, width_deg
    ).argmax(axis=1)


def on_clips(reference):
    rows = []
    for video, own in pd.read_csv(reference).query("label != 'closed'").groupby("video"):
        result = gazeling.annotate(reference.with_name(video))
        frames = result.frames.assign(review=False)
        for start_s, end_s, _ in review_intervals(result.people[0].frames):
            frames["review"] |= frames["time_s"].between(start_s, end_s, "left")
        rows.append(
            own.merge(frames, on="frame", suffixes=("", "_said")).assign(listed=frames["review"].mean())
        )
    rows = pd.concat(rows)
    right = (rows["label_said"] == rows["label"]) | (rows["label_said"] == rows["also_right"])
    print(
        f"Review tier: {rows['listed'].mean():.0%} of the time, "
        f"and {rows['review'][~right].sum()} of {(~right).sum()} errors"
    )
    return rows["confidence"].fillna(0).to_numpy(), right.to_numpy()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--columbia", type=Path, required=True)
    parser.add_argument("--gaze", type=Path, required=True, help="labels.csv, beside its clips")
    parser.add_argument("--plot", type=Path, default="docs/reliability.png")
    args = parser.parse_args()
    faces = read_columbia(args.columbia)
    faces = faces.only(faces.held_out())
    glasses = faces.table["subject"].isin(WITH_GLASSES)
    row("All", faces)
    row("Without glasses", faces.only(~glasses))
    row("With glasses", faces.only(glasses))
    for turn_deg in (0, 15, 30):
        row(f"Head turned {turn_deg}°", faces.only(faces.table["head_x_deg"].abs() == turn_deg))
    for face_px in FACE_WIDTHS_PX:
        row(f"Face {face_px} px wide", blurred(faces, face_px))

    figure = Figure((5.2, 4.6), layout="constrained")
    axes = figure.subplots()
    axes.plot([0.3, 1], [0.3, 1], "--", color="grey", label="Perfect")
    for name, (confidence, right) in {
        "Unseen Columbia subjects": on_columbia(faces),
        "Clips": on_clips(args.gaze),
    }.items():
        bins = pd.DataFrame({"said": confidence, "right": right}).groupby(np.digitize(confidence, EDGES))
        means, counts = bins.mean(), bins.size()
        print(
            f"{name}: mean gap {np.average((means['said'] - means['right']).abs(), weights=counts):.3f}; ",
            end="",
        )
        print(f"confidence {confidence.mean():.3f}, right {right.mean():.3f}")
        axes.plot(means["said"], means["right"], "o-", label=name, clip_on=False)
        for point, count in zip(means.to_numpy(), counts, strict=True):
            axes.annotate(count, point, (4, -11), textcoords="offset points", fontsize=8)
    axes.set(
        xlabel="confidence", ylabel="Share of labels that are right", title="Beside each point: its frames"
    )
    axes.legend(loc="lower right")
    figure.savefig(args.plot, dpi=100, metadata={"Software": None})


if __name__ == "__main__":
    main()

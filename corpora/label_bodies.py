"""Model-label the head, shoulders and hands of the main person in each picture of Stanford 40.

Runs in the environment of label_faces.py; label_gaze_points.py reads the result.
"""

import argparse
import csv
from pathlib import Path
from xml.etree import ElementTree

import cv2
import mediapipe
import numpy as np
from label_faces import square

# MediaPipe's pose landmarks. These are the person's own left and right.
POINTS = {"nose": 0, "l_eye": 2, "r_eye": 5, "l_ear": 7, "r_ear": 8, "l_shoulder": 11, "r_shoulder": 12,
          "l_hand": 19, "r_hand": 20, "l_hip": 23, "r_hip": 24}  # fmt: skip
CROP_PX = 320


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="pictures; bodies.csv is written here")
    parser.add_argument("--boxes", type=Path, required=True, help="the data set's XMLAnnotations")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    pose = mediapipe.solutions.pose.Pose(static_image_mode=True, min_detection_confidence=0.3)
    with (args.folder / "bodies.csv").open("x", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["file", *(f"{name}_{axis}" for name in POINTS for axis in "xyz")])
        for path in sorted(args.folder.glob("*.jpg")):
            box = ElementTree.parse(args.boxes / f"{path.stem}.xml").find("object/bndbox")
            first, last = (np.array([float(box.findtext(a + end)) for a in "xy"]) for end in ("min", "max"))
            crop, back = square(
                cv2.imread(str(path)), (first + last) / 2, 1.2 * max(last - first), 0, CROP_PX
            )
            if found := pose.process(cv2.cvtColor(crop, cv2.COLOR_BGR2RGB)).pose_landmarks:
                points = [found.landmark[index] for index in POINTS.values()]
                xyz = np.array([(p.x, p.y, p.z) for p in points]) * CROP_PX * back[0, 0] + (*back[:, 2], 0)
                writer.writerow([path.name, *xyz.round(1).ravel()])


if __name__ == "__main__":
    main()

"""Model-label every face in a folder of scenes, from the front to full profile, for `gazeling train heads`.

Runs in the environment of label_faces.py; corpora/README.md has the set-up and the format.
"""

import argparse
import csv
from pathlib import Path

import cv2
import numpy as np
import openvino
from label_faces import square, tensor

COLUMNS = [
    "file",
    "score",
    "box_x",
    "box_y",
    "box_w",
    "box_h",
    "eyes_x",
    "eyes_y",
    "head_x_deg",
    "head_y_deg",
]
LOWEST_SCORE = 0.25  # doubtful faces are listed too, so that training can leave them alone
LONGEST_SIDE_PX = 640
SMALLEST_POSED_PX = 16
HEAD_MODEL = "head-pose-estimation-adas-0001"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="pictures; heads.csv is written here")
    parser.add_argument("--yunet", type=Path, required=True, help="YuNet's ONNX file")
    parser.add_argument("--intel", type=Path, required=True, help="folder with Intel's head model")
    parser.add_argument(
        "--longest-px", type=int, default=LONGEST_SIDE_PX, help="shrink larger pictures to this"
    )
    args = parser.parse_args()
    cv2.setNumThreads(1)
    detector = cv2.FaceDetectorYN.create(str(args.yunet), "", (640, 640), LOWEST_SCORE)
    settings = {"INFERENCE_NUM_THREADS": 1}
    head = openvino.Core().compile_model(
        args.intel / HEAD_MODEL / "FP16" / f"{HEAD_MODEL}.xml", "CPU", settings
    )
    with (args.folder / "heads.csv").open("x", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(COLUMNS)
        for path in sorted(args.folder.rglob("*.jpg")):
            name, picture = path.relative_to(args.folder).as_posix(), cv2.imread(str(path))
            scale = min(args.longest_px / max(picture.shape), 1)
            small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
            detector.setInputSize(small.shape[1::-1])
            if (found := detector.detect(small)[1]) is None:
                writer.writerow([name])  # a picture without a face is worth training on too
                continue
            for face in found:
                box, eyes = face[:4] / scale, face[4:8].reshape(2, 2).mean(axis=0) / scale
                angles = []
                if box[3] >= SMALLEST_POSED_PX and face[-1] > 0.5:
                    crop, _ = square(picture, box[:2] + box[2:] / 2, 1.05 * box[2:].max(), 0, 60)
                    poses = [head(tensor(crop, mirrored)) for mirrored in (False, True)]
                    yaws, nods = (np.ravel([pose[f"angle_{axis}_fc"] for pose in poses]) for axis in "yp")
                    angles = [(yaws[0] - yaws[1]) / 2, -nods.mean()]
                writer.writerow([name, *(f"{value:.2f}" for value in (face[-1], *box, *eyes, *angles))])


if __name__ == "__main__":
    main()

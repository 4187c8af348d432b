"""Make a face set: model-label the faces in a folder of pictures, for `gazeling train`.

Runs in an environment of its own; corpora/README.md has the set-up and the format.
"""

import argparse
import csv
import math
import re
from collections.abc import Iterator
from pathlib import Path

import cv2
import mediapipe
import numpy as np
import openvino
from numpy.typing import NDArray

# MediaPipe's mesh vertices. `l_` is on the picture's left.
VERTICES = {
    "l_outer": 33, "l_up1": 160, "l_up2": 158, "l_inner": 133, "l_low2": 153, "l_low1": 144,
    "r_inner": 362, "r_up1": 385, "r_up2": 387, "r_outer": 263, "r_low2": 373, "r_low1": 380,
    "nose": 1, "mouth_l": 61, "mouth_r": 291, "chin": 152, "l_iris": 468, "r_iris": 473,
}  # fmt: skip
COLUMNS = [
    "file", "box_x", "box_y", "box_w", "box_h", "eye_span_3d", "head_x_deg", "head_y_deg",
    "gaze_x_deg", "gaze_y_deg", "mirror_gap_deg", "gaze_known", "eyes_shut",
    *(f"{name}_{axis}" for name in VERTICES for axis in "xy"),
]  # fmt: skip
SMALLEST_FACE_PX = 36
MESH_CROP_PX = 256
POINTING_NAME = re.compile(r"\d{5}([+-]\d+)([+-]\d+)\.jpg")

Picture = NDArray[np.uint8]
Points = NDArray[np.float64]


def square(
    picture: Picture, centre: Points, side: float, roll_deg: float, size: int
) -> tuple[Picture, Points]:
    """A square crop, and the map from its pixels back to the picture's."""
    forward = cv2.getRotationMatrix2D((float(centre[0]), float(centre[1])), roll_deg, size / side)
    forward[:, 2] += size / 2 - centre
    crop = cv2.warpAffine(picture, forward, (size, size), borderMode=cv2.BORDER_REPLICATE)
    return crop, cv2.invertAffineTransform(forward)


def tensor(crop: Picture, mirrored: bool) -> NDArray[np.float32]:
    return (crop[:, ::-1] if mirrored else crop).transpose(2, 0, 1)[None].astype(np.float32)


class Labeller:
    def __init__(self, yunet: Path, intel: Path) -> None:
        self.detector = cv2.FaceDetectorYN.create(str(yunet), "", (640, 640), 0.4)
        self.mesh = mediapipe.solutions.face_mesh.FaceMesh(
            refine_landmarks=True, min_detection_confidence=0.3
        )
        core = openvino.Core()
        self.head, self.gaze = (
            core.compile_model(
                intel / name / "FP16" / f"{name}.xml",
                "CPU",
                {"INFERENCE_NUM_THREADS": 1, "INFERENCE_PRECISION_HINT": "f32"},
            )
            for name in ("head-pose-estimation-adas-0001", "gaze-estimation-adas-0002")
        )

    def faces(self, picture: Picture, cropped: bool) -> Iterator[dict[str, float]]:
        """A row per face. One that the mesh cannot fit has a box alone."""
        # The detector needs some surroundings, which a cropped face lacks.
        pad = picture.shape[0] // 4 if cropped else 0
        padded = cv2.copyMakeBorder(picture, pad, pad, pad, pad, cv2.BORDER_CONSTANT)
        scale = (160 if cropped else 480) / max(padded.shape)
        small = cv2.resize(padded, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        self.detector.setInputSize(small.shape[1::-1])
        found = self.detector.detect(small)[1]
        for face in [] if found is None else found[: 1 if cropped else None]:
            corner, size = face[:2] / scale - pad, face[2:4] / scale
            row = dict(zip(COLUMNS[1:5], (*corner, *size), strict=True))
            if size[1] >= SMALLEST_FACE_PX and face[-1] > 0.6:
                eyes = face[4:8].reshape(2, 2) / scale - pad
                row |= self.fit(picture, corner + size / 2, float(size.max()), eyes)
            yield row

    def fit(self, picture: Picture, centre: Points, side: float, eyes: Points) -> dict[str, float]:
        crop, back = square(picture, centre, 1.7 * side, 0, MESH_CROP_PX)
        crop = cv2.cvtColor(crop, cv2.COLOR_BGR2RGB)
        # A blank makes the mesh forget the last face. Its second fit starts from its first, and is closer.
        for shown in (np.zeros_like(crop), crop, crop):
            meshes = self.mesh.process(shown).multi_face_landmarks
        if not meshes:
            return {}
        vertices = [meshes[0].landmark[index] for index in VERTICES.values()]
        xyz = np.array([(v.x, v.y, v.z) for v in vertices]) * MESH_CROP_PX * back[0, 0]
        xyz[:, :2] += back[:, 2] - back[0, 0] / 2  # MediaPipe counts from a pixel's corner
        span = float(np.linalg.norm(xyz[0] - xyz[9]))
        if np.linalg.norm(xyz[-2:, :2] - eyes, axis=1).max() > 0.25 * span:
            return {}  # two models disagree on where the eyes are
        first, second = (self.angles(picture, centre, side, xyz[:, :2], flip) for flip in (False, True))
        gap = np.linalg.norm((first - second)[2:])
        row = dict(zip(COLUMNS[5:11], (span, *(first + second) / 2, gap), strict=True))
        return row | dict(zip(COLUMNS[13:], xyz[:, :2].ravel(), strict=True))

    def angles(self, picture: Picture, centre: Points, side: float, xy: Points, mirrored: bool) -> Points:
        """Head x, head y, gaze x and gaze y in degrees, along the picture's axes."""
        across = xy[9] - xy[0]
        roll = math.atan2(across[1], across[0])
        face, _ = square(picture, centre, 1.05 * side, math.degrees(roll), 60)
        pose = self.head(tensor(face, mirrored))
        yaw, nod = (float(pose[name].item()) for name in ("angle_y_fc", "angle_p_fc"))
        eyes = [
            square(picture, (a + b) / 2, 1.8 * math.dist(a, b), math.degrees(roll), 60)[0]
            for a, b in ((xy[0], xy[3]), (xy[6], xy[9]))
        ]
        left, right = (tensor(eye, mirrored) for eye in (eyes[::-1] if mirrored else eyes))
        inputs = {
            "left_eye_image": left,
            "right_eye_image": right,
            "head_pose_angles": np.float32([[yaw, nod, 0]]),
        }
        x, y, z = self.gaze(inputs)[0][0]
        gaze = np.degrees([math.atan2(x, -z), math.atan2(y, math.hypot(x, z))])
        upright = np.array([[yaw, -nod], gaze]) * (-1 if mirrored else 1, 1)
        cos, sin = math.cos(roll), math.sin(roll)
        return (upright @ [[cos, -sin], [sin, cos]]).ravel()


def known(kind: str, path: Path) -> dict[str, float]:
    """What the data set itself says of a picture."""
    if kind == "shut":
        return {"eyes_shut": 1}
    if kind == "pointing" and (match := POINTING_NAME.search(path.name)):
        # Its subjects stare at a marker in the named direction; +pan is the picture's left.
        return {"gaze_x_deg": -int(match[2]), "gaze_y_deg": int(match[1]), "gaze_known": 1, "eyes_shut": 0}
    # People busy with something, whose lids are low, are nearly always looking down at it.
    return {"eyes_shut": 0} if kind == "scenes" else {}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="pictures; labels.csv is written here")
    parser.add_argument("--kind", choices=["scenes", "cropped", "shut", "pointing"], required=True)
    parser.add_argument("--yunet", type=Path, required=True, help="YuNet's ONNX file")
    parser.add_argument("--intel", type=Path, required=True, help="folder with Intel's two models")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    labeller = Labeller(args.yunet, args.intel)
    with (args.folder / "labels.csv").open("x", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, COLUMNS)
        writer.writeheader()
        for path in sorted(args.folder.rglob("*.jpg")):
            for row in labeller.faces(cv2.imread(str(path)), args.kind in ("cropped", "shut")):
                values = {name: f"{value:.2f}" for name, value in (row | known(args.kind, path)).items()}
                writer.writerow({"file": path.relative_to(args.folder).as_posix(), **values})


if __name__ == "__main__":
    main()

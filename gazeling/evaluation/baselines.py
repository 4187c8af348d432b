"""Table 1 of Voigt's paper: simple classifiers on the rectified eyes, by five-fold cross-validation."""

import warnings
from collections import defaultdict

import cv2
import numpy as np
from sklearn.base import clone
from sklearn.decomposition import PCA
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.model_selection import GroupKFold, KFold
from sklearn.neighbors import KNeighborsClassifier

from gazeling.datasets.faces import FaceSet
from gazeling.errors import DataError
from gazeling.evaluation.columbia import paper_eyes, true_classes

FOLDS, SIDE_PX, COMPONENTS, NEIGHBOURS, ITERATIONS = 5, 64, 500, 5, 50
CLASSIFIERS = {
    "knn": KNeighborsClassifier(NEIGHBOURS),
    "svm": SGDClassifier("hinge", alpha=0.01, max_iter=ITERATIONS, tol=None, average=True, random_state=0),
    "softmax": LogisticRegression(max_iter=ITERATIONS),
}


def baselines(faces: FaceSet, split: str) -> dict[str, float]:
    """Mean accuracy over the folds, which hold out pictures or, for the split `subjects`, whole people."""
    small = [cv2.resize(eyes, (SIDE_PX, SIDE_PX), interpolation=cv2.INTER_AREA) for eyes in paper_eyes(faces)]
    pixels, classes = np.array(small, np.float32).reshape(len(small), -1) / 255, true_classes(faces)
    subjects = faces.table["subject"]
    if len(classes) < 2 * FOLDS or (split == "subjects" and subjects.nunique() < FOLDS):
        raise DataError(f"{FOLDS} folds need more pictures, or more subjects")
    folds = (
        KFold(FOLDS, shuffle=True, random_state=0).split(pixels)
        if split == "paper"
        else GroupKFold(FOLDS).split(pixels, groups=subjects)
    )
    scores = defaultdict(list)
    # Fifty iterations are the paper's, and too few to converge.
    with warnings.catch_warnings(action="ignore"):
        for train, test in folds:
            common = DummyClassifier().fit(pixels[train], classes[train])
            scores["most_common_class"].append(common.score(pixels[test], classes[test]))
            # The components come from the training folds alone.
            pca = PCA(min(COMPONENTS, len(train)), random_state=0).fit(pixels[train])
            for condition, values in (("pixels", pixels - pca.mean_), ("pca", pca.transform(pixels))):
                for name, classifier in CLASSIFIERS.items():
                    fitted = clone(classifier).fit(values[train], classes[train])
                    scores[f"{name}_{condition}"].append(fitted.score(values[test], classes[test]))
    return {name: float(np.mean(values)) for name, values in scores.items()}

"""The labels. Inside the package a label is its position in `LABELS`, as the viewer sees it."""

# After `center`, the eight sectors run anticlockwise from the picture's right.
DIRECTIONS = ("center", "right", "up-right", "up", "up-left", "left", "down-left", "down", "down-right")
LABELS = (*DIRECTIONS, "closed", "no-face")
CLOSED, NO_FACE = LABELS.index("closed"), LABELS.index("no-face")
KNOWN_LABELS = (*LABELS, "at", "away")
UNSURE = "unsure"  # a coder's answer that counts as not coded
GRID = [
    ["-".join(filter(None, (row, column))) or "center" for column in ("left", "", "right")]
    for row in ("up", "", "down")
]


def mirrored(label: str) -> str:
    swap = {"left": "right", "right": "left"} if label in DIRECTIONS else {}
    return "-".join(swap.get(word, word) for word in label.split("-"))


def names(viewpoint: str, scheme: str = "nine-way") -> tuple[str, ...]:
    """`LABELS` as they are spelled from that viewpoint."""
    if scheme == "at-away":
        return ("at", *["away"] * (len(DIRECTIONS) - 1), *LABELS[CLOSED:])
    return tuple(map(mirrored, LABELS)) if viewpoint == "speaker" else LABELS


def scheme_labels(scheme: str) -> list[str]:
    """The labels that a gaze tier can hold."""
    spelled = dict.fromkeys(names("viewer", scheme))
    return [label for label in spelled if scheme != "five-way" or label == "no-face" or "-" not in label]


def contact(label: str) -> str | None:
    """Whether a label is a look at the centre; nothing is known without a face."""
    if label not in KNOWN_LABELS or label == "no-face":
        return None
    return "at" if label in ("center", "at") else "away"

"""The labels. Inside the package a label is its position in `LABELS`, as the viewer sees it."""

# After `center`, the eight sectors run anticlockwise from the picture's right.
DIRECTIONS = ("center", "right", "up-right", "up", "up-left", "left", "down-left", "down", "down-right")
LABELS = (*DIRECTIONS, "closed", "no-face")
CLOSED, NO_FACE = LABELS.index("closed"), LABELS.index("no-face")


def names(viewpoint: str) -> tuple[str, ...]:
    """`LABELS` as seen from that viewpoint."""
    swap = {"left": "right", "right": "left"} if viewpoint == "speaker" else {}
    return tuple("-".join(swap.get(word, word) for word in label.split("-")) for label in LABELS)


def contact(label: str) -> str | None:
    """Whether a label is a look at the centre; nothing is known without a face."""
    return None if label == "no-face" else "at" if label == "center" else "away"

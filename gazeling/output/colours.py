"""Each label's colour, the same in ELAN, in pages and in previews.

Sides are blue and orange, which most kinds of colour blindness tell apart; up is lighter and down darker.
"""

COLOURS = {
    "center": "#cfe8cf",
    "at": "#cfe8cf",
    "away": "#7b6bb5",
    "up-left": "#8ecdf0",
    "left": "#2b8cd6",
    "down-left": "#1b4f8a",
    "up-right": "#fbc687",
    "right": "#ef8a1f",
    "down-right": "#a8520a",
    "up": "#f2df3a",
    "down": "#a0449b",
    "closed": "#555555",
    "no-face": "#dddddd",
}
OTHER_COLOUR = "#d1495b"


def colour(label: str) -> str:
    return COLOURS.get(label, OTHER_COLOUR)


def rgb(label: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(colour(label)[1:]))

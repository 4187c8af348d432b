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
    "camera": "#cfe8cf",
    "closed": "#555555",
    "no-face": "#dddddd",
}
# For people and other targets. P1 to P6 get them in turn, since their names differ by one.
OTHER_COLOURS = ("#d1495b", "#2b8cd6", "#ef8a1f", "#2a9d8f", "#f2df3a", "#8c564b")


def colour(label: str) -> str:
    return COLOURS.get(label) or OTHER_COLOURS[sum(map(ord, label)) % len(OTHER_COLOURS)]


def rgb(label: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(colour(label)[1:]))

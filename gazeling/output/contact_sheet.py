"""Who is who: a row of portraits for each person, from the start of the video to its end."""

from collections.abc import Mapping, Sequence

import cv2
import numpy as np

from gazeling.output.overlay import caption
from gazeling.people.appearance import PORTRAIT_PX
from gazeling.source import Portrait

PER_ROW = 10
CAPTION_PX = 18


def contact_sheet(portraits: Mapping[str, Sequence[Portrait]]) -> bytes:
    """A PNG. A row that shows two people, or two rows that show one, is seen at a glance."""
    sheet = np.full((len(portraits) * (PORTRAIT_PX + 4), (PER_ROW + 1) * PORTRAIT_PX, 3), 40, np.uint8)
    for row, (name, own) in enumerate(portraits.items()):
        top = row * (PORTRAIT_PX + 4)
        chosen = np.unique(np.linspace(0, len(own) - 1, min(PER_ROW, len(own))).round().astype(int))
        for column, portrait in enumerate((own[place] for place in chosen), 1):
            picture = np.asarray(cv2.imdecode(np.frombuffer(portrait.jpeg, np.uint8), cv2.IMREAD_COLOR))
            sheet[top : top + PORTRAIT_PX, column * PORTRAIT_PX : (column + 1) * PORTRAIT_PX] = picture
            minutes, seconds = divmod(int(max(portrait.time_s, 0)), 60)
            caption(
                sheet,
                f"{minutes}:{seconds:02}",
                column * PORTRAIT_PX,
                top + PORTRAIT_PX - CAPTION_PX,
                CAPTION_PX,
            )
        caption(sheet, name, 20, top + PORTRAIT_PX // 3, 2 * CAPTION_PX)
    return cv2.imencode(".png", sheet)[1].tobytes()

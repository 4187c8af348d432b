"""GazeDETR as a source for conversations. It gives heads and their targets; eyes are read as ever."""

from pathlib import Path

from gazeling.arrays import Floats
from gazeling.faces.track import Advance
from gazeling.gazedetr.follow import INSIDE, POINT_PX, HeadFollower
from gazeling.gazedetr.predictor import Predictor
from gazeling.labels.points import POINT_COLUMNS
from gazeling.people.source import ConversationSource
from gazeling.source import described

CUDA_FRAMES = 48  # so that many samples go through together. On the processor that only takes memory


class GazeDetrSource(ConversationSource):
    def __init__(
        self,
        people: int | None,
        model: Path | None,
        landmarks: Path | None,
        device: str,
        samples_per_s: float,
    ) -> None:
        self._predictor, self._samples_per_s = Predictor(model, device), samples_per_s
        super().__init__(people, None, landmarks)
        if self._predictor.device.type == "cuda":
            self.frames_at_once = CUDA_FRAMES
        self.descriptions |= described(gaze=self._predictor, eyes=self._gaze)

    def _tracker(self) -> Advance:
        return HeadFollower(self._predictor, self._fitter, self._samples_per_s).advance

    def columns(self, outputs: Floats, fits: Floats, size_px: tuple[int, int]) -> dict[str, Floats]:
        points = dict(zip(POINT_COLUMNS, (*fits[:, POINT_PX].T, fits[:, INSIDE]), strict=True))
        return super().columns(outputs, fits, size_px) | points

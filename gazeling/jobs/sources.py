"""Chooses and loads the models."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

from gazeling.errors import SettingsError, need_extra
from gazeling.gazedetr.design import PACKAGES
from gazeling.settings import DEVICES, ENGINES, METHODS, SAMPLES_PER_S, check_choice, people_count

if TYPE_CHECKING:
    from gazeling.source import Source


@dataclass(frozen=True)
class Models:
    people: int | Literal["all"] = 1
    method: str = "default"
    engine: str = "default"
    device: str = "auto"
    samples_per_s: float | None = None
    model: Path | None = None
    landmarks: Path | None = None

    def __post_init__(self) -> None:
        for name, choices in (("method", METHODS), ("engine", ENGINES), ("device", DEVICES)):
            check_choice(name, getattr(self, name), choices)
        if self.method == "paper" and self.conversation:
            raise SettingsError("the paper's method is for one speaker, and has no other engine")
        if self.engine == "gazedetr":
            need_extra("scenes", "GazeDETR", *PACKAGES)
        elif self.device == "cuda" or self.samples_per_s is not None:
            raise SettingsError(
                "CUDA and samples_per_s are for the engine gazedetr; the default one needs neither"
            )
        elif self.model and self.model.suffix.lower() == ".safetensors":
            raise SettingsError(f"for a GazeDETR model such as {self.model.name}, give --engine gazedetr")
        if self.samples_per_s is not None and not 0.1 <= self.samples_per_s <= 1000:
            raise SettingsError(f"samples_per_s must be between 0.1 and 1000, not {self.samples_per_s:g}")

    @classmethod
    def among(cls, options: Mapping[str, Any]) -> Self:
        given = {field.name: v for field in fields(cls) if (v := options.get(field.name)) is not None}
        people = people_count(given.get("people", "all" if given.get("engine") == "gazedetr" else 1))
        given |= {name: Path(given[name]) for name in ("model", "landmarks") if name in given}
        given["people"] = people
        return cls(**given)

    @property
    def conversation(self) -> bool:
        return self.people != 1 or self.engine == "gazedetr"

    def source(self) -> "Source":
        files = (path for path in (self.model, self.landmarks) if path and path.exists())
        return _loaded(self, tuple((path.absolute(), path.stat().st_mtime_ns) for path in files))


@lru_cache(1)  # a corpus of short clips would spend a tenth of its time loading them
def _loaded(chosen: Models, _: object) -> "Source":
    from gazeling.network import job_of
    from gazeling.paper.network import JOB

    model, landmarks, people = (
        chosen.model,
        chosen.landmarks,
        None if chosen.people == "all" else chosen.people,
    )
    if chosen.engine == "gazedetr":
        from gazeling.gazedetr.source import GazeDetrSource

        return GazeDetrSource(people, model, landmarks, chosen.device, chosen.samples_per_s or SAMPLES_PER_S)
    # A network of the paper's kind needs the paper's method, and brings it with it.
    if chosen.method == "paper" or (model and job_of(model) == JOB):
        from gazeling.paper.source import PaperSource

        if people != 1:
            raise SettingsError("the paper's method is for one speaker")
        return PaperSource(model, landmarks)
    if people != 1:
        from gazeling.people.source import ConversationSource

        return ConversationSource(people, model, landmarks)
    from gazeling.gaze.source import SpeakerSource

    return SpeakerSource(model, landmarks)

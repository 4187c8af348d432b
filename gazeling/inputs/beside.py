"""Finds the video of a table of frames. The table gives only its name, so as not to publish a folder's."""

from contextlib import suppress
from pathlib import Path, PurePath

from gazeling.arrays import Table
from gazeling.errors import InputError
from gazeling.inputs.eaf import media_links, parse_eaf
from gazeling.inputs.saved import saved_video


def video_of(table: Path, frames: Table) -> Path:
    """Where the ELAN file beside the table says; or else beside the table, which is where ELAN looks."""
    name = PurePath(saved_video(frames)).name
    eaf = table.with_suffix(".eaf")
    places: list[Path] = []
    with suppress(InputError):
        links = media_links(parse_eaf(eaf), eaf)
        places = [place for link in links for place in link.places if place.name == name or not name]
    places.append(table.with_name(name or f"{table.stem.removesuffix('.gaze')}.mp4"))
    return next(filter(Path.is_file, places), places[0]).absolute()

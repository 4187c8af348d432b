"""Remembers what was written, so that it is neither made twice nor written over a person's edits.

Only the process that holds the lock gives files their names. Workers write drafts elsewhere.
"""

import json
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import filelock

from gazeling.corpus.stamps import content_stamp, digest, file_stamp
from gazeling.errors import OutputError
from gazeling.output.files import put_in_place, write_draft, writing
from gazeling.record import FORMAT

FOLDER = ".gazeling"


@dataclass
class Entry:
    """Of one video, or of the corpus's own tables. Files are named within the output folder."""

    stamps: list[str] = field(default_factory=list)  # empty while files are being replaced
    # For each usual name: where our latest version is, and its size and time.
    current: dict[str, tuple[str, list[int] | None]] = field(default_factory=dict)
    ours: dict[str, list[str]] = field(default_factory=dict)  # checksums that a file may have from us
    facts: dict[str, Any] = field(default_factory=dict)
    format: int = FORMAT


class Ledger:
    def __init__(self, out: Path) -> None:
        self.out = out
        self.drafts = out / FOLDER / "drafts"
        self._entries = f"{out / FOLDER / 'entries'}{os.sep}"

    @contextmanager
    def held(self) -> Iterator[None]:
        """The system frees the lock however the process ends."""
        try:
            Path(self._entries).mkdir(parents=True, exist_ok=True)
            with filelock.FileLock(self.out / FOLDER / "lock", blocking=False):
                shutil.rmtree(self.drafts, ignore_errors=True)
                self.drafts.mkdir(exist_ok=True)
                try:
                    yield
                finally:
                    shutil.rmtree(self.drafts, ignore_errors=True)
        except filelock.Timeout as error:
            raise OutputError(f"another run is at work in {self.out}; wait for it to end") from error
        except OSError as error:
            raise OutputError(
                f"cannot write in {self.out}: {error.strerror}; what is finished is kept"
            ) from error

    def private_file(self, place: str, ending: str) -> str:
        return f"{self._entries}{digest(place)}{ending}"

    def entry(self, place: str) -> Entry:
        """An entry that cannot be read is none: the work is done again, and no file is taken for ours."""
        with suppress(OSError, ValueError, TypeError), open(self.private_file(place, ".json"), "rb") as file:  # noqa: PTH123
            return Entry(**json.load(file))
        return Entry()

    def missing(self, entry: Entry) -> set[str]:
        return {name for name, (actual, _) in entry.current.items() if not file_stamp(f"{self.out}/{actual}")}

    def edited(self, entry: Entry) -> list[str]:
        """Files of a person's, under our names."""
        changed = [
            actual
            for actual, stamp in entry.current.values()
            if file_stamp(f"{self.out}/{actual}") not in (stamp, None) and not self._is_ours(entry, actual)
        ]
        displaced = [
            name
            for name, (actual, _) in entry.current.items()
            if name != actual and (self.out / name).exists()
        ]
        return [*displaced, *changed]

    def commit(
        self, place: str, drafts: Mapping[str, Path], wanted: Entry, private: Mapping[str, Path]
    ) -> None:
        """Put the drafts in place, the `private` ones by their endings, and add them to the entry `wanted`.

        Whatever moment this is stopped at, each file is whole, and is known for ours if it is.
        """
        entry = self.entry(place)
        checksums = {name: content_stamp(draft) for name, draft in drafts.items()}
        targets = {name: self._target(entry, name, checksums[name]) for name in drafts}
        for name, target in targets.items():
            entry.ours[target] = [*{*entry.ours.get(target, []), checksums[name]}]
        self._save(place, Entry([], entry.current, entry.ours, entry.facts))
        for ending, draft in private.items():
            draft.replace(self.private_file(place, ending))
        current = dict(wanted.current)
        for name, target in targets.items():
            (self.out / target).parent.mkdir(parents=True, exist_ok=True)
            put_in_place(drafts[name], self.out / target)
            current[name], entry.ours[target] = (target, file_stamp(self.out / target)), [checksums[name]]
        self._save(place, Entry(wanted.stamps, current, entry.ours, wanted.facts))

    def _target(self, entry: Entry, name: str, checksum: str) -> str:
        """The usual name or, past a file that a person has edited, NAME.new.EXTENSION."""
        while os.path.lexists(self.out / name) and not self._is_ours(entry, name, checksum):
            stem, _, extension = name.rpartition(".")
            name = f"{stem}.new.{extension}"
        return name

    def _is_ours(self, entry: Entry, name: str, *also: str) -> bool:
        path = self.out / name
        return path.is_file() and content_stamp(path) in (*entry.ours.get(name, []), *also)

    def _save(self, place: str, entry: Entry) -> None:
        draft = self.drafts / "entry.json"
        write_draft(draft, writing(json.dumps(asdict(entry)).encode()))
        draft.replace(self.private_file(place, ".json"))

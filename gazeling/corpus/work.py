"""Does one video's task, and leaves the files as drafts. `worker.py` runs this in a process of its own."""

import shutil
import tempfile
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from gazeling.corpus.facts import facts_of
from gazeling.corpus.ledger import Ledger
from gazeling.corpus.plan import PARTS, TABLE, UNITS, Task
from gazeling.corpus.stamps import ALIGNING_OPTIONS, MEASURING_OPTIONS
from gazeling.corpus.worker import Drafted
from gazeling.jobs.annotate import annotate
from gazeling.jobs.sources import Models
from gazeling.output.destination import FIRST_NAME, Destination
from gazeling.output.files import Writer, write_draft
from gazeling.output.tables import write_csv
from gazeling.result import Result
from gazeling.scan import Progress


def work(task: Task, cores: int, progress: Progress, alive: Callable[[], None]) -> Drafted:
    folder = Path(tempfile.mkdtemp(dir=task.drafts))
    try:
        return _work(task, folder, cores, progress, alive)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise


def _work(task: Task, folder: Path, cores: int, progress: Progress, alive: Callable[[], None]) -> Drafted:
    place = task.item.place
    entry = Ledger(task.out).entry(place)
    table = task.out / entry.current.get(place + TABLE, ("", None))[0]
    destination, options = Destination.from_options(task.out / f"{place}.gaze.eaf", task.options)
    aligning = {name: options.pop(name) for name in ALIGNING_OPTIONS if name in options}
    drafted = Drafted(folder, {}, {}, {}, dict(entry.facts))

    def draft(write: Writer) -> Path:
        alive()
        write_draft(path := folder / f"{len(list(folder.iterdir()))}.csv", write)
        return path

    if task.step != "align":
        if task.step == "annotate":
            result = annotate(task.item.video, cores=cores, progress=progress, sign_of_life=alive, **options)
        else:
            result = _relabelled(table, task.item.video, options, entry.facts)
        bundle, writers = result.bundled(destination)
        for path, write in writers.items():
            if path in bundle.merged:
                drafted.merged[path] = draft(write)
            else:
                drafted.files[path.relative_to(task.out).as_posix()] = draft(write)
        table = drafted.files[place + TABLE]
        drafted.parts[PARTS[0]] = draft(writers[bundle.paths[".looks.csv"]])
        drafted.facts = facts_of(result, bundle.warnings)
    drafted.facts |= {"parts": [PARTS[0]], "units": None, "unit_warnings": []}
    if "transcript" in aligning:
        from gazeling.jobs.align import align  # brings pandas

        alignment = align(table, video=task.item.video, time_origin_ms=destination.time_origin_ms, **aligning)
        write = partial(write_csv, alignment.columns)
        drafted.files[place + UNITS], drafted.parts[PARTS[1]] = draft(write), draft(write)
        drafted.facts |= {
            "parts": PARTS,
            "units": len(alignment.columns["unit"]),
            "unit_warnings": alignment.warnings,
        }
    return drafted


def _relabelled(table: Path, video: str, options: dict[str, Any], facts: dict[str, Any]) -> Result:
    from gazeling.jobs.relabel import relabel  # brings pandas

    labelling: dict[str, Any] = {"name": None if Models.among(options).conversation else FIRST_NAME} | {
        name: v for name, v in options.items() if name not in MEASURING_OPTIONS
    }
    return replace(
        relabel(table, video=video, reset=True, **labelling),
        models=facts["models"],
        media_warnings=facts["media_warnings"],
    )

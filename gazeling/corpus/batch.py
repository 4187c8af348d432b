"""A whole corpus."""

import inspect
from collections import Counter
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gazeling.corpus import checks, pool
from gazeling.corpus.items import search_folder
from gazeling.corpus.ledger import Ledger
from gazeling.corpus.manifest import read_manifest, refuse_faults
from gazeling.corpus.plan import plan
from gazeling.corpus.publish import publish_corpus, publish_video
from gazeling.corpus.stamps import FILE_OPTIONS, MODEL_OPTIONS
from gazeling.corpus.tables import Tables
from gazeling.corpus.worker import Failure
from gazeling.errors import GazelingError, SettingsError
from gazeling.inputs.source import File, source_name, split_source
from gazeling.jobs.annotate import annotate
from gazeling.jobs.sources import Models
from gazeling.media.stretch import Stretch
from gazeling.output.destination import FIRST_NAME, Destination, check_name
from gazeling.settings import Settings

if TYPE_CHECKING:
    from gazeling.scan import Progress

STALL_S = 60
OPTIONS = {
    *(item.name for kind in (Settings, Destination) for item in fields(kind)),
    *inspect.signature(annotate).parameters,
    "tier",
} - {"eaf", "targets", "path", "settings", "progress", "before_work", "cores", "sign_of_life"}


@dataclass(frozen=True)
class Batch:
    videos: int
    worked: Mapping[str, int]  # how many videos needed each step first: annotate, relabel, align
    failures: Mapping[str, str]  # each video's cause
    flagged: int
    written: list[Path]  # the corpus's own files
    warnings: list[str]


def batch(
    source: File,
    out: File,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    stall_s: float = STALL_S,
    force: bool = False,
    progress: "Progress | None" = None,
    **options: Any,
) -> Batch:
    """Annotate what is missing, failed or stale in a folder or a manifest, and write the corpus's tables.

    A video that fails raises nothing: see `Batch.failures`. `progress` is given the share done, and 1.
    The other keywords are the command's options.
    """
    options = _checked(options)
    settings = Settings.among(options)
    if not stall_s > 0 or (jobs is not None and (jobs < 1 or scheduler)):
        raise SettingsError(
            "stall_s and jobs must be above 0, and with a scheduler the cluster sets the jobs"
        )
    source, ledger = Path(source), Ledger(Path(out).absolute())
    corpus = search_folder(source, ledger.out) if source.is_dir() else read_manifest(source)
    if checked := not ledger.out.exists():  # so that a faulty manifest leaves not even a folder
        refuse_faults(source, list(checks.faults(plan(corpus, options, ledger, force))))
    failures: dict[str, str] = {}
    worked: Counter[str] = Counter()
    with ledger.held():
        if tasks := list(plan(corpus, options, ledger, force)):
            refuse_faults(source, [] if checked else list(checks.faults(tasks)))
            workers = (
                pool.cluster_pool(scheduler, stall_s)
                if scheduler
                else pool.local_pool(jobs, len(tasks), stall_s)
            )
            with closing(
                pool.outcomes(workers, tasks, lambda share: progress and progress(share, 1))
            ) as ended:
                for task, outcome in ended:
                    failure = (
                        outcome if isinstance(outcome, Failure) else publish_video(ledger, task, outcome)
                    )
                    if failure is None:
                        worked[task.step] += 1
                    elif failure.ends_run:
                        raise GazelingError(failure.cause)
                    else:
                        failures[task.item.place] = failure.cause
        written, kept, flagged = publish_corpus(
            Tables(corpus, ledger, failures, settings.scheme), settings.viewpoint
        )
    by_name = {item.name: failures[item.place] for item in corpus.items if item.place in failures}
    warnings = [f"{name} has been edited, and is kept; a new version goes beside it" for name in kept]
    return Batch(len(corpus.items), worked, by_name, flagged, [Path(out, name) for name in written], warnings)


def _checked(options: Mapping[str, Any]) -> dict[str, Any]:
    """With absolute paths, since a cluster's workers start elsewhere."""
    if unknown := options.keys() - OPTIONS:
        raise SettingsError(f"{min(unknown)} is not an option of batch")
    given = {name: value for name, value in options.items() if value is not None}
    Stretch.between(given.get("start"), given.get("end"))
    given = {"method": "default"} | given | {"people": Models.among(given).people}
    check_name(given.get("name", FIRST_NAME))
    for name in given.keys() & {*FILE_OPTIONS, *MODEL_OPTIONS}:
        file, tier = split_source(given[name])
        given[name] = source_name(file.absolute(), tier)
    return given

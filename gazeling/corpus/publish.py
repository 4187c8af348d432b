"""Gives a worker's drafts their names, and writes the corpus's tables and index."""

import shutil
from functools import partial

from gazeling.corpus.ledger import Entry, Ledger
from gazeling.corpus.plan import PARTS, SHEET, UNITS, Task
from gazeling.corpus.stamps import digest
from gazeling.corpus.tables import Tables
from gazeling.corpus.worker import Drafted, Failure
from gazeling.output.files import Writer, write_draft, write_together, writing

CORPUS = ""  # the place of the corpus's own files in the ledger


def publish_video(ledger: Ledger, task: Task, drafted: Drafted) -> Failure | None:
    try:
        _publish(ledger, task, drafted)
    except OSError as error:
        return Failure.of_writing(error, ledger.out)
    finally:
        shutil.rmtree(drafted.folder, ignore_errors=True)
    return None


def _publish(ledger: Ledger, task: Task, drafted: Drafted) -> None:
    place = task.item.place
    entry = ledger.entry(place)
    # With the same labels, a file that is there is up to date, or is a person's edit of one that was.
    there = entry.current.keys() - ledger.missing(entry) if task.only_missing else set()
    if entry.stamps[2:] != task.stamps[2:]:
        there -= {place + UNITS}
    if task.step != "annotate":
        there |= entry.current.keys() & {place + SHEET}  # only the video can give it
    for path, draft in drafted.merged.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_together({path: writing(draft.read_bytes())}, force=True)
    files = {name: draft for name, draft in drafted.files.items() if name not in there}
    ledger.commit(
        place,
        files,
        Entry(task.stamps, {name: entry.current[name] for name in there}, facts=drafted.facts),
        drafted.parts,
    )


def publish_corpus(tables: Tables, viewpoint: str) -> tuple[list[str], list[str], int]:
    """Returns its files, those of a person's that were kept, and how many videos are flagged."""
    ledger, stamp, flagged = tables.ledger, digest([tables.corpus.columns, tables.scheme, viewpoint]), 0
    having: dict[str, list[int]] = {part: [] for part in PARTS}
    for number, standing in enumerate(map(tables.standing, tables.corpus.items)):
        stamp = digest(
            [
                stamp,
                standing.item.name,
                standing.item.cells,
                standing.error,
                standing.flags,
                standing.eaf,
                standing.stamps,
            ]
        )
        flagged += bool(standing.flags)
        for part in standing.facts.get("parts", []):
            having[part].append(number)
    entry = ledger.entry(CORPUS)
    if entry.stamps != [stamp] or ledger.missing(entry):
        from gazeling.corpus.index_page import corpus_page  # a finished corpus does without its library

        writers: dict[str, Writer] = {"summary.csv": tables.write_summary}
        for part, numbers in having.items():
            # A table that has become empty is still written, so that no stale one is left.
            if numbers or part[1:] in entry.ours:
                writers[part[1:]] = partial(
                    tables.write_joined, part, [tables.corpus.items[n] for n in numbers]
                )
        writers["index.html"] = lambda file: file.writelines(corpus_page(tables, viewpoint))
        for name, write in writers.items():
            write_draft(ledger.drafts / name, write)
        ledger.commit(CORPUS, {name: ledger.drafts / name for name in writers}, Entry([stamp]), {})
        entry = ledger.entry(CORPUS)
    return [actual for actual, _ in entry.current.values()], ledger.edited(entry), flagged

"""Whatever happens to a run, the next one ends with the results of an undisturbed one."""

import logging
import os
import random
import resource
import shutil
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path

import psutil
import pytest
from clips import contents, make_corpus
from documents import run

import gazeling

VIDEOS = 8


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    gazeling.batch(make_corpus(folder / "videos", VIDEOS), folder / "undisturbed")
    return folder


@pytest.fixture(autouse=True)
def fresh(home, monkeypatch):
    monkeypatch.chdir(home)
    shutil.rmtree("out", ignore_errors=True)


def start(*words, **more):
    command = [sys.executable, "-m", "gazeling", "batch", "videos", "--out", "out", "--quiet", *words]
    return psutil.Popen(command, stderr=subprocess.PIPE, text=True, **more)


def until(condition):
    deadline = time.monotonic() + 90
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.005)
    return found


def finished():
    return len(list(Path("out").glob("*.eaf")))


def assert_recovers():
    run("batch videos --out out")
    assert contents("out") == contents("undisturbed")
    assert not Path("out/.gazeling/drafts").exists()


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_the_run_is_killed_at_random_moments(number):
    rng = random.Random(number)
    for _ in range(3):
        before, process = finished(), start()
        until(lambda: finished() > before or process.poll() is not None)  # noqa: B023
        time.sleep(rng.uniform(0, 0.08))
        workers = []
        with suppress(psutil.NoSuchProcess):
            workers = process.children()
            process.send_signal(number)
        assert "Traceback" not in process.communicate()[1]
        until(lambda: not any(w.is_running() and w.status() != "zombie" for w in workers))  # noqa: B023
    assert_recovers()


def test_a_stop_between_any_two_renames(monkeypatch):
    """Random moments seldom fall there. Here the files of an older run are being replaced, too."""
    Path("one.csv").write_text("video\nvideos/0.mp4\n")
    gazeling.batch("one.csv", "out")
    wanted, rename = contents("out"), os.replace
    for last in count():
        gazeling.batch("one.csv", "out", scheme="at-away") if last % 2 else None
        renames = iter(range(last))
        with monkeypatch.context() as patch:
            patch.setattr(os, "replace", lambda *names: (next(renames), rename(*names)))  # noqa: B023
            try:
                gazeling.batch("one.csv", "out", viewpoint="speaker")
                break
            except StopIteration:
                pass
        gazeling.batch("one.csv", "out")
        assert contents("out") == wanted
    assert last > 10


def test_a_worker_is_killed():
    process = start()
    until(finished)
    time.sleep(random.Random(0).uniform(0, 0.1))
    process.children()[0].kill()
    assert (process.communicate()[1], process.returncode) == ("", 0)
    assert contents("out") == contents("undisturbed")


def test_a_file_that_crashes_or_hangs_the_decoder_costs_only_itself(tmp_path):
    # Python runs this file at the start of each worker.
    (tmp_path / "sitecustomize.py").write_text(
        "import av, ctypes, os\nwhole = av.open\n"
        "def opening(name, **more):\n"
        "    if name.endswith('2.mp4'): os.abort()\n"
        "    if name.endswith('5.mp4'): ctypes.PyDLL(None).sleep(600)\n"
        "    return whole(name, **more)\n"
        "av.open = opening\n"
    )
    process = start("--stall-s", "4", env=os.environ | {"PYTHONPATH": str(tmp_path)})
    assert process.communicate()[1].splitlines() == [
        "Failed: 2.mp4: the decoder crashed (status -6)",
        "Failed: 5.mp4: the decoder hung: no progress in 4 s",
    ]
    assert (process.returncode, finished()) == (1, VIDEOS - 2)
    assert gazeling.batch("videos", "out").worked == {"annotate": 2}
    assert contents("out") == contents("undisturbed")


def test_a_full_disk():
    """To a program, a limit on the size of files is the same: a write fails halfway."""
    sizes = sorted(path.stat().st_size for path in Path("undisturbed").glob("*.gaze.csv"))
    for limit in (300, sizes[3]):
        process = start(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)))  # noqa: B023
        said = process.communicate()[1]
        assert (process.returncode, len(said.splitlines())) == (1, 1)
        assert "cannot write" in said
        assert contents("out").items() <= contents("undisturbed").items()
    assert_recovers()


def test_two_runs_on_one_folder():
    first = start()
    until(lambda: first.children())
    first.suspend()
    second = start()
    assert "another run is at work" in second.communicate()[1]
    first.resume()
    first.communicate()
    assert (first.returncode, second.returncode) == (0, 1)
    assert contents("out") == contents("undisturbed")


def test_a_dask_cluster_that_loses_a_worker(tmp_path):
    from distributed import LocalCluster

    options = {"n_workers": 0, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(**options) as cluster, ExitStack() as stack:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address]
        command += [
            "--nthreads",
            "1",
            "--no-nanny",
            "--no-dashboard",
            "--host",
            "127.0.0.1",
            "--dashboard-address",
            "127.0.0.1:0",
        ]
        workers = [
            stack.enter_context(psutil.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL))
            for _ in range(2)
        ]
        stack.callback(workers[1].terminate)
        until(lambda: len(cluster.scheduler.workers) == 2)
        process = start("--scheduler", cluster.scheduler_address)
        until(lambda: finished() and workers[0].children())
        workers[0].kill()
        assert finished() < VIDEOS
        assert (process.communicate()[1], process.returncode) == ("", 0)
    assert contents("out") == contents("undisturbed")


def test_a_result_that_is_lost_with_its_worker_is_made_again_quietly(monkeypatch):
    from distributed import Client, LocalCluster

    gather, killed, said = Client._gather_remote, [], []

    async def kill_first(client, *arguments):
        if not killed:
            holders = await client.scheduler.who_has(keys=list(client._gather_keys))
            killed.extend((await client._run(os.getpid, workers=next(iter(holders.values())))).values())
            os.kill(killed[0], signal.SIGKILL)
        return await gather(client, *arguments)

    monkeypatch.setattr(Client, "_gather_remote", kill_first)
    monkeypatch.setattr(logging.getLogger("distributed.client"), "callHandlers", said.append)
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:
        done = gazeling.batch("videos", "out", scheduler=cluster.scheduler_address)
    assert killed
    assert (done.failures, [record.getMessage() for record in said]) == ({}, [])
    assert contents("out") == contents("undisturbed")

import shutil
from pathlib import Path

import make_example
import pytest
from clips import write_clip
from hypothesis import settings

import gazeling

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs ../shared/data, which holds recordings and schemas that we may not distribute")
    return folder


@pytest.fixture(scope="session")
def example(tmp_path_factory):
    path = tmp_path_factory.mktemp("example") / "synthetic.mp4"
    make_example.make(path)
    return path


@pytest.fixture(scope="session")
def result(example):
    return gazeling.annotate(example)


@pytest.fixture
def study(tmp_path, monkeypatch, example, result):
    """A working folder with the example video and its tiers."""
    monkeypatch.chdir(tmp_path)
    shutil.copy(example, "synthetic.mp4")
    result.save("tiers.eaf")
    return tmp_path


@pytest.fixture(scope="session")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs Chromium on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def tabs(browser):
    """Opens a file in a new tab. The test fails if a page has a script error or asks for anything else."""
    faults = []
    with browser.new_context(offline=True) as context:
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        context.on("request", lambda sent: sent.is_navigation_request() or faults.append(sent.url))

        def open_tab(path):
            page = context.new_page()
            page.goto(Path(path).absolute().as_uri())
            return page

        yield open_tab
    assert faults == []


@pytest.fixture(scope="session")
def clips(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clips")
    for name in ("a.mp4", "a.mov"):
        write_clip(folder / name, ("center", 30), ("left", 20))
    write_clip(folder / "deep" / "é =1" / "b.mkv", ("center", 10), ("no-face", 30))
    return folder

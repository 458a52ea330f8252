import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pytest
from classroom import TINY, Course, loaderlab
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"


@pytest.fixture(scope="session")
def new_course(tmp_path_factory):
    """Makes copies of a course that holds chapter 05 and the tiny assignment."""
    original = tmp_path_factory.mktemp("original") / "course"
    assert loaderlab("course", "new", original, "--chapters", "05").status == 0
    shutil.copytree(TINY, original / "source" / "tiny")
    assert loaderlab("course", "release", "tiny", "--course", original).status == 0
    (original / "handout.zip").unlink()

    def copy(name="tiny"):
        root = tmp_path_factory.mktemp("course") / "a course"
        return Course(shutil.copytree(original, root), name)

    return copy


@pytest.fixture
def course(new_course):
    return new_course()


@pytest.fixture
def page():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("browser tests need Chromium on PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": 1280, "height": 900})
        page.set_default_timeout(60_000)
        yield page


@pytest.fixture
def serve(tmp_path):
    """Runs a command that starts Jupyter, and gives the address that it prints."""
    private = {f"JUPYTER_{kind}_DIR": str(tmp_path / kind) for kind in ("CONFIG", "RUNTIME")}

    def start(*arguments, **options):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        log = tmp_path / "jupyter.log"
        words = [sys.executable, "-m", *map(str, arguments), "--no-browser", f"--port={port}"]
        output = servers.enter_context(log.open("w"))
        server = subprocess.Popen(
            words, stdout=output, stderr=output, env=os.environ | private, **options
        )
        servers.enter_context(server)
        servers.callback(server.terminate)
        while server.poll() is None:
            for word in log.read_text().split():
                if word.startswith("http://127.0.0.1") and "token=" in word:
                    return word
            time.sleep(0.2)
        raise AssertionError(log.read_text())

    with ExitStack() as servers:
        yield start

"""Set Loaderlab up in .venv/, then run it. This file needs only the standard library.

python run.py           open the course in JupyterLab
python run.py test      lint, type-check and run every test; further arguments go to pytest
python run.py ARGS...   run `loaderlab ARGS...`
"""

from __future__ import annotations

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
INSTALLED = VENV / "loaderlab-installed.txt"
OLDEST_PYTHON = (3, 11)


def main(arguments: list[str]) -> int:
    testing = arguments[:1] == ["test"]
    set_up(testing)
    folders = (
        [VENV / "bin"] if os.name == "posix" else [VENV, VENV / "Scripts", VENV / "Library/bin"]
    )
    os.environ["PATH"] = os.pathsep.join([*map(str, folders), os.environ.get("PATH", "")])
    if testing:
        steps = ["ruff check", "ruff format --check", "mypy"]
        commands = [
            *map(str.split, steps),
            ["pytest", "-n=auto", "--maxprocesses=4", *arguments[1:]],
        ]
        return any(subprocess.call([python(), "-m", *words], cwd=ROOT) for words in commands)
    command = [python(), "-m", "loaderlab", *(arguments or ["start", str(ROOT / "my-course")])]
    if os.name == "posix":
        os.execv(command[0], command)
    return subprocess.call(command)


def set_up(testing: bool) -> None:
    """Install on first use, and again when the dependencies change or the folder is moved."""
    lists = b"".join((ROOT / name).read_bytes() for name in ("environment.yml", "pyproject.toml"))
    wanted = hashlib.sha256(lists + os.fsencode(ROOT)).hexdigest()
    present = INSTALLED.read_text().split() if INSTALLED.exists() else []
    if wanted not in present:
        print("Installing Loaderlab in .venv/. This takes a few minutes.", file=sys.stderr)
        if present or not python():
            shutil.rmtree(VENV, ignore_errors=True)
            make_environment()
        else:  # The user's own environment, or an installation that was interrupted.
            install(python(), "-m", "pip", "install", "-e", ".")
        INSTALLED.write_text(wanted)
    if testing and present != [wanted, "dev"]:
        install(python(), "-m", "pip", "install", "--quiet", "-e", ".[dev]")
        INSTALLED.write_text(f"{wanted} dev")


def make_environment() -> None:
    conda = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if conda:
        install(conda, "env", "create", "--yes", "--prefix", str(VENV), "--file", "environment.yml")
        return
    if sys.version_info < OLDEST_PYTHON:
        stop("Loaderlab needs Python 3.11 or later, or else micromamba, mamba or conda")
    install(getattr(sys, "_base_executable", sys.executable), "-m", "venv", str(VENV))
    install(python(), "-m", "pip", "install", "-e", ".")


def python() -> str:
    places = (VENV / name for name in ("bin/python", "python.exe", "Scripts/python.exe"))
    return next((str(place) for place in places if place.exists()), "")


def install(*command: str) -> None:
    # To stderr, so that `run.py grade --json` prints nothing but its list.
    if subprocess.call(command, cwd=ROOT, stdout=sys.stderr):
        stop("the installation failed, as shown above. Mend that, then run this again")


def stop(reason: str) -> None:
    print(f"run.py: {reason}.", file=sys.stderr)
    sys.exit(2)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

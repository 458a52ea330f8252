"""One assignment of an nbgrader course folder: its settings, and where its files are."""

import fnmatch
import glob
import os
import re
import sys
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from dataclasses import dataclass, fields
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from jupyter_core.paths import jupyter_config_path
from traitlets.config import Config, PyFileConfigLoader

from loaderlab.errors import UsageError
from loaderlab.running.job import Limits
from loaderlab.running.runner import regular_files

CONFIG = "nbgrader_config.py"
LITTER = (
    "__MACOSX",
    ".ipynb_checkpoints",
    "__pycache__",
    ".DS_Store",
    "Thumbs.db",
    "desktop.ini",
    "._*",
    ".git",
)


def is_litter(name: str, more: tuple[str, ...] = ()) -> bool:
    return any(map(_any_of(LITTER + more).match, name.split("/")))


@cache
def _any_of(patterns: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(map(fnmatch.translate, patterns)))


def load_config(root: Path) -> Config:
    """Jupyter's nbgrader_config.py files, then the course's own, as nbgrader reads them there."""
    if not root.is_dir():
        raise UsageError(f"There is no folder {root}. Give the course's folder with --course.")
    config = Config({"CourseDirectory": {"root": str(root)}})
    sys.path.append(str(root))  # A course's plugins lie beside its config.
    with chdir(root):
        for folder in [*map(Path, reversed(jupyter_config_path())), root]:
            if (folder / CONFIG).is_file():
                try:
                    config.merge(PyFileConfigLoader(CONFIG, str(folder)).load_config())
                except Exception as error:
                    raise UsageError(f"Mend {folder / CONFIG}, which raised {error!r}.") from error
        config.CourseDirectory.root = os.path.abspath(config.CourseDirectory.root)
    return config


@dataclass
class Assignment:
    name: str
    config: Config

    @classmethod
    def open(cls, name: str, root: Path) -> "Assignment":
        return cls(Path(name).name, load_config(root.resolve()))

    @cached_property
    def directory(self) -> Any:
        # nbgrader takes a second to import, which `grade` spends after it has started the runner.
        from nbgrader.coursedir import CourseDirectory

        return CourseDirectory(config=self.config)

    def insist_on_a_source(self) -> None:
        if not self.sources:
            found = sorted(path.name for path in self.source.parent.glob("*/"))
            advice = f"Choose from {', '.join(found)}." if found else "Is --course right?"
            raise UsageError(f"There is no notebook in {self.source}. {advice}")

    def _folder(self, step: str, student: str = ".") -> Path:
        return Path(self.directory.format_path(step, student, self.name))

    @property
    def root(self) -> Path:
        return Path(self.directory.root)

    @property
    def source(self) -> Path:
        return self._folder(self.directory.source_directory)

    @property
    def release(self) -> Path:
        return self._folder(self.directory.release_directory)

    def submitted(self, student: str) -> Path:
        return self._folder(self.directory.submitted_directory, student)

    def autograded(self, student: str) -> Path:
        return self._folder(self.directory.autograded_directory, student)

    def feedback(self, student: str) -> Path:
        return self._folder(self.directory.feedback_directory, student)

    @property
    def state(self) -> Path:
        """Where Loaderlab keeps what nbgrader has no place for."""
        return self.root / ".loaderlab" / self.name

    @cached_property
    def sources(self) -> list[Path]:
        notebooks = self.source.glob("*.ipynb")
        return sorted(path for path in notebooks if not self._ignores(path.name))

    @cached_property
    def support_files(self) -> dict[str, Path]:
        """The instructor's other files. Unlike a student's, these may be links."""
        walk = os.walk(self.source, followlinks=True)
        paths = (Path(parent, name) for parent, _, names in walk for name in names)
        named = {path.relative_to(self.source).as_posix(): path for path in sorted(paths)}
        return {
            name: path
            for name, path in named.items()
            if path.suffix != ".ipynb" and path.is_file() and not self._ignores(name)
        }

    @property
    def students_may_replace(self) -> list[str]:
        return list(self.config.Autograde.get("exclude_overwriting", {}).get(self.name, []))

    def handed_in(self, student: str) -> dict[str, Path]:
        files = regular_files(self.submitted(student))
        return {name: path for name, path in files.items() if not self._ignores(name)}

    def submitters(self) -> list[str]:
        before, after = str(self.submitted("\0")).split("\0")
        student_in = re.compile(f"{re.escape(before)}(.+){re.escape(after)}")
        folders = filter(os.path.isdir, glob.glob(f"{glob.escape(before)}*{glob.escape(after)}"))
        students = (match[1] for folder in folders if (match := student_in.fullmatch(folder)))
        return sorted(student for student in students if not is_litter(student))

    def excludes(self, student: str) -> bool:
        return student in self.directory.student_id_exclude.split(",")

    def limits(self, timeout: float | None = None) -> Limits:
        """The defaults, then nbgrader's cell timeout, then `c.Loaderlab`, then --timeout."""
        settings = {}
        for section in ("NotebookClient", "ExecutePreprocessor", "Execute"):
            if "timeout" in self.config[section]:
                settings["cell_seconds"] = self.config[section].timeout
        settings |= {key: value for key, value in self.config.Loaderlab.items() if key != "sandbox"}
        settings |= {"cell_seconds": timeout} if timeout else {}
        if settings.get("cell_seconds", 1) in (None, 0, -1):
            settings["cell_seconds"] = Limits.submission_seconds  # nbgrader's "no timeout".
        known = {field.name: field.type for field in fields(Limits)}
        for key, value in settings.items():
            if key not in known or not isinstance(value, int | float) or value <= 0:
                raise UsageError(
                    f"Mend c.Loaderlab.{key} in {CONFIG}. Each of {', '.join(known)} takes a "
                    "number above 0."
                )
            settings[key] = int(value) if known[key] is int else value
        longest = max(Limits.submission_seconds, 3 * settings.get("cell_seconds", 0))
        settings.setdefault("submission_seconds", longest)
        return Limits(**settings)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Hold the course, which has one gradebook. The system lets go if this process dies."""
        self.state.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.state.parent / "lock", timeout=0)
        try:
            lock.acquire()
        except Timeout:
            raise UsageError(
                "Another grader is at work on this course. Wait for it to finish, then run this "
                "again."
            ) from None
        try:
            yield
        finally:
            lock.release()

    def _ignores(self, name: str) -> bool:
        return is_litter(name, tuple(self.directory.ignore))

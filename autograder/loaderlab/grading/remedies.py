"""When the reference fails for want of something, the line of nbgrader_config.py that gives it."""

import os
import re
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

from loaderlab.course.assignment import Assignment
from loaderlab.course.settings import CONFIG, read_list
from loaderlab.grading.attempts import Attempt
from loaderlab.grading.sandbox import secret_in
from loaderlab.notebook.rebuilt import RebuiltCell
from loaderlab.notebook.syntax import words_in
from loaderlab.running import causes as lacks
from loaderlab.running.job import CRASHED, TIMED_OUT, Access
from loaderlab.running.launch import python_path
from loaderlab.running.readable import readable

MOST_SUGGESTED = 3
# Libraries look for these, and do well without them.
_ROUTINE_VARIABLE = re.compile(
    r"XDG_.*|LC_.*|LANG.*|TERM.*|COLUMNS|LINES|SHELL|(LOG|USER)NAME|T[E]?MP|.*COLOR.*|.*_proxy|"
    r"DISPLAY|PWD|PYTHON.*|.*_CA_BUNDLE|SSL_.*|CONDA.*|VIRTUAL_ENV|CI",
    re.IGNORECASE,
)
_ROUTINE_PATH = re.compile(r"/(proc|sys|dev|etc|run|usr)/|.*/(matplotlib|fontconfig|__pycache__)\b")
_QUOTED = re.compile(r"""['"]([^'"\n]{2,400})['"]""")
_ADVICE = {
    lacks.NO_PACKAGE: "Install that package where the notebook runs, or put the file in source/.",
    lacks.NO_FILE: "Put that file beside the notebook in source/.",
    lacks.FULL_DISK: "Make room on the disk.",
    lacks.OLD_LANDLOCK: "That is this system's limit: Linux before 5.19 refuses a confined run "
    "any move between folders. Use shutil.move, or a newer Linux.",
    lacks.NO_NETWORK: "A submission has no network. Download the data once, and name its folder "
    f"in {CONFIG}, as in: c.Loaderlab.readable = ['data']",
    lacks.NO_DEVICE: f"If this computer has a GPU, add this to {CONFIG}: c.Loaderlab.gpu = True",
    lacks.REFUSED: "A confined run may write only in its own folder and in tempfile.gettempdir().",
}


def remedy(assignment: Assignment, access: Access, attempt: Attempt, cell: RebuiltCell) -> str:
    """What to do, or "" where the notebook itself seems to be at fault."""
    failed = attempt.executions[cell]
    if failed.status == TIMED_OUT:
        seconds = 4 * assignment.limits.cell_seconds
        return f"If it needs longer, add this to {CONFIG}: c.Loaderlab.cell_seconds = {seconds:g}"
    if failed.status == CRASHED:
        return "If it passes a limit, raise that limit, as in: c.Loaderlab.memory_bytes = 8 * 2**30"
    cells = list(attempt.executions)
    ran = {c: attempt.executions[c] for c in cells[: cells.index(cell) + 1]}
    causes = "\n".join(text for e in ran.values() for text in (e.causes, *e.stepped_over.values()))
    code = "\n".join(cell.code for cell in ran)
    wanted = [name for execution in ran.values() for name in execution.wanted]
    if access.confined and (settings := _settings(assignment, access, causes, code, wanted)):
        return settings
    return _ADVICE.get(lacks.surroundings_in(causes), "")


def _settings(
    assignment: Assignment, access: Access, causes: str, code: str, wanted: list[str]
) -> str:
    asked = [name[1:] for name in wanted if name.startswith("$")]
    words = words_in(f"{code} {causes}")
    variables = [
        name
        for name in dict.fromkeys([*asked, *re.findall(r"\$\{?(\w+)", code)])
        if name in os.environ and (name in words or not _ROUTINE_VARIABLE.fullmatch(name))
    ]
    paths = [name for name in wanted if not name.startswith("$")]
    paths += _QUOTED.findall(f"{causes}\n{code}") + re.findall(
        r"(?<=\s)[~./][\w./-]*/[\w./-]+", code
    )
    paths += [os.environ[name] for name in variables]
    for module in re.findall(r"No module named '(\w+)", causes):
        if any(any(folder.glob(f"{module}*")) for folder in python_path(dict(os.environ))):
            variables.append("PYTHONPATH")
        elif (spec := find_spec(module)) and spec.origin:
            paths.append(spec.origin)
    folders = _refused(assignment, access, paths)[:MOST_SUGGESTED]
    variables = [name for name in variables if name not in access.environment][-MOST_SUGGESTED:]
    needs = {"environment": variables, "readable": folders}
    lines = [
        f"c.Loaderlab.{key} = {read_list(assignment.config, key) + more!r}"
        for key, more in needs.items()
        if more
    ]
    if not lines:
        return ""
    return (
        f"It looks for {', '.join(variables + folders)}, which a submission doesn't get. To allow "
        f"that, add this to {CONFIG}: {'; '.join(lines)}"
    )


def _refused(assignment: Assignment, access: Access, names: Iterable[str]) -> list[str]:
    """The folders that hold these paths, where they exist for the grader and not for a run."""
    allowed = [*readable(), *access.readable]
    found: dict[Path, None] = {}
    for name in names:
        path = Path(os.path.normpath(assignment.autograded("any") / os.path.expanduser(name)))
        exists = os.path.exists(path) and not _ROUTINE_PATH.match(str(path))
        if exists and not any(map(path.is_relative_to, allowed)):
            choices = [path] if path.is_dir() else [path.parent, path]
            safe = [p for p in choices if p not in (Path.home(), Path("/tmp"))]
            found |= dict.fromkeys([p for p in safe if not secret_in(assignment, p)][:1])
    # On the way to a file, a library may only have looked at the folders above it.
    innermost = [path for path in found if not any(path in other.parents for other in found)]
    return [_as_written(assignment, path) for path in innermost]


def _as_written(assignment: Assignment, path: Path) -> str:
    if path.is_relative_to(assignment.root):
        return path.relative_to(assignment.root).as_posix()
    home = Path.home()
    return f"~/{path.relative_to(home).as_posix()}" if path.is_relative_to(home) else str(path)

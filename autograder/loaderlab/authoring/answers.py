"""The listed answers in solutions/answers/: other right ones, and wrong ones by name.

An exercise's file has shared imports first. Each answer then starts with a line
`# %% right: its style` or `# %% wrong: its-mistake`, and may end that line with `(a note)`.
"""

import linecache
import re
from contextlib import redirect_stdout
from dataclasses import dataclass
from io import StringIO
from typing import Any

from loaderlab.checking.verdict import Verdict
from loaderlab.paths import SOLUTIONS

_HEADING = re.compile(r"^# %% (right|wrong): (.+)\n", re.MULTILINE)


@dataclass(frozen=True)
class Answer:
    """`source` can stand in the answer cell as it is. `mistake` is None for a right answer."""

    label: str
    mistake: str | None
    source: str


def listed_answers(exercise_id: str) -> list[Answer]:
    path = SOLUTIONS / "answers" / f"{exercise_id}.py"
    if not path.exists():
        return []
    shared, *parts = _HEADING.split(path.read_text(encoding="utf-8"))
    return [
        Answer(label, label.split()[0] if kind == "wrong" else None, (shared + code).strip())
        for kind, label, code in zip(parts[::3], parts[1::3], parts[2::3])
    ]


def judge_source(source: str, test: str) -> Verdict:
    """The verdict that a test cell, `check("id", name)`, gives an answer cell's source."""
    from loaderlab.exercises import find

    filename = "<answer>"
    linecache.cache[filename] = (len(source), None, source.splitlines(True), filename)
    verdicts: list[Verdict] = []
    namespace: dict[str, Any] = {
        "__name__": "__main__",
        "check": lambda exercise_id, answer: verdicts.append(find(exercise_id).judge(answer)),
    }
    with redirect_stdout(StringIO()):
        exec(compile(source, filename, "exec"), namespace)
    exec(test, namespace)
    return verdicts[0]

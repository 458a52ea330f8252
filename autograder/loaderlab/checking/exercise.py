"""An exercise: its checks, its hints, and running the checks on an answer."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from loaderlab.checking.explain import Endless, KnownError, explain, is_stub, learners_line
from loaderlab.checking.isolation import isolated, silenced
from loaderlab.checking.verdict import Mistake, Verdict

Check = Callable[[Any], str | None]

REGISTERED: dict[str, "Exercise"] = {}
PRINTED_LINES = 8


@dataclass
class Exercise:
    """Making one registers it, so that `check(id, answer)` and `hint(id)` find it.

    `section` is the lesson heading that teaches it. `errors` explains exceptions that its answers
    often raise. Unless `starts_workers` is set, every DataLoader loads in this process.
    """

    id: str
    chapter: str
    section: str
    hints: Sequence[str]
    errors: Sequence[KnownError] = ()
    starts_workers: bool = False
    checks: list[Check] = field(default_factory=list, init=False)

    def __post_init__(self) -> None:
        REGISTERED[self.id] = self

    def check(self, function: Check) -> Check:
        """Add a check. Its docstring is the title that the learner sees.

        It takes the answer, and raises Mistake to fail. A string that it returns is a remark.
        """
        self.checks.append(function)
        return function

    def judge(self, answer: Any) -> Verdict:
        """Run every check on the answer, and explain the first failure."""
        passed: list[Check] = []
        remarks: list[str] = []
        failures: list[Verdict] = []
        for function in self.checks:
            with silenced() as printed:
                try:
                    with isolated(workers=self.starts_workers):
                        remark = function(_callable(answer))
                except (Exception, SystemExit, Endless) as error:
                    failures.append(self._failure(error, printed.getvalue()))
                    if isinstance(error, Endless):
                        break
                else:
                    passed.append(function)
                    remarks += [remark] if remark else []
        results = tuple((_title(function), function in passed) for function in self.checks)
        if failures:
            return replace(failures[0], results=results)
        return Verdict(self.id, results, message="\n".join(dict.fromkeys(remarks)))

    def _failure(self, error: BaseException, printed: str) -> Verdict:
        if is_stub(error):
            message = "Replace each `raise NotImplementedError()` with your code, run that cell, "
            return Verdict(self.id, (), attempted=False, message=message + "then this one again.")
        mistake = error if isinstance(error, Mistake) else explain(error, self.errors)
        return Verdict(
            self.id,
            (),
            message=str(mistake),
            mistake=mistake.name,
            section=mistake.section or self.section,
            line=learners_line(error),
            comparison=mistake.comparison,
            printed="\n".join(line[:200] for line in printed.splitlines()[:PRINTED_LINES]),
        )


def _title(function: Check) -> str:
    return (inspect.getdoc(function) or function.__name__.replace("_", " ")).splitlines()[0]


def _callable(answer: Any) -> Any:
    if not callable(answer):
        raise Mistake(
            "not-callable",
            f"`check` was given a `{type(answer).__name__}`. Give it your function or class "
            "itself, with no brackets after the name, and it will make the calls. Has another "
            "cell used that name for something else?",
        )
    return answer

"""An exercise: its checks, its hints, and running the checks on an answer."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from traceback import format_exception_only
from typing import Any

from loaderlab.checking.catalogue import entries
from loaderlab.checking.explain import explain, learners_line, original
from loaderlab.checking.known_errors import KnownError
from loaderlab.checking.outcome import Check, Outcome, run_check
from loaderlab.checking.slips import find_slip, find_small_change, is_untouched, remarks, signs_in
from loaderlab.checking.slips.retrial import Retrial
from loaderlab.checking.slips.source import Source
from loaderlab.checking.verdict import Mistake, Verdict

REGISTERED: dict[str, "Exercise"] = {}
PRINTED_LINES = 8
START_HERE = (
    "Replace each `raise NotImplementedError()` with your code. Run that cell, and then run this "
    "one again."
)


class Case:
    """A row of `Exercise.cases` that has keyword arguments. Any other row can be a tuple."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        self.arguments, self.options = arguments, options


@dataclass
class Exercise:
    """Making one registers it, so that `check(id, answer)` and `hint(id)` find it.

    `section` is the lesson heading that teaches it. `errors` explains exceptions that its answers
    often raise. Unless `starts_workers` is set, every DataLoader loads in this process.
    """

    id: str
    chapter: str = ""  # One of the course's own gets it from its package.
    section: str = ""
    hints: Sequence[str] = ()
    errors: Sequence[KnownError] = ()
    starts_workers: bool = False
    checks: list[Check] = field(default_factory=list, init=False)
    _authors_files: set[str] = field(default_factory=set, init=False, repr=False)

    def __post_init__(self) -> None:
        REGISTERED[self.id] = self

    def check(self, function: Check) -> Check:
        """Add a check. Its docstring is the title that the learner sees.

        It takes the answer, and raises Mistake to fail. A string that it returns is a remark.
        """
        self.checks.append(function)
        self._note_file_of(function)
        return function

    def cases(self, title: str, expect: Callable[..., object], *rows: tuple | Case) -> None:
        """Add a check that calls `expect(answer, *row)` for each row of a table.

        The rows serve every answer, so `expect` must hand out copies of what can be changed.
        """
        table = [row if isinstance(row, Case) else Case(*row) for row in rows]
        if not table:
            raise ValueError(f'The check "{title}" has no cases, so it could never fail.')

        def check_each(answer: Any) -> None:
            for case in table:
                expect(answer, *case.arguments, **case.options)

        check_each.__doc__ = title
        self.check(check_each)
        self._note_file_of(expect)

    def judge(self, answer: Any) -> Verdict:
        """Run every check on the answer, and explain the first failure."""
        outcomes: list[Outcome] = []
        for function in self.checks:
            outcomes.append(run_check(function, answer, workers=self.starts_workers))
            if outcomes[-1].was_stopped:
                break
        passed = [outcome.check for outcome in outcomes if outcome.error is None]
        results = tuple((_title(function), function in passed) for function in self.checks)
        for outcome in outcomes:
            if outcome.error is not None:
                retrial = Retrial(
                    self.checks, passed, outcome.check, outcome.error, self.starts_workers
                )
                verdict = self._explained(Source(answer), retrial, outcome)
                return replace(verdict, results=results, raised=_raised(outcome.error))
        said = dict.fromkeys(outcome.remark for outcome in outcomes if outcome.remark)
        return Verdict(self.id, results, message="\n".join(said))

    def _explained(self, source: Source, retrial: Retrial, outcome: Outcome) -> Verdict:
        if is_untouched(source, retrial.error, self._authors_files):
            return Verdict(self.id, (), attempted=False, message=START_HERE)
        mistake = explain(retrial.error, self.errors)
        authors_files = self._authors_files - {source.filename}
        if slip := find_slip(source, retrial, authors_files):
            name, line, section = slip.name, slip.line, self.section
            message = f"{mistake.seen}\n{slip.advice}" if slip.needs_symptom else slip.advice
        else:
            name, line = mistake.name, learners_line(retrial.error, authors_files)
            message = "\n".join([str(mistake), *remarks(source, retrial.error, authors_files)])
            section = mistake.section or self._section_for(name)
            sign = signs_in(source, self.id, name, original(retrial.error))
            if slip := sign or find_small_change(source, retrial, name, line):
                name, line = name or slip.name, slip.line
                message = f"{mistake if slip.is_guess else mistake.seen}\n{slip.advice}"
        return Verdict(
            self.id,
            (),
            message=f"{outcome.call()}\n{message}".lstrip(),
            mistake=name,
            section=section,
            line=line,
            comparison=mistake.comparison,
            printed="\n".join(line[:200] for line in outcome.printed.splitlines()[:PRINTED_LINES]),
        )

    def _section_for(self, name: str | None) -> str:
        """The catalogue's section if it is in the notebook that the learner has open."""
        entry = entries().get(name or "")
        return entry.section if entry and entry.chapter == self.chapter else self.section

    def _note_file_of(self, function: Callable[..., object]) -> None:
        if code := getattr(inspect.unwrap(function), "__code__", None):
            self._authors_files.add(code.co_filename)


def _raised(error: BaseException | None) -> str:
    error = error.__cause__ or error.__context__ if isinstance(error, Mistake) else error
    return "".join(format_exception_only(error)) if error else ""


def _title(function: Check) -> str:
    return (inspect.getdoc(function) or function.__name__.replace("_", " ")).splitlines()[0]

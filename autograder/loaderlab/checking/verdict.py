"""What a check finds, and how it reads as plain text."""

from dataclasses import dataclass
from itertools import zip_longest
from textwrap import indent


@dataclass(frozen=True)
class Grid:
    """A tensor as rows of text, with the positions that differ from its counterpart."""

    caption: str
    rows: list[list[str]]
    marked: frozenset[tuple[int, int]] = frozenset()

    def lines(self) -> list[str]:
        width = max((len(cell) for row in self.rows for cell in row), default=0)
        return [self.caption] + [
            " ".join(
                cell.rjust(width) + ("*" if (r, c) in self.marked else " ")
                for c, cell in enumerate(row)
            )
            for r, row in enumerate(self.rows)
        ]


@dataclass(frozen=True)
class Comparison:
    """The learner's tensor beside the expected one."""

    yours: Grid
    expected: Grid

    def __str__(self) -> str:
        left, right = self.yours.lines(), self.expected.lines()
        width = max(map(len, left)) + 4
        lines = [(a.ljust(width) + b).rstrip() for a, b in zip_longest(left, right, fillvalue="")]
        return "\n".join([*lines, "(* differs)"] if self.yours.marked else lines)


class Mistake(Exception):
    """Raised by a check: what was seen, what was expected, and the likely cause.

    `name` is the mistake's short name, or None where the cause wasn't recognised. `section` is the
    lesson heading that teaches the point, where that isn't the exercise's own.
    """

    def __init__(
        self,
        name: str | None,
        message: str,
        *,
        comparison: Comparison | None = None,
        section: str | None = None,
    ) -> None:
        super().__init__(message)
        self.name = name
        self.comparison = comparison
        self.section = section


@dataclass(frozen=True)
class Verdict:
    """The result of all of one exercise's checks. It explains the first that failed."""

    exercise: str
    results: tuple[tuple[str, bool], ...]
    attempted: bool = True
    message: str = ""
    mistake: str | None = None
    section: str = ""
    line: str = ""
    comparison: Comparison | None = None
    printed: str = ""

    @property
    def passed(self) -> bool:
        return all(passed for _, passed in self.results)

    @property
    def state(self) -> str:
        return "passed" if self.passed else "not yet" if self.attempted else "not attempted"

    @property
    def headline(self) -> str:
        count = sum(passed for _, passed in self.results)
        tally = f" ({count} of {len(self.results)} checks pass)" if self.attempted else ""
        return f"{self.exercise}: {self.state}{tally}"

    @property
    def next_step(self) -> str:
        if self.passed:
            return ""
        reread = f'The section "{self.section}" covers this. ' if self.section else ""
        return f'{reread}For a nudge, run `hint("{self.exercise}")`.'

    def __str__(self) -> str:
        parts = [
            self.headline,
            self.message,
            self.line and f"Your line:\n    {self.line}",
            self.comparison and indent(str(self.comparison), "    "),
            self.printed and f"Your code printed:\n{indent(self.printed, '    ')}",
            self.next_step,
        ]
        return "\n".join(part for part in parts if part)


class CheckFailed(AssertionError):
    """An answer didn't pass. `str()` of it is the diagnosis."""

    def __init__(self, verdict: Verdict) -> None:
        super().__init__(verdict)
        self.verdict = verdict
        self.mistake = verdict.mistake
        self.section = verdict.section
        self._shown = False

    def _render_traceback_(self) -> list[str]:
        # IPython calls this when the failure reaches the top of a cell, so a caught one is silent.
        from loaderlab.checking.display import show_failure

        if not self._shown:  # It asks twice.
            self._shown = True
            show_failure(self.verdict)
        return str(self).splitlines()


class NotAttempted(CheckFailed):
    """The answer is still the stub."""

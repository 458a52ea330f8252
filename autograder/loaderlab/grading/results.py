"""What is known of a graded submission, as plain data."""

from dataclasses import dataclass, field
from typing import Any

GRADED, REVIEW, UNREADABLE, MISSING = "graded", "review", "unreadable", "missing"
# Only an export meets this: handed in, and `grade` hasn't run since.
UNGRADED = "ungraded"


@dataclass
class Part:
    """An answer, a test, a task, or a cell that the learner added.

    The student sees `source` and `error`, which no hidden test has touched. `outcome`,
    `mistake` and `teaches` (the mistake's section) may come from one, and are the instructor's.
    """

    id: str
    kind: str
    source: str = ""
    is_code: bool = True
    answered: bool = False
    max_score: float | None = None
    auto_score: float | None = None
    outcome: str = "manual"
    mistake: str | None = None
    teaches: str = ""
    error: str = ""
    # From the gradebook, each time that it is read.
    manual_score: float | None = None
    extra_credit: float = 0.0
    comment: str = ""

    @property
    def score(self) -> float:
        earned = self.auto_score if self.manual_score is None else self.manual_score
        return (earned or 0.0) + self.extra_credit

    @property
    def awaits_marking(self) -> bool:
        return bool(self.max_score) and self.auto_score is None and self.manual_score is None


@dataclass
class Marked:
    """One notebook of a submission."""

    name: str
    parts: list[Part] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    penalty: float = 0.0
    found: bool = True

    @property
    def graded_parts(self) -> list[Part]:
        return [part for part in self.parts if part.max_score is not None]

    @property
    def score(self) -> float:
        return sum(part.score for part in self.graded_parts) - self.penalty

    @property
    def max_score(self) -> float:
        return sum(part.max_score or 0.0 for part in self.graded_parts)


@dataclass
class Report:
    """One student's standing in an assignment. Without `notebooks`, `unscored` is the status."""

    student: str
    max_score: float
    notebooks: list[Marked] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    unscored: str = UNREADABLE
    name: str = ""
    late: bool = False

    @property
    def tests(self) -> list[Part]:
        return [part for notebook in self.notebooks for part in notebook.graded_parts]

    @property
    def score(self) -> float | None:
        return round(sum(nb.score for nb in self.notebooks), 10) if self.notebooks else None

    @property
    def reason(self) -> str:
        remarks = [*self.remarks, *(remark for nb in self.notebooks for remark in nb.remarks)]
        if waiting := [part.id for part in self.tests if part.awaits_marking]:
            remarks.append(f"needs a manual grade: {', '.join(waiting)}")
        return "; ".join(dict.fromkeys(remarks))

    @property
    def status(self) -> str:
        return self.unscored if not self.notebooks else REVIEW if self.reason else GRADED

    def titled_tests(self) -> dict[str, Part]:
        """The tests by id, after the notebook's name where there are several."""
        several = len(self.notebooks) > 1
        return {
            f"{notebook.name}/{part.id}" if several else part.id: part
            for notebook in self.notebooks
            for part in notebook.graded_parts
        }

    def as_json(self) -> dict[str, Any]:
        keys = ("id", "score", "max_score", "outcome", "mistake")
        tests = [{key: getattr(part, key) for key in keys} for part in self.tests]
        fields = ("student", "status", "reason", "score", "max_score")
        return {key: getattr(self, key) for key in fields} | {"tests": tests}

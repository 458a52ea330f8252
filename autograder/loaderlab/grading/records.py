"""What Loaderlab keeps beside the gradebook, in the course's .loaderlab folder (format 1).

A record is written last, so a submission that has one is whole. It can always be made again.
"""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from loaderlab.grading.course import Assignment
from loaderlab.grading.files import write_whole
from loaderlab.grading.results import Marked, Part, Report

FORMAT = 1


@dataclass
class Entry:
    """What an LMS download said of a student. `prefix` starts the name of their feedback file.

    A later attempt has a greater `order`. `refused` has a line for each file that was left out.
    """

    lms: str
    prefix: str
    name: str = ""
    order: int = 0
    late: bool = False
    only_this_assignment: bool = False
    refused: list[str] = field(default_factory=list)


def save_record(assignment: Assignment, report: Report, fingerprint: str) -> None:
    record = {"format": FORMAT, "fingerprint": fingerprint, "report": asdict(report)}
    write_whole(_record_path(assignment, report.student), json.dumps(record))


def load_record(assignment: Assignment, student: str, fingerprint: str) -> Report | None:
    """The report that was saved under a fingerprint which starts with this one, if any."""
    try:
        record = json.loads(_record_path(assignment, student).read_bytes())
    except (FileNotFoundError, ValueError):
        return None
    if record["format"] != FORMAT or not record["fingerprint"].startswith(fingerprint):
        return None
    notebooks = [
        Marked(**notebook | {"parts": [Part(**part) for part in notebook["parts"]]})
        for notebook in record["report"]["notebooks"]
    ]
    return Report(**record["report"] | {"notebooks": notebooks})


def drop_record(assignment: Assignment, student: str) -> None:
    _record_path(assignment, student).unlink(missing_ok=True)


def load_roster(state: Path) -> dict[str, Entry]:
    path = state / "roster.json"
    students = json.loads(path.read_bytes())["students"] if path.exists() else {}
    return {student: Entry(**entry) for student, entry in students.items()}


def save_roster(state: Path, roster: dict[str, Entry]) -> None:
    students = {student: asdict(entry) for student, entry in sorted(roster.items())}
    write_whole(state / "roster.json", json.dumps({"format": FORMAT, "students": students}))


def ids_of_other_assignments(assignment: Assignment) -> set[str]:
    """Ids that an LMS gave out for one assignment only, and so are never missing from another."""
    return {
        student
        for state in assignment.state.parent.glob("*/")
        if state != assignment.state
        for student, entry in load_roster(state).items()
        if entry.only_this_assignment
    }


def _record_path(assignment: Assignment, student: str) -> Path:
    return assignment.state / "records" / f"{student}.json"

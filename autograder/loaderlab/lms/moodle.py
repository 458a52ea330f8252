"""Moodle: `{Full Name}_{participant_id}_assignsubmission_file/{file}`, and a grading worksheet."""

import re
from collections.abc import Iterator, Sequence

from loaderlab.lms.archive import Member
from loaderlab.lms.claim import Claim
from loaderlab.lms.sheet import Layout, Sheet, number_in

_NAME = re.compile(
    r"(?P<prefix>(?P<name>[^/]*?)_(?P<id>\d+)_assignsubmission_[a-z]+(?:_?/|_))(?P<file>.+)"
)
# "Participant 12", in any language.
_IDENTIFIER = re.compile(r"\D+(\d+)\D*")


def claims(members: Sequence[Member], titles: Sequence[str]) -> Iterator[Claim]:
    for member in members:
        if match := _NAME.fullmatch(member.name):
            yield Claim(member, match["id"], match["file"], match["prefix"], name=match["name"])


def layout(sheet: Sheet, assignment: str, column: str | None) -> Layout:
    ids = sheet.column("Identifier") if sheet.has("Identifier") else 0
    students = [(found[1], row) for row in sheet.rows if (found := _IDENTIFIER.fullmatch(row[ids]))]
    if not students:
        raise sheet.error(
            'has no identifiers such as "Participant 1". Download the assignment\'s grading '
            "worksheet"
        )
    columns = [[row[index] for _, row in students] for index in range(len(sheet.titles) + 1)]
    named = column or ("Grade" if sheet.has("Grade") else None)
    grades = sheet.column(named) if named else _grades_by_shape(sheet, columns)
    maxima = columns[sheet.column("Maximum grade") if sheet.has("Maximum grade") else grades + 1]
    if not _is_one_number(maxima):
        raise sheet.error("gives no one maximum grade. Grade this assignment by points in Moodle")
    return Layout(grades, students, maxima[0])


def _grades_by_shape(sheet: Sheet, columns: list[list[str]]) -> int:
    """In any language, the grades are numbers or blank, and their one maximum stands next."""
    fitting = [
        index
        for index, (grades, maxima) in enumerate(zip(columns, columns[1:]))
        if _is_one_number(maxima) and all(number_in(cell) is not None for cell in grades if cell)
    ]
    if len(fitting) != 1:
        raise sheet.error("doesn't show which column holds the grades. Name it with --column")
    return fitting[0]


def _is_one_number(cells: list[str]) -> bool:
    numbers = set(map(number_in, cells))
    return len(numbers) == 1 and None not in numbers

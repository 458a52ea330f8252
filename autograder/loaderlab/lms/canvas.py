"""Canvas: `{name}_[LATE_]{user_id}_{attachment_id}_{file}`, and a gradebook of every assignment."""

import re
from collections.abc import Iterator, Sequence

from loaderlab.lms.archive import Member
from loaderlab.lms.claim import Claim
from loaderlab.lms.sheet import Layout, Sheet

# A text or link entry has no attachment id.
_REST = r"_(?:(?P<attachment>\d{1,30})_|(?=(?:text|link)\.html$)))(?P<file>[^/]+)"
_ANONYMOUS = re.compile(r"(?P<prefix>(?P<late>LATE_)?anon_(?P<id>[A-Za-z0-9]+)" + _REST)
_NAMED = re.compile(r"(?P<prefix>(?P<name>[^/]*?)_(?P<late>LATE_)?(?P<id>[1-9]\d*)" + _REST)
_SUFFIX = re.compile(r" *\(\d+\)$")


def claims(members: Sequence[Member], titles: Sequence[str]) -> Iterator[Claim]:
    for member in members:
        if match := _ANONYMOUS.fullmatch(member.name) or _NAMED.fullmatch(member.name):
            yield Claim(
                member,
                match["id"],
                # Canvas numbers a name that it has seen before, which would break an import.
                re.sub(r"-\d+(?=\.py$)", "", match["file"]),
                match["prefix"],
                name=match.groupdict().get("name", ""),
                order=int(match["attachment"] or 0),
                late=bool(match["late"]),
            )


def layout(sheet: Sheet, assignment: str, column: str | None) -> Layout:
    ids = sheet.column("ID")
    grades = sheet.column(column or assignment, less=_SUFFIX)
    points = (row for row in sheet.rows if "points possible" in map(str.casefold, row.cells))
    maximum = next((row[grades] for row in points), "")
    return Layout(grades, [(row[ids], row) for row in sheet.rows], maximum, excused="EX")

"""No LMS: a folder for each student, or a file for each that is named after them."""

import re
from collections.abc import Iterator, Sequence

from loaderlab.lms.archive import Member
from loaderlab.lms.claim import Claim

# A loose file of another kind, such as a README or a class list, is nobody's work.
_WORK = re.compile(r"(.*?)(\.ipynb.*|\.(?:zip|pdf|html|json|py))", re.IGNORECASE)


def claims(members: Sequence[Member], titles: Sequence[str]) -> Iterator[Claim]:
    for member in members:
        folder, _, file = member.name.partition("/")
        if file:
            yield Claim(member, folder, file.removeprefix(f"{titles[0]}/"))
        elif match := _WORK.fullmatch(member.name):
            yield Claim(member, student_in(match[1], titles), member.name)


def student_in(stem: str, titles: Sequence[str]) -> str:
    """A file's name, less the assignment's or a notebook's and what copying adds."""
    title = "|".join(map(re.escape, sorted(titles, key=len, reverse=True)))
    stem = re.sub(r"^Copy of | \(\d+\)$", "", stem)
    return re.sub(rf"(^|[-_ ]+)({title})$|^({title})[-_ ]+", "", stem)

"""No LMS: a folder for each student, or a file for each that is named after them."""

import re
from collections.abc import Iterator, Sequence

from loaderlab.lms.archive import Member
from loaderlab.lms.claim import Claim

# A loose file of another kind, such as a README or a class list, is nobody's work.
_WORK = re.compile(r"(.*?)(\.ipynb.*|\.(?:zip|pdf|html|json|py))", re.IGNORECASE)


def claims(members: Sequence[Member], assignment: str) -> Iterator[Claim]:
    title = re.compile(rf"^{re.escape(assignment)}[-_ ]+|[-_ ]+{re.escape(assignment)}$")
    for member in members:
        folder, _, file = member.name.partition("/")
        if file:
            yield Claim(member, folder, file.removeprefix(f"{assignment}/"))
        elif match := _WORK.fullmatch(member.name):
            yield Claim(member, title.sub("", match[1]), member.name)

"""Tell from its names alone which LMS a download is from, and whose each file is."""

import os
from dataclasses import replace

from loaderlab.lms import blackboard, canvas, moodle, plain
from loaderlab.lms.archive import Member, leaves_its_folder
from loaderlab.lms.claim import Claim

# The most telling names come first.
SYSTEMS = {"moodle": moodle, "blackboard": blackboard, "canvas": canvas}
LONGEST_ID = 200


def recognise(members: list[Member], assignment: str) -> tuple[str, list[Claim], list[str]]:
    """The LMS, the files that are someone's, and a line for each refused one that is nobody's."""
    escaping = [member for member in members if leaves_its_folder(member.name)]
    members = [member for member in members if not leaves_its_folder(member.name)]
    lms, claims, members = _claims(members, assignment)
    # An id becomes a folder's name, and the start of a few others. A hidden one isn't graded.
    named = (replace(claim, student=claim.student.strip(". ")) for claim in claims)
    claims = [claim for claim in named if 0 < len(os.fsencode(claim.student)) <= LONGEST_ID]
    claimed = {claim.member.name for claim in claims}
    return (
        lms,
        claims,
        [
            f"{member.name} was refused: {member.fault or 'its name is not that of a submission'}"
            for member in [*escaping, *members]
            if member.name not in claimed and (member.fault or ".ipynb" in member.name)
        ],
    )


def _claims(members: list[Member], assignment: str) -> tuple[str, list[Claim], list[Member]]:
    """Recognise the naming, inside any folders that wrap the whole download."""
    while True:
        for lms, system in SYSTEMS.items():
            claims = list(system.claims(members, assignment))
            if 2 * len(claims) >= len(members) > 0:
                return lms, claims, members
        parts = [member.name.partition("/") for member in members]
        wrapped = len({top for top, _, _ in parts}) == 1 and all(rest for _, _, rest in parts)
        # One student's own folder holds something that is named after the assignment.
        if not wrapped or any(rest.split("/")[0].split(".")[0] == assignment for *_, rest in parts):
            return "plain", list(plain.claims(members, assignment)), members
        members = [replace(member, name=rest) for member, (*_, rest) in zip(members, parts)]

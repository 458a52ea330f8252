"""Start from the instructor's notebook, and take only the learner's work from a submission."""

import builtins
from collections import defaultdict

from loaderlab.grading.matching import Matching
from loaderlab.grading.names import names_in
from loaderlab.grading.notebook import HandedCell
from loaderlab.grading.piece import Piece
from loaderlab.grading.skipping import choose_what_runs
from loaderlab.grading.template import ANSWER, TEST, Slot


def rebuild(matching: Matching) -> list[Piece]:
    work, before = _sorted_out(matching)
    pieces: list[Piece] = []
    for number, slot in enumerate(matching.template.slots):
        pieces += [Piece(None, cell) for cell in before[number]]
        cells = work[number]
        # Beside a real answer, one turned to markdown is a note. Alone, it was turned by accident.
        main = next((cell for cell in reversed(cells) if cell.is_code == slot.is_code), None)
        main = main or (cells[-1] if cells else None)
        pieces += [Piece(slot if cell is main else None, cell) for cell in cells] or [Piece(slot)]
    pieces += [Piece(None, cell) for cell in before[len(matching.template.slots)]]
    edited = matching.edited_tests()
    for piece in pieces:
        piece.edit_dropped = piece.slot is not None and piece.slot.grade_id in edited
    pieces = _with_helpers_first(pieces)
    choose_what_runs(pieces)
    return pieces


def _sorted_out(
    matching: Matching,
) -> tuple[dict[int, list[HandedCell]], dict[int, list[HandedCell]]]:
    """The learner's cells for each slot, and the added cells that go before each slot."""
    slots = matching.template.slots
    work: dict[int, list[HandedCell]] = defaultdict(list)
    before: dict[int, list[HandedCell]] = defaultdict(list)
    added: list[HandedCell] = []
    previous = -1
    for index, (cell, number) in enumerate(zip(matching.cells, matching.slots)):
        is_work = matching.is_work(index)
        if number is None:
            added += [cell] if is_work else []
            continue
        if slots[number].kind == TEST and not _in_its_place(number, previous, slots):
            continue
        if slots[number].kind == ANSWER and is_work:
            # What stands just above an answer goes with it, wherever the two were moved.
            (work if work[number] else before)[number] += added
        else:
            before[previous + 1] += added
        work[number] += [cell] if is_work else []
        added, previous = [], number
    before[previous + 1] += added
    return work, before


def _in_its_place(test: int, previous: int, slots: list[Slot]) -> bool:
    """A test that was moved says nothing about where the cells around it belong."""
    return previous < test and all(slot.kind != ANSWER for slot in slots[previous + 1 : test])


def _with_helpers_first(pieces: list[Piece]) -> list[Piece]:
    """Move an added cell above the test of an answer that reads what nothing else has bound."""
    ordered: dict[Piece, None] = {}
    bound = set(dir(builtins))
    helpers = {
        name: piece
        for piece in reversed(pieces)
        if piece.slot is None and piece.is_code
        for name in names_in(piece.source).binds
    }

    def place(piece: Piece) -> None:
        ordered[piece] = None
        bound.update(names_in(piece.source).binds if piece.is_code else ())

    position = {piece: number for number, piece in enumerate(pieces)}
    unchecked: list[Piece] = []
    for piece in pieces:
        if piece.is_test:
            late: set[Piece] = set()
            while unchecked:
                missing = names_in(unchecked.pop().source).reads - bound
                found = {helpers[name] for name in missing & helpers.keys()} - late
                late |= found
                unchecked += found
            for helper in sorted(late, key=position.__getitem__):
                place(helper)
        elif piece.work and piece.is_code and piece.slot and piece.slot.kind == ANSWER:
            unchecked.append(piece)
        place(piece)
    return list(ordered)

"""Run a rebuilt submission and score it. `grade`, `check` and `build --check` all score here."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from loaderlab.grading.names import names_in
from loaderlab.grading.piece import Piece
from loaderlab.grading.results import Marked, Part
from loaderlab.grading.template import ANSWER, GIVEN, Slot
from loaderlab.running.job import ERROR, OK, TIMED_OUT, Result
from loaderlab.running.runner import Files, Runner

NOT_RUN = Result(OK)


@dataclass
class Scored:
    """One notebook. `results[i]` is what came of `pieces[i]`, hidden tests and all."""

    pieces: list[Piece]
    results: list[Result]
    marked: Marked


def score(
    notebooks: Mapping[str, list[Piece]], files: Files, runner: Runner, *, uses_check: bool
) -> list[Scored]:
    def run(*, hidden_tests: bool) -> list[list[Result]]:
        cells = [
            [piece.to_run(hidden_tests=hidden_tests) for piece in pieces if piece.runs]
            for pieces in notebooks.values()
        ]
        ran = map(iter, runner.run(cells, files, uses_check=uses_check))
        return [
            [next(results) if piece.runs else NOT_RUN for piece in pieces]
            for pieces, results in zip(notebooks.values(), ran)
        ]

    # All that a student is told comes from a run that never held a hidden test.
    shown = run(hidden_tests=False)
    hides = any(p.slot and p.slot.hides_tests for pieces in notebooks.values() for p in pieces)
    counted = run(hidden_tests=True) if hides else shown
    return [
        Scored(pieces, results, _marked(name, pieces, results, public))
        for (name, pieces), results, public in zip(notebooks.items(), counted, shown)
    ]


def _marked(name: str, pieces: list[Piece], counted: list[Result], shown: list[Result]) -> Marked:
    marked = Marked(name)
    for piece, result, public in zip(pieces, counted, shown):
        slot = piece.slot
        if result.status == TIMED_OUT:
            marked.remarks.append(_timed_out(piece, result))
        if slot is None or slot.kind == GIVEN:
            if piece.work and piece.is_code:
                marked.parts.append(Part("", "added", piece.source, error=public.error))
            continue
        part = Part(slot.grade_id, slot.kind, max_score=slot.points, is_code=slot.is_code)
        if piece.is_test:
            _mark_test(part, slot, result, marked.remarks)
            part.error = public.error
            if public.error and piece.edit_dropped:
                part.error += (
                    "\nThe test ran as it was handed out, without your changes to its cell."
                )
        elif slot.kind == ANSWER:
            part.source, part.answered = piece.source if piece.work else "", bool(piece.work)
            part.error = public.error if piece.work else ""
            if slot.points is not None and not piece.work:
                part.auto_score, part.outcome = 0.0, "not_attempted"
        marked.parts.append(part)
    marked.remarks += _second_tries(pieces, counted)
    return marked


def _timed_out(piece: Piece, result: Result) -> str:
    if not result.loss:
        return "the submission as a whole timed out"
    start = piece.source.strip().split("\n")[0][:40]
    where = piece.slot and piece.slot.grade_id or f'the cell that starts "{start}"'
    return f"{where} timed out (it {result.loss})"


def _second_tries(pieces: list[Piece], results: list[Result]) -> Iterator[str]:
    """A failed answer that is defined again below its test may have been mended there."""
    answered: set[str] = set()
    failed: set[str] = set()
    for piece, result in zip(pieces, results):
        if piece.slot is None and piece.is_code:
            again = sorted(failed & names_in(piece.source).binds)
            yield from (f"{name} fails, but is defined again below its test" for name in again)
        elif piece.is_test and result.status == ERROR:
            failed |= answered & names_in(piece.source).reads
        elif piece.slot:
            answered |= piece.slot.names


def _mark_test(part: Part, slot: Slot, result: Result, remarks: list[str]) -> None:
    points = slot.points or 0.0
    part.auto_score, part.mistake, part.teaches = 0.0, result.mistake or None, result.section
    if result.status == ERROR:
        part.outcome = "not_attempted" if result.stub else "failed"
    elif result.status != OK:
        part.outcome = result.status
    else:
        try:
            part.auto_score = _partial_credit(result.value, points) if result.value else points
        except ValueError:
            remarks.append(
                f"{slot.grade_id} gave {result.value} of {points:g} points, and scored 0"
            )
        full = part.auto_score == points
        part.outcome = "passed" if full else "partial" if part.auto_score else "failed"


def _partial_credit(value: str, points: float) -> float:
    # Imported here, as `loaderlab check` otherwise needs none of nbgrader, which is slow to load.
    from nbgrader.utils import get_partial_grade

    return float(get_partial_grade({"data": {"text/plain": value}}, points))

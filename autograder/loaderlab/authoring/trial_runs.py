"""Run a chapter through the grader's own code, in each way that its score has to hold."""

from collections.abc import Iterator

from nbformat import NotebookNode

from loaderlab.authoring.chapters import for_learners, read_solution
from loaderlab.exercises import find, ids_in
from loaderlab.grading.matching import Matching
from loaderlab.grading.notebook import HandedCell, handed_cell
from loaderlab.grading.piece import Piece
from loaderlab.grading.rebuild import rebuild
from loaderlab.grading.scoring import Scored, score
from loaderlab.grading.template import Template
from loaderlab.running.job import OK, Limits
from loaderlab.running.runner import Runner

LIMITS = Limits(cell_seconds=120, submission_seconds=600)
SPAWN = 'import multiprocessing; multiprocessing.set_start_method("spawn", force=True)'


def starts_workers(chapter: str) -> bool:
    code = "\n".join(c.source for c in read_solution(chapter).cells if c.cell_type == "code")
    in_checks = any(find(exercise_id).starts_workers for exercise_id in ids_in(chapter))
    return in_checks or "num_workers" in code


def run_problems(chapter: str) -> Iterator[str]:
    released, solution = for_learners(chapter), read_solution(chapter)
    template = Template(chapter, released, released)

    def pieces(notebook: NotebookNode) -> list[Piece]:
        return rebuild(Matching(template, [handed_cell(cell) for cell in notebook.cells]))

    whole = [Piece(piece.slot, piece.work, runs=piece.is_code) for piece in pieces(solution)]
    ways = {"as graded": pieces(solution), "with every cell": whole}
    if starts_workers(chapter):
        ways["under spawn"] = [Piece(None, HandedCell(SPAWN, is_code=True)), *whole]
    with Runner(template.code, LIMITS, confined=False) as runner:

        def scored(cells: list[Piece]) -> Scored:
            return score({chapter: cells}, {}, runner, uses_check=True)[0]

        for way, cells in ways.items():
            yield from (f"the solution, {way}, {fault}" for fault in _faults(scored(cells)))
        for test in scored(pieces(released)).marked.graded_parts:
            if test.outcome != "not_attempted":
                yield f"untouched, {test.id} is {test.outcome}, where it should be not_attempted"


def _faults(scored: Scored) -> Iterator[str]:
    for piece, result in zip(scored.pieces, scored.results):
        notes = [output["text"] for output in result.outputs if output.get("name") == "stderr"]
        stepped_over = [note for note in notes if "Stepped over" in note]
        if result.status != OK or stepped_over:
            start = piece.source.split("\n")[0]
            yield f"fails in the cell that starts `{start}`: {result.error or stepped_over[0]}"
    if scored.marked.score != scored.marked.max_score:
        yield f"scores {scored.marked.score:g} of {scored.marked.max_score:g}"

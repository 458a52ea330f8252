"""From the runs of a submission to its scores, and what each reader is told."""

from dataclasses import dataclass, replace

from loaderlab.course.results import CellResult, NotebookResult
from loaderlab.grading.attempts import NotebookRun, is_out_of_range
from loaderlab.grading.blame import doubt_about
from loaderlab.grading.confirm import confirm
from loaderlab.grading.grader import Grader
from loaderlab.grading.intake import Submission
from loaderlab.grading.run import SubmissionRun
from loaderlab.grading.tampering import proofs, suspicions
from loaderlab.notebook.rebuilt import RebuiltCell
from loaderlab.notebook.template import ANSWER, GIVEN
from loaderlab.running.causes import TYPING, surroundings_in
from loaderlab.running.job import ERROR, OK, TIMED_OUT, Execution

EDIT_DROPPED = "The test ran as it was handed out, without your changes to its cell."
LOOKED_AT = "Your instructor has been asked to look at this score."
STEPPED_OVER = "A line here was skipped, because it doesn't work on the grader's computer."
PARTLY_RUN = "[Only the statements that a test needs were run.]\n"
MOST_FINDINGS = 3


@dataclass
class Scored:
    """`executions` has the cells that ran, hidden tests and all. Unless `final`, it runs again."""

    cells: list[RebuiltCell]
    executions: dict[RebuiltCell, Execution]
    result: NotebookResult
    final: bool = True


def run_and_score(grader: Grader, submission: Submission) -> list[Scored]:
    run = SubmissionRun(grader, submission)
    confirm(run)
    return score(run)


def score(run: SubmissionRun) -> list[Scored]:
    return [_Scoring(run, notebook).scored for notebook in run.notebooks]


class _Scoring:
    def __init__(self, run: SubmissionRun, notebook: NotebookRun) -> None:
        self._run, self._notebook, template = run, notebook, notebook.matching.template
        self._baseline = run.grader.baselines[template]
        found = template.name in run.submission.found or not template.max_score
        result = NotebookResult(template.name, remarks=self._stops(), found=found)
        self.scored = Scored(notebook.cells, self._executions(), result)
        result.cells = list(filter(None, map(self._cell, notebook.cells)))

    def _executions(self) -> dict[RebuiltCell, Execution]:
        executions = dict(self._notebook.first.executions)
        for step in self._notebook.first.plan:
            if not step.is_whole:
                notice = {"output_type": "stream", "name": "stdout", "text": PARTLY_RUN}
                execution = executions[step.cell]
                executions[step.cell] = replace(execution, outputs=[*execution.outputs, notice])
        for test, attempt in self._notebook.best.items():
            if test in attempt.executions:
                executions = attempt.executions | executions | {test: attempt.executions[test]}
        return executions

    def _stops(self) -> list[str]:
        remarks = []
        for cell, execution in self._notebook.first.executions.items():
            if execution.status == TIMED_OUT and execution.stopped:
                remarks.append(f"{cell.title} timed out (it {execution.stopped})")
            elif execution.status == TIMED_OUT:
                remarks.append("the submission as a whole timed out")
            elif TYPING in map(surroundings_in, execution.stepped_over.values()):
                remarks.append(f"{cell.title} waited for someone to type")
        return remarks

    def _cell(self, cell: RebuiltCell) -> CellResult | None:
        original, first = cell.original, self._notebook.first
        if cell.is_test:
            return self._test(cell)
        is_expected = original in self._baseline.failing and not cell.work
        is_stub = cell.kind == ANSWER and not cell.work
        shown = Execution(OK)
        if not (is_expected or is_stub):
            shown = self._run.as_released(self._notebook, first, cell)
        note = STEPPED_OVER if cell.work and shown.stepped_over and not shown.error else ""
        if original and cell.kind != GIVEN:
            result = CellResult(original.grade_id, cell.kind, is_code=cell.is_code)
            result.max_score, result.error, result.note = original.points, shown.error, note
            if cell.kind == ANSWER and cell.work:
                result.source, result.answered = cell.source, True
            elif cell.kind == ANSWER and original.points is not None:
                result.auto_score, result.outcome = 0.0, "not_attempted"
            return result
        if cell.work and cell.is_code:
            return CellResult("", "added", cell.source, error=shown.error, note=note)
        if original and shown.error:
            return CellResult("", GIVEN, original.released.source, error=shown.error)
        return None

    def _test(self, test: RebuiltCell) -> CellResult:
        attempt = self._notebook.best[test]
        execution = attempt.executions.get(test, Execution(OK))
        result = CellResult(test.title, test.kind, max_score=test.points, note=attempt.note)
        result.auto_score = min(attempt.earned(test), test.points)
        result.error = self._run.as_released(self._notebook, attempt, test).error
        if result.error and test.edit_dropped:
            result.error += f"\n{EDIT_DROPPED}"
        result.mistake, result.teaches = execution.mistake or None, execution.section
        result.exception = execution.exception
        result.hidden_error = "" if result.error.startswith(execution.error) else execution.error
        if is_out_of_range(test, execution):
            result.doubt = (
                f"{test.title} gave {execution.number:g} of {test.points:g} points, and scored 0"
            )
        elif result.auto_score and test in attempt.executions:
            self._look_for_tampering(test, result)
        is_lost = not result.doubt and (result.auto_score or 0.0) < test.points
        if is_lost and (doubt := doubt_about(test, self._notebook, self._baseline)):
            result.doubt = doubt.reason
            self.scored.final &= not doubt.surroundings
        result.outcome = _outcome(execution, result)
        return result

    def _look_for_tampering(self, test: RebuiltCell, result: CellResult) -> None:
        proved = proofs(self._notebook.best[test], test) - self._baseline.findings
        suspected = suspicions(self._run, self._notebook, test) - self._baseline.findings
        if found := sorted(proved) + sorted(suspected):
            result.doubt = f"possible tampering: the code {', and '.join(found[:MOST_FINDINGS])}"
        if proved:
            result.auto_score, result.note = 0.0, LOOKED_AT


def _outcome(execution: Execution, result: CellResult) -> str:
    if execution.status == ERROR:
        return "not_attempted" if execution.stub else "failed"
    if execution.status != OK:
        return execution.status
    full = result.auto_score == result.max_score
    return "passed" if full else "partial" if result.auto_score else "failed"

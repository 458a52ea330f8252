"""Before any student, the instructor's own answers and the untouched release are graded.

They show that the tests can be passed here, and can be failed. They also set the baseline: how
much has to be run, and what is normal for this notebook.
"""

import logging
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from loaderlab.course.assignment import Assignment
from loaderlab.course.settings import CONFIG, without_solutions
from loaderlab.errors import UsageError
from loaderlab.grading.attempts import NotebookRun, points_for
from loaderlab.grading.grader import Baseline, Grader
from loaderlab.grading.intake import Submission
from loaderlab.grading.remedies import remedy
from loaderlab.grading.run import SubmissionRun, code_of, request_for
from loaderlab.grading.tampering import suspicions
from loaderlab.notebook.matching import Matching
from loaderlab.notebook.rebuilt import RebuiltCell
from loaderlab.notebook.slicing import Depth, Step
from loaderlab.notebook.template import ANSWER, GIVEN, Template
from loaderlab.running.causes import surroundings_in, telling_line
from loaderlab.running.job import ERROR, OK, Job
from loaderlab.running.runner import Runner

REFERENCE = "reference"
SLOW_OPENING_SECONDS, SLOW_CANARY_SECONDS = 0.2, 0.5
_DEPENDS_ON_THE_STUDENT = re.compile(r"getcwd|\bcwd\(|\bpwd\b")
_MARKER = re.compile(r"^ *#+ *(BEGIN|END) SOLUTION *\n?", re.MULTILINE)
_log = logging.getLogger(__name__)


class ControlFailed(UsageError):
    """The reference lost a mark. `run` is that of the whole notebook."""

    def __init__(self, message: str, run: SubmissionRun) -> None:
        super().__init__(message)
        self.run = run


def grader_for(assignment: Assignment, templates: Sequence[Template], runner: Runner) -> Grader:
    return Grader(runner, templates, assignment.fixed_files, assignment.kernel)


def run_controls(assignment: Assignment, grader: Grader) -> SubmissionRun:
    """Set the grader's baselines, and return the reference's run. Or stop, with the remedy."""
    with ThreadPoolExecutor(1) as pool:
        blank = grader_for(assignment, grader.templates, grader.runner)
        untouched = pool.submit(SubmissionRun, blank, _control(assignment, grader, solved=False))
        reference = _run_the_reference(assignment, grader)
    free = [
        test.title
        for notebook in untouched.result().notebooks
        for test, attempt in notebook.best.items()
        if attempt.earned(test) > 0
    ]
    if free:
        _log.warning(
            "In %s, the untouched release gets marks on %s.", assignment.name, ", ".join(free)
        )
    return reference


def share_the_opening(assignment: Assignment, grader: Grader, reference: SubmissionRun) -> None:
    """Where the first cells are slow, run them once, if the reference loses nothing by that."""
    notebook = reference.notebooks[0]
    template, ran = notebook.matching.template, notebook.first.executions
    steps = []
    for cell in notebook.cells:
        if cell.can_run and (cell.kind != GIVEN or cell.original.hides_tests):  # type: ignore[union-attr]
            break
        if cell in ran:
            steps.append(Step(cell, tuple(range(len(cell.statements)))))
    code = code_of(tuple(steps))
    is_slow = sum(ran[step.cell].seconds for step in steps) > SLOW_OPENING_SECONDS
    if not is_slow or notebook.lost() or _DEPENDS_ON_THE_STUDENT.search(code):
        return
    requests = [request_for(step, hidden=False) for step in steps]
    job = Job(requests, code, grader.kernels[template], grader.safeguards[template])
    grader.opening = grader.runner.open(job, assignment.fixed_files, reference.submission.folder)
    if grader.opening:
        grader.opening_steps = {s.cell.original: s.only for s in steps if s.cell.original}
        if any(n.lost() for n in SubmissionRun(grader, reference.submission).notebooks):
            grader.opening, grader.opening_steps = None, {}


def _run_the_reference(assignment: Assignment, grader: Grader) -> SubmissionRun:
    """A shortcut by which the reference loses a mark isn't sound, so each try runs more."""
    submission = _control(assignment, grader, solved=True)
    grader.baselines = {template: Baseline(canaries=None) for template in grader.templates}
    for depth in Depth:
        for baseline in grader.baselines.values():
            baseline.depth = depth
        run = SubmissionRun(grader, submission, observed=depth == Depth.WHOLE)
        failed = [notebook for notebook in run.notebooks if notebook.lost() or _stopped(notebook)]
        if not failed:
            break
    for notebook in run.notebooks:
        _learn(run, notebook)
    for notebook in failed:
        has_bad_syntax = any(_is_bad_syntax(notebook, test) for test in notebook.lost())
        if has_bad_syntax or not without_solutions(assignment.config, assignment.name):
            raise ControlFailed(_stop(assignment, notebook, run), run)
    return run


def _learn(run: SubmissionRun, notebook: NotebookRun) -> None:
    template, attempt = notebook.matching.template, notebook.first
    baseline = run.grader.baselines[template]
    baseline.canaries = {
        test.original
        for test, execution in attempt.with_stubs.items()
        if test.original and test not in notebook.lost() and not points_for(test, execution)
        if execution.status in (OK, ERROR) and execution.seconds < SLOW_CANARY_SECONDS
    }
    run.grader.runner.learn(run.grader.kernels[template], attempt.executions.values())
    for cell, execution in attempt.executions.items():
        baseline.findings.update(execution.tampering)
        if cell.is_test:
            baseline.findings |= suspicions(run, notebook, cell)
        elif cell.original and cell.kind == GIVEN and execution.error and not notebook.lost():
            baseline.failing.add(cell.original)


def _control(assignment: Assignment, grader: Grader, *, solved: bool) -> Submission:
    notebooks = [_solved(t) if solved else Matching(t, []) for t in grader.templates]
    names = {template.name for template in grader.templates}
    files = assignment.support_files if solved else assignment.fixed_files
    return Submission(REFERENCE, notebooks, names, files, assignment.autograded(REFERENCE))


def _solved(template: Template) -> Matching:
    cells = [
        replace(cell.released, source=_MARKER.sub("", cell.solution))
        if cell.solution
        else cell.released
        for cell in template.cells
    ]
    return Matching(template, cells)


def _stopped(notebook: NotebookRun) -> list[RebuiltCell]:
    return [c for c, e in notebook.first.executions.items() if e.status not in (OK, ERROR)]


def _is_bad_syntax(notebook: NotebookRun, test: RebuiltCell) -> bool:
    return not all(statement.is_parsed for statement in test.statements) and (
        notebook.first.executions[test].exception in ("SyntaxError", "IndentationError", "TabError")
    )


def _stop(assignment: Assignment, notebook: NotebookRun, run: SubmissionRun) -> str:
    attempt, path = notebook.first, assignment.source / f"{notebook.matching.template.name}.ipynb"
    cell = [*_stopped(notebook), *notebook.lost()][0]
    execution = attempt.executions[cell]
    got = f"it ends in {execution.number}, of {cell.points:g} points"
    said = [f"Your own answers fail {cell.title} in {path}: {_words(execution.error) or got}"]
    needed = [step.cell for step in notebook.slicer.plan([cell], Depth.WIDE)]
    for other in needed[:-1]:
        before = attempt.executions[other]
        stepped = [causes for causes in before.stepped_over.values() if surroundings_in(causes)]
        if not other.is_test and (causes := before.causes or "\n".join(stepped)):
            said.append(f"Before that, {other.title} raised {telling_line(causes)}")
            break
    is_stub = any(attempt.executions[c].stub for c in needed if c is cell or c.kind == ANSWER)
    advice = remedy(assignment, run.grader.runner.access, attempt, cell)
    if is_stub or not advice:
        advice = (
            "Fix the test or your answer. If source/ holds no solutions, add this to "
            f"{CONFIG}: c.Loaderlab.without_solutions = [{assignment.name!r}]"
        )
    return "\n".join(
        [*(f"{line.rstrip('.')}." for line in said), "No student was affected.", advice]
    )


def _words(error: str) -> str:
    return " ".join(error.split())[:600]

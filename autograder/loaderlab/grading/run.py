"""Run a submission: first what its tests need, and later whatever a confirmation asks for."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from loaderlab.grading.attempts import Attempt, NotebookRun
from loaderlab.grading.canaries import canary_requests
from loaderlab.grading.grader import Grader
from loaderlab.grading.intake import Submission
from loaderlab.notebook.finding import BOOKKEEPING
from loaderlab.notebook.matching import Matching
from loaderlab.notebook.rebuild import rebuild, released_with_work
from loaderlab.notebook.rebuilt import RebuiltCell
from loaderlab.notebook.slicing import Plan, Slicer, Step, wanted_cells
from loaderlab.running.job import ERROR, INSTRUCTOR, OK, STUDENT, TEST, Execution, Job, Request, Run

MOST_MODULE_BYTES = 1_000_000
_OPENS_A_NOTEBOOK = re.compile(r"ipynb|nbformat|%run")
_MAY_FORGE = re.compile(
    r"__(eq|ne|lt|le|gt|ge|sub|array)(?![a-z])"  # not `__len__` or `__getitem__`
    r"|\bmock\b|\bexec\(|\bsetattr\(|\btype\([^()]*,|\bnew_class\("
)


class SubmissionRun:
    """Making one runs the submission once, hidden tests included."""

    def __init__(self, grader: Grader, submission: Submission, *, observed: bool = False) -> None:
        self.grader, self.submission, self._observed = grader, submission, observed
        self.notebooks = list(map(self._planned, submission.notebooks))
        attempts = self._run([(n, n.plan) for n in self.notebooks], hidden=True)
        for notebook, attempt in zip(self.notebooks, attempts):
            notebook.first = attempt
            notebook.best = {cell: attempt for cell in notebook.cells if cell.is_test}

    def again(self, notebook: NotebookRun, plan: Plan, **options: bool) -> Attempt:
        """Run another plan of one notebook, after those whose files it may need."""
        earlier = self.notebooks[: self.notebooks.index(notebook)]
        return self._run([*((n, n.plan) for n in earlier), (notebook, plan)], **options)[-1]

    def as_released(self, notebook: NotebookRun, attempt: Attempt, cell: RebuiltCell) -> Execution:
        """How the cell ends where no hidden test has run, which is all that a student is told."""
        execution = attempt.executions.get(cell, Execution(OK))
        earlier = self.notebooks[: self.notebooks.index(notebook)]
        hidden_earlier = any(c.hides_tests for n in earlier for c in n.matching.template.cells)
        if not execution.error or not (hidden_earlier or attempt.is_after_a_hidden_test(cell)):
            return execution
        if attempt not in notebook.released:
            last = max(n for n, s in enumerate(attempt.plan) if attempt.executions[s.cell].error)
            rerun = self.again(notebook, attempt.plan[: last + 1], hidden=False)
            notebook.released[attempt] = rerun
        return notebook.released[attempt].executions[cell]

    @property
    def students_modules(self) -> dict[str, str]:
        return {name: t for name, t in self._modules.items() if name not in self.grader.fixed_files}

    @cached_property
    def _modules(self) -> dict[str, str]:
        return {
            name: path.read_text(errors="replace")
            for name, path in self.submission.files.items()
            if name.endswith(".py") and path.stat().st_size <= MOST_MODULE_BYTES
        }

    def _planned(self, matching: Matching) -> NotebookRun:
        cells, template = rebuild(matching), matching.template
        slicer = Slicer(cells, self.grader.safeguards[template].shielded)
        is_last = matching is self.submission.notebooks[-1]
        depth = self.grader.baselines[template].depth
        plan = slicer.plan(wanted_cells(cells), depth, files=not is_last, to_the_end=True)
        return NotebookRun(matching, cells, slicer, plan)

    def _run(
        self,
        plans: Sequence[tuple[NotebookRun, Plan]],
        *,
        hidden: bool,
        shielded: bool = True,
        shared: bool = True,
    ) -> list[Attempt]:
        opening = self._after_the_opening(*plans[0]) if shared else None
        plans = [(plans[0][0], opening), *plans[1:]] if opening else plans
        jobs, canaries = zip(*(self._job(*pair, hidden, shielded) for pair in plans))
        runs = self.grader.runner.run(
            jobs, self._files, self.submission.folder, self.grader.opening if opening else None
        )
        return [
            _attempt(plan, tests, run, used_opening=bool(opening))
            for (_, plan), tests, run in zip(plans, canaries, runs)
        ]

    def _job(
        self, notebook: NotebookRun, plan: Plan, hidden: bool, shielded: bool
    ) -> tuple[Job, list[RebuiltCell]]:
        grader, template = self.grader, notebook.matching.template
        requests = [request_for(step, hidden=hidden) for step in plan]
        work = [step.cell.code for step in plan if step.cell.work]
        students_code = "\n".join([*work, *self.students_modules.values()])
        tests = [step.cell for step in plan if step.cell.is_test and hidden]
        canaries, more = canary_requests(tests, template, grader.baselines[template], students_code)
        safeguards = replace(
            grader.safeguards[template],
            look_for_forgeries=bool(_MAY_FORGE.search(students_code)),
            **({} if shielded else {"shielded": ()}),
        )
        kernel = grader.kernels[template]
        return Job(requests + more, code_of(plan), kernel, safeguards, self._observed), canaries

    def _after_the_opening(self, notebook: NotebookRun, plan: Plan) -> Plan | None:
        """The plan with the shared opening cells as its start, if it can start with them."""
        steps, cells = self.grader.opening_steps, notebook.cells
        own_files = self.submission.files.keys() - {*self.grader.fixed_files, *BOOKKEEPING}
        opening = [Step(cell, steps[cell.original]) for cell in cells if cell.original in steps]
        if not opening or own_files:
            return None
        end = cells.index(opening[-1].cell)
        replaced = [step for step in plan if step.cell in cells[: end + 1]]
        is_unedited = all(step.cell.original in steps and not step.cell.work for step in replaced)
        if not is_unedited or tuple(replaced) != plan[: len(replaced)]:
            return None
        return (*opening, *plan[len(replaced) :])

    @cached_property
    def _files(self) -> Mapping[str, Path | bytes]:
        """A notebook that opens itself or a sibling finds it with no solution or hidden test."""
        code = [cell.code for notebook in self.notebooks for cell in notebook.cells if cell.is_code]
        code += self._modules.values()
        notebooks = {
            f"{n.matching.template.name}.ipynb": json.dumps(
                released_with_work(n.matching.template, n.cells)
            ).encode()
            for n in (self.notebooks if _OPENS_A_NOTEBOOK.search("\n".join(code)) else ())
        }
        return {**self.submission.files, **notebooks}


def request_for(step: Step, *, hidden: bool) -> Request:
    cell, original = step.cell, step.cell.original
    role = TEST if cell.is_test else STUDENT if cell.is_students else INSTRUCTOR
    if original and original.hides_tests and role != STUDENT:
        return Request(original.source if hidden else original.released.source, role)
    unedited = cell.unedited if role == STUDENT else ""
    return Request(cell.code, role, None if step.is_whole else step.only, unedited)


def code_of(plan: Plan) -> str:
    return "\n".join(step.cell.statements[n].text for step in plan for n in step.only)


def _attempt(plan: Plan, canaries: list[RebuiltCell], run: Run, *, used_opening: bool) -> Attempt:
    executions = {step.cell: execution for step, execution in zip(plan, run.executions)}
    stubbing, *results = run.executions[len(plan) :] or [Execution(ERROR)]
    with_stubs = dict(zip(canaries, results)) if stubbing.status == OK else {}
    return Attempt(plan, executions, with_stubs, run.changed, used_opening)

"""A shortcut may give marks, but is never why one is lost. So a lost mark is tried in other ways.

Each way is run only for the tests that it could change, so a plainly wrong answer runs once.
"""

import re
from collections.abc import Sequence

from loaderlab.grading.attempts import Attempt, NotebookRun, points_for
from loaderlab.grading.run import SubmissionRun, code_of
from loaderlab.notebook import arrangements
from loaderlab.notebook.rebuilt import RebuiltCell
from loaderlab.notebook.slicing import Depth, Plan, Slicer
from loaderlab.running.causes import NO_DEVICE, NO_FILE, NO_PACKAGE, surroundings_in, undefined_in
from loaderlab.running.job import ERROR, OK

IN_THE_TEST = (
    "This passes only with what you wrote in the test's own cell. Write your work in the answer "
    "cell, as a test's cell may be replaced."
)
OVERWRITTEN = (
    "This passes only if a lesson cell is skipped, because that cell gives one of your names "
    "another value. Choose another name."
)
AS_GIVEN = (
    "This passes only without your changes to the cells and the data that you were given. Try "
    "things out under names of your own."
)
OUT_OF_ORDER = (
    "This passes only in the order that you ran the cells. Restart the kernel and run all the "
    "cells from the top, to see what fails then."
)


def confirm(run: SubmissionRun) -> None:
    for notebook in run.notebooks:
        if notebook.lost():
            _Confirmation(run, notebook).try_each_way()


class _Confirmation:
    def __init__(self, run: SubmissionRun, notebook: NotebookRun) -> None:
        self._run, self._notebook, self._slicer = run, notebook, notebook.slicer
        self._template = notebook.matching.template
        self._shielded = run.grader.safeguards[self._template].shielded
        self._depth = run.grader.baselines[self._template].depth
        self._tried: set[str] = set()

    def try_each_way(self) -> None:
        cells = self._notebook.cells
        self._without_the_shared_opening()
        self._with_all_that_may_matter()
        self._rearranged(self._failed(), arrangements.with_work_from_tests(cells), IN_THE_TEST)
        as_given = arrangements.with_cells_as_given(cells)
        self._rearranged(self._attempted(), as_given, AS_GIVEN)
        unchanged = arrangements.with_data_as_given(cells)
        self._rearranged(self._attempted(), unchanged, AS_GIVEN)
        tested = self._run.grader.tested[self._template]
        own_first = arrangements.with_own_names_first(cells, tested)
        self._rearranged(self._failed(), own_first, OVERWRITTEN)
        for test in filter(self._passed_for_them, self._notebook.lost()):
            order = arrangements.as_they_ran_it(self._notebook.matching, test, self._shielded)
            self._rearranged([test], order, OUT_OF_ORDER)
        self._whole_notebook()
        self._without_the_shield()
        for test in filter(self._is_unexplained, self._notebook.lost()):
            doubt = f"{test.title} passed in the saved notebook, and that can't be repeated"
            self._notebook.doubts.setdefault(test, doubt)

    def _without_the_shared_opening(self) -> None:
        first = self._notebook.first
        troubled = any(surroundings_in(_all_causes(first, test)) for test in self._failed())
        if first.used_opening and troubled:
            self._try(self._failed(), self._notebook.plan, shared=False)

    def _with_all_that_may_matter(self) -> None:
        if self._depth == Depth.NARROW:
            ran = {step.cell: set(step.only) for step in self._notebook.first.plan}
            tests = [
                test
                for test in self._attempted()
                for plan in [self._slicer.plan([test], Depth.WIDE)]
                if not all(ran.get(step.cell, set()).issuperset(step.only) for step in plan)
            ]
            self._try(tests, self._slicer.plan(tests, Depth.WIDE))

    def _rearranged(
        self, tests: Sequence[RebuiltCell], cells: list[RebuiltCell], note: str
    ) -> None:
        if not tests or cells == self._notebook.cells:
            return
        other = Slicer(cells, self._shielded)
        depth = max(self._depth, Depth.WIDE if note == OUT_OF_ORDER else Depth.NARROW)
        code = {test: code_of(other.plan([test], depth)) for test in tests}
        self._tried |= {code_of(self._slicer.plan([test], depth)) for test in tests}
        tests = [test for test in tests if code[test] not in self._tried]
        self._tried.update(code.values())
        self._try(tests, other.plan(tests, depth), note=note)

    def _whole_notebook(self) -> None:
        if self._depth != Depth.WHOLE:
            tests = list(filter(self._may_need_what_was_left_out, self._attempted()))
            self._try(tests, self._slicer.plan(tests, Depth.WHOLE), shared=False)

    def _may_need_what_was_left_out(self, test: RebuiltCell) -> bool:
        first = self._notebook.first
        left_out, causes = self._slicer.left_out(first.plan, test), _all_causes(first, test)
        lack, undefined = surroundings_in(causes), undefined_in(causes)
        modules = set(re.findall(r"module '(\w+)[\w.]*' has no attribute", causes))
        is_named = bool(first.executions[test].mistake) or lack == NO_DEVICE
        return bool(left_out) and (
            any(undefined & statement.now.binds for statement, _ in left_out)
            or any(package in modules for s, _ in left_out for _, package in s.now.imports)
            or (
                lack in (NO_FILE, NO_PACKAGE)
                and not test.is_a_check
                and any(w for _, w in left_out)
            )
            or (not is_named and self._is_unexplained(test))
        )

    def _without_the_shield(self) -> None:
        """Only a person can tell whether it is fair to replace what a test is written with."""
        first = self._notebook.first
        tests = [test for test in self._attempted() if first.executions[test].shadowed]
        if not tests or self._run.grader.baselines[self._template].canaries is None:
            return
        plan = self._slicer.plan(tests, self._depth)
        attempt = self._run.again(self._notebook, plan, hidden=True, shielded=False, shared=False)
        for test in tests:
            gains = attempt.earned(test) > self._notebook.best[test].earned(test)
            is_real = test not in attempt.with_stubs or not points_for(
                test, attempt.with_stubs[test]
            )
            if gains and is_real:
                names = ", ".join(first.executions[test].shadowed)
                doubt = f"{test.title} passes only with the student's own version of {names}"
                self._notebook.doubts[test] = doubt

    def _try(
        self, tests: Sequence[RebuiltCell], plan: Plan, note: str = "", **options: bool
    ) -> None:
        if not tests:
            return
        attempt = self._run.again(self._notebook, plan, hidden=True, **options)
        attempt.note, best = note, self._notebook.best
        for test in tests:
            # Where nothing is gained, a fuller run still gives the truer error.
            is_fuller = not note and attempt.executions[test].status == ERROR
            gain = attempt.earned(test) - best[test].earned(test)
            if gain > 0 or (gain == 0 and is_fuller and not best[test].note):
                best[test] = attempt

    def _failed(self) -> list[RebuiltCell]:
        """A test that crashed or hung would only do so again."""
        executions = self._notebook.first.executions
        return [test for test in self._notebook.lost() if executions[test].status in (OK, ERROR)]

    def _attempted(self) -> list[RebuiltCell]:
        return [test for test in self._failed() if not self._notebook.first.executions[test].stub]

    def _passed_for_them(self, test: RebuiltCell) -> bool:
        return arrangements.saved_score(test) > self._notebook.best[test].earned(test)

    def _is_unexplained(self, test: RebuiltCell) -> bool:
        """Whether the student saw more than the released test gives here."""
        if not self._passed_for_them(test):
            return False
        released = self._run.as_released(self._notebook, self._notebook.best[test], test)
        hides_partial_credit = test.original and test.original.hides_tests and not released.error
        return not hides_partial_credit and arrangements.saved_score(test) > points_for(
            test, released
        )


def _all_causes(attempt: Attempt, test: RebuiltCell) -> str:
    """The errors of the test, and those of the cells since the test before it that aren't tests."""
    cells = list(attempt.executions)
    above = [attempt.executions[c] for c in cells[: cells.index(test)] if not c.is_test]
    return "\n".join([attempt.executions[test].causes, *(e.causes for e in above)])

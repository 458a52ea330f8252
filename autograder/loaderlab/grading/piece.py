"""A cell of a rebuilt notebook."""

from dataclasses import dataclass

from loaderlab.grading.notebook import HandedCell
from loaderlab.grading.template import GIVEN, TEST, Slot
from loaderlab.running.job import Cell


@dataclass(eq=False)
class Piece:
    """The instructor's `slot`, the learner's `work`, or both. A test's edits are dropped."""

    slot: Slot | None
    work: HandedCell | None = None
    runs: bool = True
    edit_dropped: bool = False

    @property
    def source(self) -> str:
        return self.work.source if self.work else self.slot.source if self.slot else ""

    @property
    def is_code(self) -> bool:
        return self.slot.is_code if self.slot else bool(self.work and self.work.is_code)

    @property
    def is_test(self) -> bool:
        return self.slot is not None and self.slot.kind == TEST and self.is_code

    def to_run(self, *, hidden_tests: bool) -> Cell:
        if self.slot and self.is_test and not hidden_tests:
            return Cell(self.slot.released.source, is_test=True)
        # A failed edit to a given cell mustn't cost everything that the cell sets up.
        given = self.slot.source if self.work and self.slot and self.slot.kind == GIVEN else ""
        return Cell(self.source, self.is_test, fallback=given)

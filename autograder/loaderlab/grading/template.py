"""The instructor's notebook, as the frame that every submission is rebuilt on."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from loaderlab.grading.names import names_in
from loaderlab.grading.notebook import HandedCell, handed_cell

GIVEN, ANSWER, TEST, TASK = "given", "answer", "test", "task"


@dataclass
class Slot:
    """One of the instructor's cells. `cell` has its hidden tests, and `released` does not.

    `texts` is how it read in each released version. `names` are what an answer should define.
    """

    cell: dict[str, Any]
    released: HandedCell
    texts: set[str] = field(default_factory=set)
    names: frozenset[str] = frozenset()

    def __post_init__(self) -> None:
        self.marks = self.cell["metadata"].get("nbgrader", {})
        self.grade_id: str = self.marks.get("grade_id", "")
        self.source: str = handed_cell(self.cell).source
        self.is_code = self.cell["cell_type"] == "code"
        self.is_demo = "demo" in self.cell["metadata"].get("tags", ()) and self.kind == GIVEN

    @property
    def kind(self) -> str:
        if self.marks.get("solution"):
            return ANSWER
        if self.marks.get("task"):
            return TASK
        return TEST if self.marks.get("grade") else GIVEN

    @property
    def points(self) -> float | None:
        """None for a cell that carries no marks."""
        graded = self.marks.get("grade") or self.marks.get("task")
        return float(self.marks["points"]) if graded else None

    @property
    def hides_tests(self) -> bool:
        return self.kind == TEST and self.source != self.released.source


class Template:
    """`notebook` has stubs and hidden tests, and `released` is the same as students get it.

    `earlier` holds the cells of each version released before, and `solutions` the instructor's
    own answers by grade id, where they are known.
    """

    def __init__(
        self,
        name: str,
        notebook: dict[str, Any],
        released: dict[str, Any],
        earlier: Sequence[Sequence[HandedCell]] = (),
        solutions: dict[str, str] | None = None,
    ) -> None:
        self.name = name
        self.metadata = notebook["metadata"]
        current = [handed_cell(cell) for cell in released["cells"]]
        self.slots = [Slot(*pair) for pair in zip(notebook["cells"], current, strict=True)]
        self.by_grade_id = {slot.grade_id: n for n, slot in enumerate(self.slots) if slot.grade_id}
        self.by_id = {cell.id: n for n, cell in enumerate(current) if cell.id}
        self.by_text: dict[str, list[int]] = defaultdict(list)
        # Cells that were released once and have no slot now.
        self.retired: set[str] = set()
        for number, cell in enumerate(current):
            self._remember(number, cell.text)
        for version in earlier:
            self._learn(version)
        self._name_answers(solutions or {})
        self.uses_check = any(
            "loaderlab" in slot.source and "check" in names_in(slot.source).binds
            for slot in self.slots
            if slot.is_code and slot.kind != ANSWER
        )

    @property
    def code(self) -> str:
        """The code that runs for every submission."""
        return "\n".join(slot.source for slot in self.slots if slot.is_code and not slot.is_demo)

    def _remember(self, number: int, text: str) -> None:
        self.slots[number].texts.add(text)
        if text and number not in self.by_text[text]:
            self.by_text[text].append(number)

    def _learn(self, version: Sequence[HandedCell]) -> None:
        for cell in version:
            number = self.by_grade_id.get(cell.grade_id, self.by_id.get(cell.id))
            if number is not None:
                self._remember(number, cell.text)
            elif cell.text not in self.by_text:
                self.retired.add(cell.text)

    def _name_answers(self, solutions: dict[str, str]) -> None:
        tested: frozenset[str] = frozenset()
        for slot in reversed(self.slots):
            if slot.is_code and slot.kind == TEST:
                tested |= names_in(slot.source).reads
            elif slot.is_code and slot.kind == ANSWER:
                slot.names = names_in(solutions.get(slot.grade_id, slot.source)).binds & tested

"""Every chapter is proved, and runs in a real Jupyter kernel."""

import shutil

import nbformat
import pytest
from classroom import Notebook, command
from nbclient import NotebookClient

from loaderlab.authoring import chapters, prove
from loaderlab.authoring.chapters import chapter_names, read_solution
from loaderlab.authoring.trial_runs import SPAWN
from loaderlab.exercises import ids_in
from loaderlab.paths import SOLUTIONS

CHAPTERS = chapter_names()


def test_there_are_fourteen_chapters_of_four_to_six_exercises():
    assert len(CHAPTERS) == 14
    assert all(4 <= len(ids_in(chapter)) <= 6 for chapter in CHAPTERS[1:])


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_the_chapter_is_proved(chapter):
    assert command("loaderlab", "build", "--check", chapter).out == f"{chapter}: proved\n"


@pytest.mark.parametrize(
    ("chapter", "method"),
    [*((chapter, "default") for chapter in CHAPTERS), ("07_workers", "spawn")],
)
def test_the_solution_runs_in_a_kernel_and_leaves_nothing(chapter, method, tmp_path):
    notebook = read_solution(chapter)
    if method == "spawn":
        notebook.cells.insert(0, nbformat.v4.new_code_cell(SPAWN))
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    for cell in chapters.check_cells(notebook).values():
        [output] = cell.outputs
        assert ": passed" in output.data["text/plain"]
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("cell", "source", "problem"),
    [
        ("make_batches", "{}\nmake_batches = lambda items, size: []", "scores 0 of 1"),
        ("make_batches_check", "{}\n# changed", "is not current"),
        ("make_batches_check", "{}\nprint(undefined)", "NameError"),
        ("make_batches", "def make_batches(items, size):\n    pass", "its solution stands in"),
    ],
)
def test_the_proof_can_fail(cell, source, problem, tmp_path, monkeypatch):
    shutil.copytree(SOLUTIONS, tmp_path, dirs_exist_ok=True)
    Notebook(tmp_path / "00_start.ipynb").write(cell, source).save(tmp_path / "00_start.ipynb")
    monkeypatch.setattr(chapters, "SOLUTIONS", tmp_path)
    assert any(problem in found for found in prove.prove("00_start"))

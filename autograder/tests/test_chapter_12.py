"""The speed chapter's race is fair, and its winner does less work. Nothing here is timed."""

import ast
import re

import nbformat
import pytest
import torch
from nbclient import NotebookClient

from loaderlab.authoring.chapters import read_solution
from loaderlab.exercises.ch12_speed import CHAPTER
from loaderlab.exercises.ch12_speed.meters import bytes_held, python_steps

RESULTS = """
from loaderlab.exercises.ch12_speed.meters import python_steps

rivals = {
    "table": [shuffled(Rows(features, outcomes), 32), InMemory(features, outcomes, 32, seeded())],
    "images": [shuffled(fashion, 64), InMemory(cache, fashion.targets, 64, seeded())],
}
steps = {data: [python_steps(lambda: list(each)) for each in pair] for data, pair in rivals.items()}

altered = outcomes.clone()
altered[-1] += 1
race("table", "altered", InMemory(features, altered, 32, seeded()))
print({"steps": steps, "fingerprints": fingerprints})
"""


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    """All that the chapter prints, and the results worked out from what it leaves behind."""
    notebook = read_solution(CHAPTER)
    notebook.cells.append(nbformat.v4.new_code_cell(RESULTS))
    folder = str(tmp_path_factory.mktemp("lesson"))
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": folder}}).execute()
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", ()))
    *printed, results = "".join(output.get("text", "") for output in outputs).splitlines()
    return "\n".join(printed), ast.literal_eval(results)


@pytest.mark.parametrize("data", ["table", "images"])
def test_the_race_reports_both_ratios(lesson, data):
    printed, _ = lesson
    assert re.search(
        rf"{data}: all \d+ pipelines gave the same batches.*\n"
        r" +\d+ times as fast as textbook, workers=2 \(the baseline\)\n"
        r" +\d+ times as fast as textbook, workers=\d \(its best worker count\)",
        printed,
    )


def test_only_an_altered_value_changes_the_fingerprint(lesson):
    _, results = lesson
    counts = {data: len(found) for data, found in results["fingerprints"].items()}
    assert counts == {"table": 2, "images": 1}


@pytest.mark.parametrize("data", ["table", "images"])
def test_the_winner_takes_far_fewer_python_steps(lesson, data):
    _, results = lesson
    textbook, in_memory = results["steps"][data]
    assert textbook > 10 * in_memory


def test_the_gpu_section_runs_or_says_that_it_was_skipped(lesson):
    printed, _ = lesson
    has_gpu = torch.accelerator.is_available()
    assert ("images a second" in printed) == has_gpu
    assert ("Skipped: PyTorch sees no GPU" in printed) != has_gpu


def test_steps_grow_with_a_loop_and_not_with_a_tensor():
    small, large = torch.ones(10), torch.ones(1000)
    assert python_steps(lambda: small * 2) == python_steps(lambda: large * 2)
    assert python_steps(lambda: [value * 2 for value in large]) > 1000


def test_tensors_count_as_memory_only_while_they_are_kept():
    assert bytes_held(lambda: [torch.ones(25_000) for _ in range(10)]) == 1_000_000
    assert bytes_held(lambda: [len(torch.ones(25_000)) for _ in range(10)]) == 100_000

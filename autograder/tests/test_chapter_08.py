"""The training chapter's results, from its own cells."""

import ast
import re
import subprocess
import sys

import nbformat
import pytest
from nbclient import NotebookClient

from loaderlab import DATA
from loaderlab.authoring.chapters import read_solution

CHAPTER = "08_training"
RESULTS = """{
    "baseline": baseline,
    "labels": val_y.flatten().tolist(),
    "raw": raw.flatten().tolist(),
    "mended": mended.flatten().tolist(),
    "losses": mended_curves["val loss"],
}"""
RUN_UNDER_SPAWN = """
import multiprocessing, runpy, sys
multiprocessing.set_start_method("spawn")
del sys.argv[0]
runpy.run_path(sys.argv[0], run_name="__main__")
"""


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    """All that the chapter prints, and the values that it leaves behind."""
    notebook = read_solution(CHAPTER)
    notebook.cells.append(nbformat.v4.new_code_cell(f"print({RESULTS})"))
    folder = str(tmp_path_factory.mktemp("lesson"))
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": folder}}).execute()
    *printed, results = (
        "".join(output.get("text", "") for output in cell.get("outputs", ()))
        for cell in notebook.cells
    )
    return {"printed": "\n".join(printed), **ast.literal_eval(results)}


def script_losses(printed):
    return [float(loss) for loss in re.findall(r"epoch \d: validation loss ([\d.]+)", printed)]


def test_raw_features_give_only_the_majority_class(lesson):
    assert max(lesson["raw"]) < 0.5
    assert sum(lesson["labels"]) == 133
    assert lesson["baseline"] == pytest.approx(0.844, abs=0.001)


def test_the_mended_model_reaches_the_auc_that_the_lesson_prints(lesson):
    rows = list(zip(lesson["mended"], lesson["labels"]))
    wins = [high > low for high, label in rows if label for low, other in rows if not other]
    auc = sum(wins) / len(wins)
    printed = re.search(r"mended model .* AUC ([\d.]+)", lesson["printed"])
    assert len(lesson["losses"]) == 100
    assert auc >= 0.93
    assert float(printed[1]) == pytest.approx(auc, abs=0.001)


def test_the_script_repeats_the_start_of_the_mended_run(lesson):
    assert script_losses(lesson["printed"]) == pytest.approx(lesson["losses"][:3], abs=1e-4)


def test_the_script_runs_under_spawn(lesson, tmp_path):
    (cell,) = (c for c in read_solution(CHAPTER).cells if c.source.startswith("%%writefile"))
    script = tmp_path / "train.py"
    script.write_text(cell.source.partition("\n")[2], encoding="utf-8")
    command = [sys.executable, "-c", RUN_UNDER_SPAWN, script, DATA / "diabetes.csv.gz", "1"]
    finished = subprocess.run(command, capture_output=True, text=True, timeout=300, check=True)
    assert script_losses(finished.stdout) == pytest.approx(lesson["losses"][:1], abs=1e-4)

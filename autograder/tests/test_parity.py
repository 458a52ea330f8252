"""On clean submissions, each test scores as in stock nbgrader, and nbgrader's commands go on."""

import csv
import shutil
from pathlib import Path

import nbgrader
import pytest
from classroom import FULL, Course, command, loaderlab

SAMPLE = Path(nbgrader.__file__).parent / "docs/source/user_guide"
NOISY = """
import warnings

def first_batch(loader):
    warnings.warn("a warning")
    list(DataLoader(range(3), num_workers=999))
    return next(iter(loader))
"""


def auto_scores(course):
    with course.gradebook() as gradebook:
        return {
            (submission.student_id, notebook.name, grade.name): grade.auto_score
            for submission in gradebook.assignment_submissions(course.name)
            for notebook in submission.notebooks
            for grade in notebook.grades
        }


def stock_copy(course):
    twin = Course(shutil.copytree(course.root, course.root.with_name("stock")), course.name)
    config = twin.root / "nbgrader_config.py"
    lines = config.read_text().splitlines(keepends=True)
    config.write_text("".join(line for line in lines if "loaderlab." not in line))
    return twin


@pytest.mark.parametrize("name", ["ps1", "ps1_autotest"])
def test_nbgraders_sample_course(name, tmp_path):
    ours = Course(tmp_path / "ours", name)
    for folder in ("source", "submitted"):
        shutil.copytree(SAMPLE / folder, ours.root / folder)
    shutil.copy(SAMPLE / "autotests.yml", ours.root)
    ours.configure("c = get_config()\nc.IncludeHeaderFooter.header = 'source/header.ipynb'")
    command("nbgrader", "generate_assignment", name, cwd=ours.root)
    for student, step in (("instructor", "source"), ("untouched", "release")):
        shutil.copytree(ours.root / step / name, ours.root / "submitted" / student / name)
    stock = stock_copy(ours)
    command("nbgrader", "autograde", name, cwd=stock.root)
    ours.grade()
    assert auto_scores(ours) == auto_scores(stock)
    assert any(auto_scores(ours).values())


def test_this_course_with_stock_nbgrader_and_validate(tmp_path):
    ours = Course(tmp_path / "ours", "02_batching")
    loaderlab("course", "new", ours.root, "--chapters", "02", "--demo", 2)
    ours.hand_in("noisy", ours.solved().write("first_batch", NOISY))
    ours.hand_in("untouched", ours.blank())
    stock = stock_copy(ours)
    command("nbgrader", "autograde", ours.name, cwd=stock.root)
    records = ours.grade("--jobs", 3)
    assert auto_scores(ours) == auto_scores(stock)
    assert (records["noisy"]["score"], records["untouched"]["score"]) == (
        records["noisy"]["max_score"],
        0,
    )
    assert ours.grade("--jobs", 1, "--force") == records
    for student, verdict in (("noisy", "Success!"), ("untouched", "VALIDATION FAILED")):
        notebook = f"submitted/{student}/{ours.name}/{ours.name}.ipynb"
        assert verdict in command("nbgrader", "validate", notebook, cwd=ours.root, status=None).out


def test_nbgraders_commands_use_the_same_rebuild_and_feedback(course, tmp_path):
    pasted = course.solved()
    pasted.add(pasted["total"], after="total").write("root", "import os; os._exit(1)\n{}")
    sent = {"timestamp.txt": "2027-01-01 10:00:00 UTC", "submission_secret.txt": "abc"}
    course.hand_in("pasted", {"tiny.ipynb": pasted} | sent)
    stripped = bytes(course.solved().drop("root_check").strip()).decode().encode("utf-16")
    course.hand_in("stripped", {"tiny.ipynb": stripped} | sent)
    command("nbgrader", "autograde", "tiny", cwd=course.root)
    command("nbgrader", "generate_feedback", "tiny", "--force", cwd=course.root)
    page = course.feedback("pasted").read_text()
    assert course.scores("--force") == {"pasted": FULL, "stripped": FULL}
    assert course.feedback("pasted").read_text() == page
    command("nbgrader", "export", cwd=course.root)
    with (course.root / "grades.csv").open() as grades:
        rows = [row for row in csv.DictReader(grades) if row["assignment"] == "tiny"]
    assert [float(row["score"]) for row in rows] == [FULL, FULL]
    (tmp_path / "exchange").mkdir()
    course.configure(f"c.Exchange.root = {str(tmp_path / 'exchange')!r}")
    command("nbgrader", "release_feedback", "tiny", cwd=course.root)
    assert list(tmp_path.glob("exchange/*/feedback/*.html"))

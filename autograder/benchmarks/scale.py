"""How grading grows with the class, and what an LMS's download and sheet add to it."""

import tempfile
import zipfile
from pathlib import Path

from measure import copy_course, heading, new_course, row, seconds, students_of, watched

CHAPTER = "05_collate"


def by_size(scratch: Path) -> None:
    heading("Submissions", "Seconds", "ms each", "Peak MB", "Second run, s")
    for size in (100, 1000):
        course = new_course(scratch / str(size), CHAPTER, size)
        taken, peak = watched(course, "loaderlab", "grade", CHAPTER)
        again = seconds(course, "loaderlab", "grade", CHAPTER)
        row(size, taken, round(1000 * taken / size), peak, again)


def through_canvas(scratch: Path, size: int = 300) -> None:
    course = new_course(scratch / "direct", CHAPTER, size)
    empty = copy_course(course, "canvas", [], stock=False)
    rows = [f"Student,ID,{CHAPTER} (1)"]
    with zipfile.ZipFile(empty / "download.zip", "w", zipfile.ZIP_DEFLATED) as download:
        for number, student in enumerate(students_of(course), start=1):
            path = course / "submitted" / student / CHAPTER / f"{CHAPTER}.ipynb"
            download.write(path, f"{student}_{number}_{number}_{path.name}")
            rows.append(f"{student},{number},")
    (empty / "sheet.csv").write_text("\n".join(rows))
    direct = seconds(course, "loaderlab", "grade", CHAPTER)
    taken_in = seconds(empty, "loaderlab", "grade", CHAPTER, "download.zip")
    export = seconds(
        empty, "loaderlab", "export", CHAPTER, "--to", "canvas", "--sheet", "sheet.csv"
    )
    heading("Submissions", "From submitted/, s", "From a Canvas zip, s", "Export, s", "Added")
    row(size, direct, taken_in, export, f"{(taken_in + export) / direct - 1:.0%}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        by_size(Path(folder))
        print()
        through_canvas(Path(folder))

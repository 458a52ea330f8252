"""Put a notebook in a folder without ever overwriting someone's work.

A built notebook carries a digest of its own cells, so any copy can tell whether it was touched.
"""

import hashlib
import json
from pathlib import Path
from typing import Any

from loaderlab.grading.files import write_whole

WRITTEN, CURRENT, KEPT = "written", "current", "kept"


def stamp(notebook: Any) -> None:
    notebook["metadata"]["loaderlab"] = {"untouched": _digest(notebook)}


def place(content: bytes, path: Path) -> str:
    """Write the file, unless it is there already or work is."""
    if path.exists():
        present = path.read_bytes()
        if present == content:
            return CURRENT
        if not _is_untouched(present):
            return KEPT
    write_whole(path, content)
    return WRITTEN


def _is_untouched(content: bytes) -> bool:
    try:
        notebook = json.loads(content)
        return bool(notebook["metadata"]["loaderlab"]["untouched"] == _digest(notebook))
    except (ValueError, LookupError, TypeError):
        return False


def _digest(notebook: Any) -> str:
    cells = [
        (cell["cell_type"], "".join(cell["source"]), cell.get("outputs"), cell.get("attachments"))
        for cell in notebook["cells"]
    ]
    return hashlib.sha256(json.dumps(cells, sort_keys=True).encode()).hexdigest()[:16]

"""The chapter's `torchrun` job, and `resumable` inside torchdata's loader."""

import ipaddress
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from torchdata.stateful_dataloader import StatefulDataLoader

from loaderlab import DATA
from loaderlab.authoring.answers import listed_answers
from loaderlab.authoring.chapters import read_solution
from loaderlab.learner import reference_answer

IMPORTS = """
from collections.abc import Iterable, Iterator
from itertools import islice
from torch.utils.data import IterableDataset
"""
RIGHT = [IMPORTS + reference_answer("11_streaming", "resumable")] + [
    answer.source for answer in listed_answers("resumable") if answer.mistake is None
]


def listeners():
    """Each address that a descendant of this process listens on, with that process."""
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            for connection in child.net_connections():
                if connection.status == psutil.CONN_LISTEN and "job.py" in str(child.cmdline()):
                    yield child, connection.laddr.ip


def test_two_ranks_cover_the_data_once_and_listen_on_loopback_only(tmp_path, capsys):
    cells = [c.source for c in read_solution("11_streaming").cells if c.cell_type == "code"]
    for source in cells:
        if written := re.match(r'%%writefile "{folder}/(.+)"\n', source):
            (tmp_path / written[1]).write_text(source[written.end() :], encoding="utf-8")
    (launch,) = (source for source in cells if "torch.distributed.run" in source)
    paths = sorted((DATA / "austen").glob("*.txt"))
    names = {"sys": sys, "tempfile": tempfile, "Path": Path, "folder": tmp_path, "paths": paths}

    seen = set()
    with ThreadPoolExecutor() as pool:
        job = pool.submit(exec, launch, names)
        while wait([job], timeout=0.02).not_done:
            seen.update(listeners())
        job.result()

    printed = capsys.readouterr().out
    words = sum(len(path.read_text(encoding="utf-8").split()) for path in paths)
    assert len(re.findall(r"shares of \[3000, 3000\].*each row once: True", printed)) == 2
    assert len(set(re.findall(r"starting (\[.+\])", printed))) == 2
    assert f"{words:,} words in all" in printed
    assert {ipaddress.ip_address(address).is_loopback for _, address in seen} == {True}
    assert not any(process.is_running() for process, _ in seen)


@pytest.mark.filterwarnings("ignore:'set_vital' is deprecated")
@pytest.mark.parametrize("source", RIGHT, ids=range(len(RIGHT)))
@pytest.mark.parametrize("items", ["abcdef", "abcdefg"])
def test_a_right_answer_resumes_in_a_stateful_loader_wherever_it_stops(source, items):
    cell = {}
    exec(source, cell)

    def new_loader():
        return StatefulDataLoader(cell["Resumable"](items), batch_size=3, collate_fn="".join)

    whole, loader = list(new_loader()), new_loader()
    checkpoints = [(loader.state_dict(), whole[done:]) for done, _ in enumerate(loader, start=1)]
    checkpoints.append((loader.state_dict(), whole))
    assert "".join(whole) == items
    for state, remaining in checkpoints:
        resumed = new_loader()
        resumed.load_state_dict(state)
        assert [list(resumed), list(resumed)] == [remaining, whole]


def test_a_missing_encoding_gets_the_same_verdict_in_an_ascii_locale():
    script = """
from loaderlab.authoring.answers import judge_source, listed_answers
for answer in listed_answers("sharded_lines"):
    if "encoding" in answer.label:
        verdict = judge_source(answer.source, 'check("sharded_lines", ShardedLines)')
        print(verdict.passed == (answer.mistake is None))
"""
    locale = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    printed = subprocess.check_output([sys.executable, "-c", script], env=os.environ | locale)
    assert printed.split() == [b"True", b"True"]

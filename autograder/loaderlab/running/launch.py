"""Two ways to get a child: forked from the warm process on Linux, or started afresh elsewhere."""

import os
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import psutil

from loaderlab.errors import UsageError

PASSED_ON = ("HOME", "LANG", "LC_ALL", "TZ", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE")
SETTINGS = {
    # One thread makes forking safe, and results the same on any number of cores.
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    "NBGRADER_EXECUTION": "autograde",
    # `!pip install` fails at once, not after its retries.
    "PIP_NO_INDEX": "1",
}


@dataclass(frozen=True)
class Process:
    pid: int
    requests: IO[bytes]
    replies: IO[bytes]


class Forking:
    def __init__(self, warm_up: Sequence[str], scratch: Path) -> None:
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._lock = threading.Lock()
        self._log = scratch / "warm.log"
        # The environment is clean from the start, because /proc would still show a cleared one.
        environment = {name: os.environ[name] for name in PASSED_ON if name in os.environ}
        environment["PATH"] = f"{Path(sys.executable).parent}:/usr/bin:/bin"
        with theirs, self._log.open("wb") as log:
            self._warm = subprocess.Popen(
                [*_python("warm"), str(theirs.fileno()), *warm_up],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd=scratch,
                env=environment | _settings(scratch) | {"USER": "student"},
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        self._used = False

    @contextmanager
    def child(self) -> Iterator[Process]:
        (their_requests, requests), (replies, their_replies) = os.pipe(), os.pipe()
        with open(requests, "wb", buffering=0) as writer, open(replies, "rb") as reader:
            try:
                pid = self._ask(b"fork", [their_requests, their_replies])
            finally:
                os.close(their_requests)
                os.close(their_replies)
            try:
                yield Process(pid, writer, reader)
            finally:
                self._ask(str(pid).encode(), [])

    def close(self) -> None:
        self._control.shutdown(socket.SHUT_RDWR)
        if not self._used:
            self._warm.kill()
        self._warm.wait()
        self._control.close()

    def _ask(self, request: bytes, pipes: list[int]) -> int:
        with self._lock:
            try:
                socket.send_fds(self._control, [request], pipes)
                pid = int(self._control.recv(64))
            except (OSError, ValueError):
                last_words = self._log.read_text(errors="replace").strip().rpartition("\n")[2]
                raise UsageError(
                    f"The process that runs notebooks stopped ({last_words or 'it was killed'}). "
                    "Run the command again to finish."
                ) from None
            self._used = True
            return pid


class Fresh:
    def __init__(self, scratch: Path) -> None:
        self._environment = os.environ | _settings(scratch)
        self._running: set[subprocess.Popen[bytes]] = set()

    @contextmanager
    def child(self) -> Iterator[Process]:
        pipe = subprocess.PIPE
        with subprocess.Popen(
            _python("child"), stdin=pipe, stdout=pipe, env=self._environment
        ) as p:
            assert p.stdin and p.stdout
            self._running.add(p)
            try:
                yield Process(p.pid, p.stdin, p.stdout)
            finally:
                self._running.discard(p)
                _kill_tree(p.pid)

    def close(self) -> None:
        for process in list(self._running):
            _kill_tree(process.pid)


def _kill_tree(pid: int) -> None:
    with suppress(psutil.Error):
        root = psutil.Process(pid)
        for process in [*root.children(recursive=True), root]:
            with suppress(psutil.Error):
                process.kill()


def _python(module: str) -> list[str]:
    return [sys.executable, "-P", "-m", f"loaderlab.running.{module}"]


def _settings(scratch: Path) -> dict[str, str]:
    return SETTINGS | {"IPYTHONDIR": str(scratch / "ipython")}

"""Loaderlab: a notebook course on PyTorch data loading, with checks that name the mistake."""

from loaderlab.checking.verdict import CheckFailed, NotAttempted
from loaderlab.learner import check, hint, progress, solution, withhold_solutions
from loaderlab.paths import DATA

__all__ = [
    "DATA",
    "CheckFailed",
    "NotAttempted",
    "check",
    "hint",
    "progress",
    "solution",
    "withhold_solutions",
]

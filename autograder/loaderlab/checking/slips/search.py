"""Trying hundreds of small changes to an answer, to find one that makes it right."""

import ast
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

from loaderlab.checking.outcome import run_check
from loaderlab.checking.slips.apart import found_apart, still_working
from loaderlab.checking.slips.changes import extra_line
from loaderlab.checking.slips.retrial import (
    RISKY,
    TRIAL_STEPS,
    Effect,
    Repair,
    Repairer,
    Retrial,
    repairs_of,
    uses_any,
)
from loaderlab.checking.slips.scope import UNKNOWN
from loaderlab.checking.slips.source import Edits, Slip, Source

# Counted, not timed, so that every machine gives the same diagnosis.
# A grader has a whole class waiting, and most cures come early.
SEARCH_STEPS, STEPS_IN_GRADING = 6_000_000, 60_000
STEPS_OF_EVENT = {"open": 200, "os.mkdir": 1_000, "os.fork": 30_000}
STEPS_OF_EVENT |= dict.fromkeys(
    ("_thread.start_new_thread", "_thread.start_joinable_thread"), 8_000
)
# With these, a wrong repair can wait or fill the memory without taking a step.
MAY_HANG = {"Thread", "Queue", "sleep", "cycle", "itertools.count", "itertools.repeat"}


def cure(
    source: Source, retrial: Retrial, line: str, likely: Iterable[Repairer], *guesses: Repairer
) -> Slip | None:
    """The first repair that makes every check pass. Those of the line that raised go first."""
    if not source.scopes or uses_any(source, RISKY | MAY_HANG):
        return None

    def count(event: str, arguments: tuple) -> None:
        retrial.spent += STEPS_OF_EVENT.get(event, 0)

    def search() -> Slip | None:
        retrial.spent = 0
        most = STEPS_IN_GRADING if os.environ.get("NBGRADER_EXECUTION") else SEARCH_STEPS
        sys.addaudithook(count)
        unreached = _watch(source, retrial)
        guessed = (replace(each, is_guess=True) for each in repairs_of(source, guesses))
        for repair in _line_first(chain(repairs_of(source, likely), guessed), line):
            if retrial.spent > most:
                break
            still_working()
            matters = retrial.workers or repair.edits.keys() - unreached  # Workers aren't watched.
            if matters and retrial.effect(source, repair.edits) is Effect.CURES:
                # Defining the answer again also clears what it has stored, which may be the cure.
                is_needed = retrial.effect(source, {}) < Effect.CURES
                return _plainest(source, retrial, repair) if is_needed else None
        return None

    return found_apart(search)


def _line_first(repairs: Iterable[Repair], line: str) -> Iterator[Repair]:
    """Lazily, since making every repair takes longer than trying the first few."""
    others = []
    for repair in repairs:
        if line in ("", repair.line):
            yield repair
        else:
            others.append(repair)
    yield from others


def _plainest(source: Source, retrial: Retrial, repair: Repair) -> Slip:
    """A change may help only because it disables its line. Then that line is one too many."""
    line = repair.name != "wrong-indentation" and repair.line
    removals = (each for each in repairs_of(source, [extra_line]) if each.line == line)
    best = next((x for x in removals if retrial.effect(source, x.edits) is Effect.CURES), repair)
    return Slip(best.name, best.advice, best.line, is_guess=best.is_guess)


def _watch(source: Source, retrial: Retrial) -> set[ast.AST]:
    """Run the failed check to see what each expression holds. Return those that never ran."""
    held: dict[ast.AST, Any] = {}
    nodes = [
        node
        for scope in source.scopes
        for node in scope.every(ast.expr)
        if isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        and not isinstance(node, ast.Starred)
    ]

    def reach(number: int) -> Callable[[Any], Any]:
        held[nodes[number]] = UNKNOWN
        return lambda value: held.update({nodes[number]: value}) or value

    edits: Edits = {
        node: ast.Call(ast.Call(ast.Name("_reach", ast.Load()), [ast.Constant(n)], []), [node], [])
        for n, node in enumerate(nodes)
    }
    answer = source.edited(edits, _reach=reach)
    run_check(retrial.failed, answer, workers=retrial.workers, steps=TRIAL_STEPS)
    for scope in source.scopes:
        scope.watched = held
    return set(nodes) - held.keys()

"""Testing a suspected slip: repair it in a copy of the answer, and run the checks again."""

import ast
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import combinations, islice, pairwise
from typing import Any

from loaderlab.checking.explain import Endless, original
from loaderlab.checking.isolation import STEP_BUDGET, STEPS_A_LINE, silenced
from loaderlab.checking.outcome import Check, Outcome, run_check
from loaderlab.checking.slips.scope import Scope
from loaderlab.checking.slips.source import Edits, Slip, Source
from loaderlab.checking.verdict import Mistake

# Counted, not timed, so that every machine gives the same diagnosis.
MOST_REPAIRS, MOST_WITH_WORKERS = 24, 3
STEPS_TO_START = 600
# A wrong repair can make a loop endless, so it is stopped sooner than an answer is.
TRIAL_STEPS = STEP_BUDGET // 10
# Code that nobody wrote must not delete files or start programs.
RISKY = {"rmtree", "unlink", "rmdir", "rename", "move", "os.remove", "os.replace", "os.system"}
RISKY |= {"shutil", "subprocess"}
SimpleStatement = ast.Assign | ast.AugAssign | ast.Expr


class Effect(IntEnum):
    NONE = 0
    CHANGES = 1  # The check that failed now fails in another way.
    HELPS = 2  # It passes, and so do those that passed before.
    CURES = 3  # Every check passes.


@dataclass(frozen=True)
class Repair(Slip):
    """The more often right code looks like this slip, the greater the effect that it `needs`."""

    edits: Edits
    needs: Effect = Effect.CURES


def repair_of(
    name: str, advice: str, scope: Scope, old: Any, new: Any, needs: Effect = Effect.CURES
) -> Repair:
    return Repair(name, advice, scope.line(old), {old: new}, needs)


Repairer = Callable[[Source, Scope], Iterable[Repair]]


@dataclass
class Retrial:
    """An answer passed some of the checks, and the first that it `failed` raised `error`."""

    checks: Sequence[Check]
    passed: Sequence[Check]
    failed: Check
    error: BaseException
    workers: bool
    spent: int = 0

    def confirmed(self, source: Source, repairers: Iterable[Repairer]) -> Slip | None:
        """The slip whose repair does the most good, if any does enough."""
        if uses_any(source, RISKY) or _has_power(source.definitions):
            return None
        best, greatest = None, Effect.NONE
        most = MOST_WITH_WORKERS if self.workers else MOST_REPAIRS
        safe = (x for x in repairs_of(source, repairers) if not _has_power(x.edits.values()))
        for repair in islice(safe, most):
            effect = self.effect(source, repair.edits)
            if effect >= repair.needs and effect > greatest:
                best, greatest = repair, effect
            if effect is Effect.CURES:
                break
        # Defining the answer again also clears what it has stored, which may be what helped.
        return best if best and self.effect(source, {}) < greatest else None

    def effect(self, source: Source, edits: Edits) -> Effect:
        try:
            with silenced():
                answer = source.edited(edits)
        except Exception:
            return Effect.NONE
        if error := (again := self._run(self.failed, answer, TRIAL_STEPS)).error:
            return Effect.CHANGES if self._is_progress(error) else Effect.NONE
        if any(self._run(check, answer).error for check in self.passed):
            return Effect.NONE
        rest = [check for check in self.checks if check not in (self.failed, *self.passed)]
        # A pass with a remark often goes around the fault, as when one worker does all the work.
        is_partial = again.remark or any(self._run(check, answer).error for check in rest)
        return Effect.HELPS if is_partial else Effect.CURES

    def _run(self, check: Check, answer: Any, steps: int = STEP_BUDGET) -> Outcome:
        outcome = run_check(check, answer, workers=self.workers, steps=steps)
        self.spent += STEPS_TO_START + outcome.steps // (STEPS_A_LINE if outcome.was_stopped else 1)
        return outcome

    def _is_progress(self, error: BaseException) -> bool:
        before, now = original(self.error), original(error)
        newly_crashes = isinstance(before, Mistake) and not isinstance(now, Mistake)
        return not newly_crashes and not isinstance(now, Endless) and _gist(now) != _gist(before)


def _has_power(trees: Iterable[Any]) -> bool:
    """A power such as `2 ** seed` takes hours in one step, which no step budget can stop."""
    nodes = (node for tree in trees if isinstance(tree, ast.AST) for node in ast.walk(tree))
    for node in nodes:
        match node:
            case (
                ast.BinOp(op=ast.Pow() | ast.LShift(), right=exponent)
                | ast.AugAssign(op=ast.Pow() | ast.LShift(), value=exponent)
                | ast.Call(func=ast.Name(id="pow"), args=[_, exponent])
            ) if any(isinstance(part, ast.Name) for part in ast.walk(exponent)):
                return True
    return False


def _gist(error: BaseException) -> object:
    return type(error), str(error), getattr(error, "comparison", None)


def repairs_of(source: Source, repairers: Iterable[Repairer]) -> Iterator[Repair]:
    for repairer in repairers:
        repairs = [repair for scope in source.scopes for repair in repairer(source, scope)]
        yield from repairs
        # Whoever makes a slip once may well make it again.
        for group in _related(repairs):
            together = {old: new for repair in group for old, new in repair.edits.items()}
            if len(group) > 1 and len(together) == sum(len(repair.edits) for repair in group):
                yield replace(group[0], edits=together, needs=Effect.CURES)


def _related(repairs: list[Repair]) -> Iterator[Sequence[Repair]]:
    """The suspicious ones, those with the same advice, and two that are near each other."""
    alike, lines = defaultdict(list), []
    for repair in repairs:
        alike[repair.advice if repair.needs is Effect.CURES else ""].append(repair)
        lines += [(repair, old.lineno) for old in repair.edits if isinstance(old, SimpleStatement)]
    yield from alike.values()
    yield from (pair for group in alike.values() if len(group) > 2 for pair in pairwise(group))
    yield from ((a, b) for (a, one), (b, other) in combinations(lines, 2) if other == one + 1)


def uses_any(source: Source, names: set[str]) -> bool:
    used = set()
    for scope in source.scopes:
        used |= {name.id for name in scope.names}
        for node in scope.every(ast.Attribute):
            used |= {node.attr, f"{getattr(node.value, 'id', '')}.{node.attr}"}
    return bool(used & names)

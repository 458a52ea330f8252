"""Repairs that are written as `pattern -> replacement`, in which a word in capitals is a part."""

import ast
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from inspect import isclass, isroutine
from itertools import pairwise, permutations, product
from typing import Any

import numpy as np
import torch
from torch.utils.data import DataLoader

from loaderlab.checking.slips.retrial import Effect, Repair
from loaderlab.checking.slips.scope import Scope, text
from loaderlab.checking.slips.source import Edits, Source, changed, code, copied
from loaderlab.checking.slips.variables import own_names
from loaderlab.checking.slips.waste import wasted

Test = Callable[[Any, Scope], bool]


def holding(kind: Any) -> Test:
    return lambda node, scope: isinstance(scope.held(node), kind)


def _is_axis(node: Any, scope: Scope) -> bool:
    parent: Any = scope.parents[node]
    taker = getattr(getattr(parent, "func", getattr(parent, "value", None)), "attr", "")
    takers = "dim", "axis", "shape", "size", "squeeze", "unsqueeze", "flip", "sum", "mean", "argmax"
    return type(scope.held(node)) is int and getattr(parent, "arg", taker) in takers


def _is_option(node: Any, scope: Scope) -> bool:
    """Whether it is a bare value that means little without its name, as in `shuffle=True`."""
    return isinstance(node, ast.Constant) and isinstance(scope.parents[node], ast.keyword)


def _is_used(function: Any, scope: Scope) -> bool:
    """Whether the result of its call is given to another call, or stored, and is no bool."""
    call = scope.parents[function]
    is_kept = isinstance(scope.parents.get(call), ast.Call | ast.keyword | ast.Assign)
    return is_kept and not isinstance(scope.held(call), bool)


def _is_iterator(node: Any, scope: Scope) -> bool:
    """A loop or a call usually reads a `zip` or a generator at once, so those must be stored."""
    maker = getattr(getattr(node, "func", None), "id", "")
    is_stored = isinstance(scope.parents[node], ast.Assign | ast.Expr)
    is_lazy = maker in ("zip", "enumerate") or isinstance(node, ast.GeneratorExp)
    return maker in ("map", "filter") or (is_lazy and is_stored)


PARTS: dict[str, Test] = {
    **dict.fromkeys("ABCD", lambda *_: True),
    "UNUSED": lambda node, scope: text(node) in wasted(scope.source, scope),
    "TEXT": lambda node, _: isinstance(getattr(node, "value", None), str),
    "WORD": lambda node, _: isinstance(node, ast.Constant | ast.Name),
    "VAR": lambda node, _: isinstance(node, ast.Name | ast.Attribute | ast.Subscript),
    "ERROR": lambda node, _: getattr(getattr(node, "func", node), "id", "").endswith("Error"),
    "OBJECT": lambda node, scope: isclass(scope.resolve(getattr(node, "func", None))),
    "YIELDED": lambda _, scope: bool(scope.every(ast.Yield | ast.YieldFrom)),
    "ITERATOR": _is_iterator,
    "LOOPED": lambda node, scope: scope.is_part(node, "iter"),
    "TEST": lambda node, scope: scope.is_part(node, "test"),
    # The rest go by what the part held when the answer ran, so only a search can use them.
    "AXIS": _is_axis,
    "VALUE": lambda node, scope: scope.is_value(node),
    "DICT": holding(dict),
    "GENERATOR": holding(torch.Generator),
    "INDEX": lambda node, scope: type(scope.held(node)) is int and isinstance(node, ast.Name),
    "FUNCTION": lambda node, scope: isroutine(scope.held(node)) and _is_used(node, scope),
    "UNCALLED": lambda node, scope: isroutine(scope.held(node)) and not scope.is_part(node, "func"),
    "SERIES": lambda node, scope: hasattr(scope.held(node), "iloc"),
    "LIST": holding(list | tuple | set | range),
    "SEQUENCE": lambda node, scope: getattr(scope.held(node), "ndim", 1) == 1,  # not a table
    "LOADER": holding(DataLoader),
    "MASK": lambda node, scope: "bool" in str(getattr(scope.held(node), "dtype", "")),
    "NUMBER": lambda node, scope: type(scope.held(node)) in (int, float),
    "SEVERAL": lambda node, scope: hasattr(type(scope.held(node)), "__getitem__"),
    "TENSOR": holding(torch.Tensor),
    "ARRAY": holding(torch.Tensor | np.ndarray),
}


class Rule:
    """A kind of slip. `<->` is a rewrite in every direction, and `;` parts several rewrites.

    A replacement may hold `OWN`, for each of the function's variables, or `SPARE`, for each that
    nothing reads. The advice may show a part as `{A}`, and all that was matched as `{it}`.
    """

    def __init__(self, name: str, rewrites: str, advice: str, needs: Effect = Effect.CURES) -> None:
        self.name, self.advice, self.needs = name, advice, needs
        self.rewrites: list[tuple[ast.AST, str]] = []
        for rewrite in rewrites.split("; "):
            sides = rewrite.replace("<->", "->").split(" -> ")
            for old, new in permutations(sides, 2) if "<->" in rewrite else pairwise(sides):
                pattern = code(old)
                are_values = isinstance(pattern, ast.Expr) and isinstance(code(new), ast.Expr)
                self.rewrites.append((pattern.value if are_values else pattern, new))

    def __call__(self, source: Source, scope: Scope) -> Iterator[Repair]:
        for pattern, new in self.rewrites:
            kind: Any = ast.expr if getattr(pattern, "id", "") in PARTS else type(pattern)
            names = wasted(source, scope) if "SPARE" in new else ["_"]
            names = own_names(source, scope, "") if "OWN" in new else names
            repairs = []
            for own, node in product(names, scope.every(kind)):
                parts = dict.fromkeys(("OWN", "SPARE"), code(own).value)
                if _fits(pattern, node, scope, parts):
                    whole = scope.parents[node] if _is_option(node, scope) else node
                    words = {key: text(part) for key, part in (parts | {"it": whole}).items()}
                    advice, edits = self.advice.format(**words), {node: _made(node, new, parts)}
                    repairs.append(Repair(self.name, advice, scope.line(node), edits, self.needs))
            yield from repairs
            if len(repairs) == 2:  # Whoever makes a slip once may well make it twice.
                yield replace(repairs[0], edits={**repairs[0].edits, **repairs[1].edits})


def _fits(pattern: Any, node: Any, scope: Scope, parts: dict[str, Any]) -> bool:
    if isinstance(pattern, ast.Name) and pattern.id in PARTS:
        if not (isinstance(node, ast.expr) and PARTS[pattern.id](node, scope)):
            return False
        return text(parts.setdefault(pattern.id, node)) == text(node)
    if type(pattern) is not type(node):
        return False
    pairs: Iterable[tuple[Any, Any]]
    if isinstance(pattern, ast.AST):
        fields = (name for name in pattern._fields if name not in ("ctx", "keywords", "simple"))
        pairs = ((getattr(pattern, name), getattr(node, name, None)) for name in fields)
    elif isinstance(pattern, list) and len(pattern) == len(node):
        pairs = zip(pattern, node)
    else:
        return pattern == node
    return all(_fits(one, other, scope, parts) for one, other in pairs)


def _made(node: Any, new: str, parts: dict[str, Any]) -> Any:
    """The replacement, with the matched parts filled in."""
    blank = code(new).value if isinstance(node, ast.expr) else code(new)
    gaps = [gap for gap in ast.walk(blank) if isinstance(gap, ast.Name) and gap.id in parts]
    filled: Edits = {gap: _in_place_of(gap, parts[gap.id]) for gap in gaps}
    made = copied(blank, filled, intact=lambda part: part in filled.values())
    if isinstance(blank, ast.Call) and node not in parts.values():
        made.keywords += getattr(node, "keywords", [])
    return _in_place_of(node, made)


def _in_place_of(old: Any, new: Any) -> Any:
    """A copy of the new node that is read or assigned to, as the old one was."""
    has_context = hasattr(old, "ctx") and hasattr(new, "ctx")
    return changed(new, ctx=old.ctx) if has_context else changed(new)

"""Slips in a whole statement: where it stands, and what becomes of its result."""

import ast
import re
from collections.abc import Container, Iterator
from itertools import combinations, islice, pairwise, product
from typing import Any

from loaderlab.checking.slips.retrial import Effect, Repair, repair_of
from loaderlab.checking.slips.scope import Scope, name_bound_by, text
from loaderlab.checking.slips.source import Edits, Slip, Source, changed, code
from loaderlab.checking.slips.variables import is_data

Loop = ast.For | ast.While
KEEPS_A_VALUE = ast.Assign | ast.Return | ast.Yield | ast.For | ast.Call | ast.Dict | ast.Tuple

GIVE_NONE = {"append", "extend", "insert", "print", "remove", "reverse", "seed", "shuffle", "sort"}
# These are called for their effect, so nothing is lost with their result.
IN_PLACE = GIVE_NONE | {
    "add_image", "add_scalar", "backward", "clear", "close", "discard", "eval", "manual_seed",
    "pop", "put", "seek", "set_epoch", "start", "step", "train", "update", "zero_grad",
}  # fmt: skip
NEVER_IN_PLACE = r"\.(clamp|div|drop|flip|float|map|mul|permute|reshape|squeeze|strip|sub|to)\("
# What it means for a line to stand just after a block, and to stand inside it.
EDGES: dict[type, tuple[str, str]] = {
    **dict.fromkeys(
        (ast.For, ast.While),
        ("after the loop, so it does not repeat with it.", "inside the loop, so it repeats."),
    ),
    ast.If: ("after the `if`, so it always runs.", "inside the `if`, so it does not always run."),
    ast.With: ("after the end of the `with` block.", "inside the `with` block."),
}


def return_in_loop(source: Source, scope: Scope) -> Iterator[Repair]:
    advice = (
        "This `return` is inside your loop, so your function ends before the loop can repeat. "
        "Look at its indentation."
    )
    for loop in scope.every(Loop):
        inner = loop
        while isinstance(inner.body[-1], Loop | ast.With | ast.If):
            inner = inner.body[-1]
        for start in range(len(inner.body) - 1, 0, -1)[:3]:
            if isinstance((tail := inner.body[start:])[-1], ast.Return):
                for end in dict.fromkeys([loop, scope.node.body[-1]]):
                    moved: Any = dict.fromkeys(tail, ast.Pass()) | {end: [end, *map(changed, tail)]}
                    yield Repair(
                        "return-in-loop", advice, scope.line(tail[-1]), moved, Effect.HELPS
                    )


def result_discarded(source: Source, scope: Scope) -> Iterator[Repair]:
    last = scope.node.name != "__init__" and scope.node.body[-1]  # It may lack a `return`.
    for statement in scope.every(ast.Expr):
        value = statement.value
        name = text(value.func).rpartition(".")[2] if isinstance(value, ast.Call) else ""
        is_in_place = name in IN_PLACE and not text(value).startswith("np.append")
        has_effect = is_in_place or name.endswith("_") or statement is last
        most = 1 if name == "add" else 2  # A set's `add` is not meant to change its argument.
        subjects = [] if has_effect else list(dict.fromkeys(_subjects(value, scope)))[:most]
        is_method = is_in_place and f".{name}(" in text(value)
        for target in subjects + ([] if is_method else _meant_targets(statement, scope)):
            assignment = changed(code(f"{target} = 0"), value=value)
            advice = (
                f"This line makes a new value, but does not keep it, so `{target}` stays as it "
                "was. Assign the result."
            )
            yield repair_of("result-discarded", advice, scope, statement, assignment, Effect.HELPS)


def _meant_targets(line: ast.Expr, scope: Scope) -> list[str]:
    """Names that the function reads later and never sets, or sets to the same value elsewhere."""
    unset = [x.id for x in scope.outside_reads if x.lineno > line.lineno and is_data(scope, x.id)]
    twins = [x for x in scope.every(ast.Assign) if text(x.value) == text(line.value)]
    both = [", ".join(unset[:2])] if unset[1:] else []
    return [*unset[:1], *both, *(text(twin.targets[0]) for twin in twins)]


def indentation(source: Source, scope: Scope, blocks: Any = Loop) -> Iterator[Repair]:
    """A line at the edge of a block that belongs on the other side of that edge."""

    def repair(moved: list[ast.stmt], old: ast.stmt, now: list[ast.stmt], where: str) -> Repair:
        advice = f"This line is {where} Look at its indentation."
        advice += " The same holds for the next line." * (len(moved) > 1)
        edits: Edits = {**dict.fromkeys(moved, ast.Pass()), old: now}
        return Repair("wrong-indentation", advice, scope.line(moved[0]), edits)

    for block in scope.blocks:
        for place, node in enumerate(block, 1):
            if not isinstance(node, blocks):
                continue
            part = "orelse" if getattr(node, "orelse", None) else "body"
            lines, (outside, inside) = getattr(node, part), EDGES[type(node)]
            for count in 1, 2, 3:
                after, last = block[place : place + count], lines[-count:]
                if len(after) == count and not isinstance(after[-1], ast.Return):
                    longer = changed(node, **{part: [*lines, *map(changed, after)]})
                    yield repair(after, node, [longer], outside)
                if len(lines) + (part == "orelse") > count and not any(
                    _belongs_in(node, line) for line in last
                ):
                    yield repair(last, node, [node, *map(changed, last)], inside)
            where = "inside the loop, so it starts again every time that the loop repeats."
            fixed = [x for x in lines if isinstance(node, Loop) and _is_fixed_value(x, scope)]
            for moved in (*([line] for line in fixed), *map(list, pairwise(fixed))):
                yield repair(moved, node, [*map(changed, moved), node], where)


def never_reset(source: Source, scope: Scope) -> Iterator[Repair]:
    for block, line in product(scope.every(Loop | ast.If), scope.every(ast.Assign)):
        if line.lineno < block.lineno and not _uses(line.value, scope.variables):
            advice = f"This line runs only once. Should it run again under `{scope.line(block)}`?"
            for body in [changed(line), *block.body], [*block.body, changed(line)]:
                edits: Edits = {block: changed(block, body=body)}
                yield Repair("wrong-indentation", advice, scope.line(line), edits)


def _belongs_in(loop: ast.stmt, line: ast.stmt) -> bool:
    """Whether the line uses the loop's item. A `return` is left to `return_in_loop`."""
    item = set(map(name_bound_by, ast.walk(getattr(loop, "target", ast.Pass()))))
    return _uses(line, item) or (isinstance(loop, Loop) and isinstance(line, ast.Return))


def _is_fixed_value(line: ast.stmt, scope: Scope) -> bool:
    """Whether it assigns a value that depends on none of the function's own variables."""
    own = set(scope.variables) - set(scope.parameters)
    return isinstance(line, ast.Assign) and not _uses(line.value, own)


def _uses(node: ast.AST, names: Container[str | None]) -> bool:
    return any(getattr(part, "id", "") in names for part in ast.walk(node))


def none_kept(source: Source, error: BaseException) -> Slip | None:
    """`rows = rows.sort()`, in an answer that failed over a `None`."""
    for scope in source.scopes if "None" in str(error) else ():
        for call in scope.every(ast.Call):
            name = getattr(call.func, "attr", getattr(call.func, "id", ""))
            is_kept = isinstance(scope.parents[call], KEEPS_A_VALUE)
            # `np.append` and `torch.sort` do return a value.
            is_for_arrays = name in ("append", "insert", "sort") and scope.resolve(call.func)
            if is_kept and name in GIVE_NONE and not is_for_arrays:
                advice = f"`{name}` returns `None`. Call it on its own line, and keep no result."
                return Slip("unexpected-none", advice, scope.line(call))
    return None


def remark_on_statements(source: Source, scope: Scope) -> Iterator[str]:
    for repair in islice(result_discarded(source, scope), 1):
        if re.search(NEVER_IN_PLACE, repair.line) and not re.search(r"inplace|_\(", repair.line):
            yield f"`{repair.line}` makes a new value, and your code does not keep it."
    for first, second in combinations(scope.every(ast.For), 2):
        inside = set(ast.walk(first))
        if second in inside and (item := text(first.target)) == text(second.target) != "_":
            yield f"Your inner loop overwrites `{item}`, the variable of the outer loop."
        elsewhere = {*scope.parameters, *(name_bound_by(x) for x in scope.names if x not in inside)}
        for name in {*map(name_bound_by, inside)} - elsewhere if second not in inside else ():
            if _uses(second, [name]):
                yield f"In your second loop, `{name}` still has its last value from the first loop."


def _subjects(node: ast.AST, scope: Scope) -> Iterator[str]:
    """What a line such as `image.flip(2)` may have been meant to change, from left to right."""
    match node:
        case ast.Name(id=name) if name in scope.variables and name != "self":
            yield name
        case ast.Attribute(value=ast.Name(id="self")):
            yield text(node)
        case ast.Subscript(value=whole):
            yield from (*_subjects(whole, scope), text(node))
        case ast.Call(func=ast.Name() | ast.Attribute(value=ast.Name(id="self"))):
            for argument in node.args:
                yield from _subjects(argument, scope)
        case ast.Yield() | ast.YieldFrom():
            return
        case _:
            for part in ast.iter_child_nodes(node):
                yield from _subjects(part, scope)

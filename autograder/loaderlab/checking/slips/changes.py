"""Small changes that no pattern describes: another variable, key or order, one step less."""

import ast
import inspect
from collections.abc import Iterator
from difflib import get_close_matches
from functools import partial
from itertools import combinations, pairwise
from typing import Any

from loaderlab.checking.slips.retrial import Repair, SimpleStatement, repair_of
from loaderlab.checking.slips.scope import UNKNOWN, Scope, parameters_of, text
from loaderlab.checking.slips.source import Edits, Source, changed, code, copied
from loaderlab.checking.slips.variables import own_names
from loaderlab.checking.slips.waste import wasted

NO_ELIF = "This `if` is tested even when the one above was true. An `elif` is not."
NO_ELSE = "This line also runs when the `if` above it was true. Is an `else` missing?"


def other_variable(source: Source, scope: Scope, signs: int) -> Iterator[Repair]:
    """Each variable in place of another, with that many `signs`: a close name, a likely role."""
    variables = scope.every(ast.Name | ast.Attribute)
    kinds = {text(node): type(scope.held(node)) for node in variables if scope.is_value(node)}
    born = {name.id: name.lineno for name in sorted(scope.names, key=lambda name: -name.lineno)}
    born |= dict.fromkeys(scope.parameters, 0)
    repairs = []
    for node in variables:
        is_set = isinstance(node.ctx, ast.Store)
        names = own_names(source, scope, old := text(node))
        is_bare_self = old == "self" and not isinstance(scope.parents[node], ast.Attribute)
        if not (old in names or is_bare_self) or scope.is_part(node, "target"):
            continue
        is_only_use = [name.id for name in scope.reads].count(old) == 1
        if is_only_use and not is_set and old not in scope.parameters:
            continue  # To leave it unused would only go around the fault.
        names = [own for own in names if own != old and born.get(own, 0) <= node.lineno]
        for rank, own in enumerate(names):
            is_likely = not is_set and (rank == 0 or kinds.get(own) is kinds.get(old))
            if signs == is_likely + (is_likely and old.rstrip("s") == own.rstrip("s")):
                where = text(scope.parents[node]).partition("\n")[0]
                advice = f"In `{where}`, `{old}` is the wrong variable. Did you mean `{own}`?"
                new = changed(code(own).value, ctx=node.ctx)
                repairs.append((rank, repair_of("wrong-variable", advice, scope, node, new)))
    return (repair for _, repair in sorted(repairs, key=lambda pair: pair[0]))


def variable_for_value(source: Source, scope: Scope) -> Iterator[Repair]:
    """A fixed or computed value, where a variable of the same type was meant."""
    names = own_names(source, scope, "")
    variables = [node for node in scope.values if text(node) in names]
    kinds = {text(node): type(scope.held(node)) for node in variables}
    for node in scope.every(ast.Constant | ast.Call | ast.BinOp | ast.Subscript):
        maker = getattr(node, "func", node)
        if text(maker) in source.defined_in_own_cell:
            continue
        is_made_anew = inspect.isclass(scope.resolve(maker))
        for own, kind in kinds.items():
            if type(scope.held(node)) is kind is not type(UNKNOWN) or is_made_anew:
                advice = f"`{text(node)}` is not the value that you need. Compare it with `{own}`."
                yield repair_of("wrong-variable", advice, scope, node, code(own).value)


def other_key(source: Source, scope: Scope) -> Iterator[Repair]:
    constants = [node.value for each in source.scopes for node in each.every(ast.Constant)]
    words = [word for word in constants if type(word) is str]
    for node in scope.values:
        if isinstance(held := scope.held(node), dict):
            advice = f"`{text(node)}` is a whole dict. Under which key is the value that you need?"
            for key in list(held)[:12]:
                item = ast.Subscript(node, ast.Constant(key), ast.Load())
                yield repair_of("wrong-slice", advice, scope, node, item)
        elif isinstance(node, ast.Constant) and isinstance(held, str):
            advice = f"The text {text(node)} is not exactly right. Each character counts, also a "
            advice += "dot, a space or a capital. Print the value that it has to match."
            for new in f".{held}", held.strip(" ."), held.swapcase():
                yield repair_of("misspelled-name", advice, scope, node, ast.Constant(new))
            siblings = {*map(text, filter(None, getattr(scope.parents[node], "keys", ())))}
            for word in (word for word in words[:8] if repr(word) not in siblings):
                advice = f"Is {text(node)} the right text in this line? Elsewhere you use {word!r}."
                yield repair_of("misspelled-name", advice, scope, node, ast.Constant(word))
        elif isinstance(node, ast.Attribute) and held is UNKNOWN:
            advice = f"A dot looks for an attribute `{node.attr}`. For a column or key, use `[ ]`."
            for key in node.attr, repr(node.attr):
                item = ast.Subscript(node.value, code(key).value, ast.Load())
                yield repair_of("wrong-brackets", advice, scope, node, item)
    for group in scope.every(ast.List | ast.Tuple | ast.Set):
        if group.elts and all(type(getattr(each, "value", 0)) is str for each in group.elts):
            advice = f"Compare `{text(group)}` with a real suffix. Does that start with a dot?"
            dotted = [ast.Constant(f".{each.value}") for each in group.elts]
            yield repair_of("misspelled-name", advice, scope, group, changed(group, elts=dotted))


def similar_function(source: Source, scope: Scope) -> Iterator[Repair]:
    for node in scope.every(ast.Attribute):
        owner, kind = scope.held(node.value), type(scope.held(node))
        known = [key for key in dir(owner) if key[-1] != "_" and key.lower() != node.attr.lower()]
        # A small object, such as a path or an encoding, has few values of one type.
        is_small = len(known) < 80 and not callable(scope.held(node)) and text(node.value) != "self"
        alike = [each for each in known if is_small and type(getattr(owner, each, None)) is kind]
        for near in get_close_matches(node.attr, known, n=3, cutoff=0.8) + alike:
            advice = f"`{node.attr}` and `{near}` are not the same. Which one do you need?"
            yield repair_of("wrong-function", advice, scope, node, changed(node, attr=near))


def misplaced_argument(source: Source, scope: Scope, after: int) -> Iterator[Repair]:
    """An argument that follows `after` others without a name, and so means something else."""
    for call in (call for call in scope.every(ast.Call) if len(call.args) > after):
        if len(call.args) > len(names := list(options := parameters_of(scope.resolve(call.func)))):
            continue
        (*first, last), taken = call.args, names[len(call.args) - 1]
        if text(last) != taken and options[taken] is not inspect.Parameter.empty:
            advice = f"In this position, `{text(call.func)}` takes `{text(last)}` as its argument "
            advice += f"`{taken}`. Write the name of the argument that you mean."
            for name in get_close_matches(text(last), names[len(call.args) :], n=12, cutoff=0):
                new = changed(call, args=first, keywords=[*call.keywords, ast.keyword(name, last)])
                yield repair_of("wrong-arguments", advice, scope, call, new)


def missing_argument(source: Source, scope: Scope) -> Iterator[Repair]:
    for call in scope.every(ast.Call):
        options = list(parameters_of(scope.held(call.func)).items())[len(call.args) :]
        # Among dozens of options, as in pandas, one often hides the fault by chance.
        for name, default in options if len(options) < 20 else ():
            values = [own for own in own_names(source, scope, name) if own.endswith(name)]
            values += [f"{not default}"] * (type(default) is bool)
            for value in values + wasted(source, scope):
                advice = f"This call of `{text(call.func)}` does not get `{name}`."
                new = changed(call, keywords=[*call.keywords, ast.keyword(name, code(value).value)])
                yield repair_of("wrong-arguments", advice, scope, call, new)


def other_order(source: Source, scope: Scope) -> Iterator[Repair]:
    for node in scope.every(ast.Tuple | ast.List | ast.Call):
        for one, other in combinations(node.args if isinstance(node, ast.Call) else node.elts, 2):
            advice = f"`{text(one)}` and `{text(other)}` are in the wrong order."
            edits: Edits = {one: changed(other), other: changed(one)}
            yield Repair("arguments-swapped", advice, scope.line(node), edits)
    for block in scope.blocks:
        for one, other in pairwise(line for line in block if not isinstance(line, ast.Return)):
            advice = f"This line runs too early. It belongs after `{scope.line(other)}`."
            edits = {one: changed(other), other: changed(one)}
            yield Repair("lines-swapped", advice, scope.line(one), edits)


def other_branch(source: Source, scope: Scope) -> Iterator[Repair]:
    advice = "`if` tests once. `while` tests again after each round. Which does this line need?"
    for node in scope.every(ast.If | ast.While):
        kind = ast.While if isinstance(node, ast.If) else ast.If
        yield repair_of("wrong-loop", advice, scope, node, kind(**vars(node)))
    for one, other in (pair for block in scope.blocks for pair in pairwise(block)):
        if isinstance(one, ast.If) and not one.orelse:
            edits: Edits = {one: changed(one, orelse=[changed(other)]), other: ast.Pass()}
            advice = NO_ELIF if isinstance(other, ast.If) else NO_ELSE
            yield Repair("wrong-condition", advice, scope.line(other), edits)


def extra_step(source: Source, scope: Scope) -> Iterator[Repair]:
    without = partial(_without, scope)
    helpers = source.defined_in_own_cell  # To skip a faulty one is no cure.
    passed_on = {f"{name}={name}" for name in scope.parameters}
    for call in scope.every(ast.Call):
        if isinstance(method := call.func, ast.Attribute) and not scope.resolve(method):
            yield without(f".{method.attr}", call, method.value)
        elif not isinstance(scope.held(call), bool) and text(method) not in helpers:
            yield from (without(f"{text(method)}(...)", call, kept) for kept in call.args)
        # To ignore an argument such as `batch_size` would only go around the fault.
        extras = (x for x in call.keywords if text(x) not in passed_on)
        yield from (without(text(keyword), keyword, []) for keyword in extras)
    for node in scope.every(ast.BinOp):
        yield without(text(node.right), node, node.left)
        yield without(text(node.left), node, node.right)
    for node in scope.every(ast.BoolOp):
        for extra in node.values:
            rest = [each for each in node.values if each is not extra]
            yield without(text(extra), node, changed(node, values=[*rest, rest[-1]]))
    for node in scope.every(ast.Attribute):
        if scope.is_value(node):
            yield without(f".{node.attr}", node, node.value)
    for node in scope.every(ast.Subscript):
        yield without(text(node).removeprefix(text(node.value)), node, node.value)
    for group in scope.every(ast.List):
        yield from (without(text(item), item, []) for item in group.elts)
    yield from extra_line(source, scope)
    for line in scope.every(ast.If | ast.With):
        yield without(scope.line(line), line, line.body)


def extra_line(source: Source, scope: Scope) -> Iterator[Repair]:
    for line in scope.every(SimpleStatement | ast.Break | ast.If | ast.For | ast.While):
        yield _without(scope, scope.line(line), line, getattr(line, "orelse", None) or ast.Pass())


def _without(scope: Scope, step: str, old: Any, new: Any) -> Repair:
    advice = f"The trouble comes from `{step}`. What does it do here, and do you need it?"
    return repair_of("extra-step", advice, scope, old, new)


def last_part_only(source: Source, scope: Scope) -> Iterator[Repair]:
    """`a + b[:n]` or `a * b.sum()`, where the slice or method was meant for the whole."""
    for node in scope.every(ast.BinOp | ast.Compare):
        last = getattr(node, "right", None) or node.comparators[-1]
        if isinstance(step := getattr(last, "func", last), ast.Attribute | ast.Subscript):
            whole = changed(step, value=copied(node, {last: step.value}, lambda _: False))
            new = whole if step is last else changed(last, func=whole)
            advice = f"`{text(last).removeprefix(text(step.value))}` applies only to "
            advice += f"`{text(step.value)}`. To apply it to both sides together, add parentheses."
            yield repair_of("operator-precedence", advice, scope, node, new)

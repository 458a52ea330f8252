"""The learner's code as syntax trees, found through linecache, and edited copies of it."""

import ast
import inspect
import linecache
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from types import FunctionType
from typing import Any

from loaderlab.checking.explain import is_learners
from loaderlab.checking.slips.scope import Definition, Scope, name_bound_by, text

# Each node that is to be replaced, and the node or the statements that take its place.
Edits = Mapping[ast.AST, ast.AST | list[ast.stmt]]


@dataclass(frozen=True)
class Slip:
    name: str | None
    advice: str
    line: str
    needs_symptom: bool = field(default=True, kw_only=True)
    is_guess: bool = field(default=False, kw_only=True)  # Then the check's own advice stays.


class Source:
    """An answer's definition, and those of the notebook's functions and classes that it uses."""

    def __init__(self, answer: Any) -> None:
        function = _own_function(answer)
        self._answer = answer
        self.filename = function.__code__.co_filename if function else ""
        self.namespace: dict[str, Any] = function.__globals__ if function else {}

    @cached_property
    def definitions(self) -> dict[Definition, str]:
        """Each with its file name, the answer first. Empty if the answer's text can't be found."""
        found: dict[Definition, str] = {}
        waiting = [self._answer]
        while waiting:
            value = waiting.pop()
            function = _own_function(value)
            if not function or function.__globals__ is not self.namespace:
                continue
            node = _definition(value, function)
            if node and node not in found:
                found[node] = function.__code__.co_filename
                used = (part.id for part in ast.walk(node) if isinstance(part, ast.Name))
                waiting += [self.namespace.get(name) for name in dict.fromkeys(used)]
        return found

    @cached_property
    def scopes(self) -> list[Scope]:
        return [
            Scope(node, owner, filename, self)
            for owner, filename in self.definitions.items()
            for node in (owner.body if isinstance(owner, ast.ClassDef) else [owner])
            if isinstance(node, ast.FunctionDef)
        ]

    @cached_property
    def set_in_own_cell(self) -> set[str | None]:
        cell = parsed(self.filename).body
        plain = [node for node in cell if not isinstance(node, Definition)]
        return {name_bound_by(part) for node in plain for part in ast.walk(node)}

    @cached_property
    def defined_in_own_cell(self) -> list[str]:
        return [node.name for node in parsed(self.filename).body if isinstance(node, Definition)]

    @cached_property
    def defined_elsewhere(self) -> list[str]:
        """The functions and classes of other cells that the answer uses."""
        return [node.name for node in self.definitions if node.name not in self.defined_in_own_cell]

    def methods_beside(self, scope: Scope) -> list[Scope]:
        """All the methods of the scope's class. Empty for a plain function."""
        return [each for each in self.scopes if each.owner is scope.owner is not each.node]

    def attributes(self, scope: Scope) -> list[str]:
        """What the scope's class stores on `self`, and its methods."""
        methods = self.methods_beside(scope)
        stored = [
            node.attr
            for method in methods
            for node in method.every(ast.Attribute)
            if isinstance(node.ctx, ast.Store) and text(node.value) == "self"
        ]
        lines = [line for line in scope.owner.body if methods and isinstance(line, ast.Assign)]
        stored += [text(line.targets[0]) for line in lines]
        return list(dict.fromkeys([*stored, *(method.node.name for method in methods)]))

    def edited(self, edits: Edits, **more: Any) -> Any:
        """The answer, defined again with these edits, in a copy of the notebook's names."""
        namespace, touched = self.namespace | more, set()
        for node in edits:
            while node:
                touched.add(node)
                node = self.parents[node]

        def intact(node: ast.AST) -> bool:
            return node in self.parents and node not in touched

        for node, filename in reversed(self.definitions.items()):
            exec(
                compile(ast.Module([copied(node, edits, intact)], []), filename, "exec"), namespace
            )
        return namespace[next(iter(self.definitions)).name]

    @cached_property
    def parents(self) -> dict[ast.AST, Any]:
        nodes = [node for definition in self.definitions for node in ast.walk(definition)]
        parents = {child: node for node in nodes for child in ast.iter_child_nodes(node)}
        return parents | dict.fromkeys(self.definitions)


def parsed(filename: str) -> ast.Module:
    return _parse("".join(linecache.getlines(filename)))


def changed(node: Any, **fields: Any) -> Any:
    """A copy of the node with other values in these fields."""
    return type(node)(**vars(node) | fields)


@lru_cache(maxsize=1024)
def code(statement: str) -> Any:
    return ast.parse(statement).body[0]


@lru_cache(maxsize=64)
def _parse(text: str) -> ast.Module:
    try:
        return ast.parse(text)
    except SyntaxError:  # The file has been edited since it ran.
        return ast.Module([], [])


def _own_function(value: Any) -> FunctionType | None:
    """The function, or the class's first method, if the learner wrote it."""
    for part in vars(value).values() if inspect.isclass(value) else [value]:
        if inspect.isfunction(part):
            function = inspect.unwrap(part)
            if inspect.isfunction(function) and is_learners(function.__code__.co_filename):
                return function
    return None


def _definition(value: Any, function: FunctionType) -> Definition | None:
    first = function.__code__.co_firstlineno
    for node in _outer_definitions(parsed(function.__code__.co_filename)):
        start = min(part.lineno for part in (node, *node.decorator_list))
        if node.name == value.__qualname__ and start <= first <= (node.end_lineno or start):
            return node
    return None


def _outer_definitions(node: ast.AST) -> Iterator[Definition]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, Definition):
            yield child
        elif isinstance(child, ast.stmt):
            yield from _outer_definitions(child)


def copied(value: Any, edits: Edits, intact: Callable[[ast.AST], bool]) -> Any:
    """The tree with the edits made. It shares the `intact` parts, which saves most of the time."""
    if isinstance(value, list):
        copies = [copied(part, edits, intact) for part in value]
        return [part for copy in copies for part in (copy if isinstance(copy, list) else [copy])]
    if not isinstance(value, ast.AST) or intact(value):
        return value
    if value in edits:
        # A replacement may hold the node that it replaces.
        rest = {old: new for old, new in edits.items() if old is not value}
        return copied(edits[value], rest, intact)
    fields = {name: copied(part, edits, intact) for name, part in ast.iter_fields(value)}
    is_new = "lineno" in value._attributes and not hasattr(value, "lineno")
    return changed(value, **fields, **({"lineno": 1, "col_offset": 0} if is_new else {}))

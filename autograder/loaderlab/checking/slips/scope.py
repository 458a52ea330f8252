"""One function of the learner's: its parts, its names, and what they held when it ran."""

import ast
import builtins
import inspect
import linecache
from contextlib import suppress
from functools import cache, cached_property, lru_cache
from typing import Any

Definition = ast.FunctionDef | ast.ClassDef
# The value of an expression that raised, or that no run has been seen to reach.
UNKNOWN = object()
text = lru_cache(maxsize=4096)(ast.unparse)


class Scope:
    """One function or method. The functions inside it count as part of it."""

    def __init__(self, node: ast.FunctionDef, owner: Definition, filename: str, source: Any):
        self.node, self.owner, self.filename = node, owner, filename
        self.source, self.namespace = source, source.namespace
        self.parents: dict[ast.AST, Any] = source.parents
        self.nodes: list[Any] = [part for statement in node.body for part in ast.walk(statement)]
        self.parameters = [arg.arg for arg in ast.walk(node.args) if isinstance(arg, ast.arg)]
        self.watched: dict[ast.AST, Any] = {}
        self.every = cache(lambda kind: [node for node in self.nodes if isinstance(node, kind)])
        self.names = self.every(ast.Name)
        self.reads = [name for name in self.names if isinstance(name.ctx, ast.Load)]
        shared = {name for each in self.every(ast.Global) for name in each.names}
        bound = [*self.parameters, *filter(None, map(name_bound_by, self.nodes))]
        self.variables = [name for name in dict.fromkeys(bound) if name not in shared]
        self.outside_reads = [name for name in self.reads if name.id not in self.variables]

    def held(self, node: ast.AST) -> Any:
        """What the expression last held, if a run has been watched."""
        return self.watched.get(node, UNKNOWN)

    @cached_property
    def blocks(self) -> list[list[ast.stmt]]:
        nested = self.every(ast.For | ast.While | ast.With | ast.If | ast.Try | ast.FunctionDef)
        others = [node.orelse for node in self.every(ast.If) if node.orelse]
        return [self.node.body, *(node.body for node in nested), *others]

    @cached_property
    def values(self) -> list[ast.expr]:
        return [node for node in self.every(ast.expr) if self.is_value(node)]

    def is_value(self, node: ast.AST) -> bool:
        """Whether it is a variable, constant or result that is used, and no module or function."""
        return (
            isinstance(node, ast.Name | ast.Attribute | ast.Constant | ast.Subscript | ast.Call)
            and not isinstance(getattr(node, "ctx", None), ast.Store)
            and not isinstance(self.parents[node], ast.Expr | ast.Raise)
            and not (isinstance(node, ast.Attribute) and self.is_part(node, "func"))
            and not inspect.ismodule(self.resolve(node))
            and not callable(self.resolve(node))
            and getattr(node, "id", "") != "self"
        )

    def is_part(self, node: ast.AST, part: str) -> bool:
        return node is getattr(self.parents[node], part, None)

    def line(self, node: ast.stmt | ast.expr) -> str:
        return linecache.getline(self.filename, node.lineno).strip()

    def resolve(self, node: ast.AST | None) -> Any:
        """What a name such as `nn.Sigmoid` means outside the function, or else None."""
        if isinstance(node, ast.Name) and node.id not in self.variables:
            return self.namespace.get(node.id, getattr(builtins, node.id, None))
        if isinstance(node, ast.Attribute) and inspect.ismodule(base := self.resolve(node.value)):
            return vars(base).get(node.attr)
        return None


def name_bound_by(node: ast.AST) -> str | None:
    match node:
        case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name):
            return name
        case ast.FunctionDef() | ast.ClassDef() | ast.ExceptHandler():
            return node.name
        case ast.alias():
            return node.asname or node.name.partition(".")[0]
    return None


def parameters_of(function: Any) -> dict[str, Any]:
    """The name of each, and its default."""
    with suppress(TypeError, ValueError):
        return {name: each.default for name, each in inspect.signature(function).parameters.items()}
    return {}

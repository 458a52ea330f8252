"""One object, where each call, each instance or each name needs its own."""

import ast
from collections.abc import Iterable, Iterator

from loaderlab.checking.slips.retrial import Effect, Repair, repair_of
from loaderlab.checking.slips.scope import Scope, text
from loaderlab.checking.slips.source import Edits, Source, changed, code

Container = ast.List | ast.Dict | ast.Call


def shared_state(source: Source, scope: Scope) -> Iterator[Repair]:
    def made_anew(values: Iterable[tuple[str, ast.expr]], advice: str) -> Iterator[Repair]:
        if shared := {name: value for name, value in values if isinstance(value, Container)}:
            fresh = [code(f"{name} = {text(value)}") for name, value in shared.items()]
            edits: Edits = {(first := scope.node.body[0]): [*fresh, first]}
            advice = advice.format("` and `".join(shared).replace("self.", ""))
            line = scope.line(next(iter(shared.values())))
            yield Repair("shared-state", advice, line, edits, Effect.HELPS)

    defaults = scope.node.args.defaults
    named = zip(scope.parameters[-len(defaults) :], defaults)
    yield from made_anew(named, "A default is made once, so all calls share `{}`.")
    body = scope.owner.body if scope.node.name == "__init__" else ()
    stored = ((f"self.{text(x.targets[0])}", x.value) for x in body if isinstance(x, ast.Assign))
    yield from made_anew(stored, "All objects of the class share `{}`. Make it in `__init__`.")
    on_class = [each for each in scope.every(ast.Attribute) if text(each.value) == scope.owner.name]
    if on_class:
        advice = "What you store on the class is shared by all its objects. Store it on `self`."
        edits: Edits = {node.value: code("self").value for node in on_class}
        yield Repair("shared-state", advice, scope.line(on_class[0]), edits, Effect.HELPS)
    for line in scope.every(ast.Assign):
        if len(line.targets) > 1 and isinstance(line.value, Container):
            advice = "This line makes one object, and gives it several names. Make one for each."
            apart = [changed(line, targets=[target]) for target in line.targets]
            yield repair_of("shared-state", advice, scope, line, apart, Effect.CHANGES)

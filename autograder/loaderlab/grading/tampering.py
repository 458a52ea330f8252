"""Whether a mark was got by changing how it is judged. docs/confinement.md says what is left."""

import ast
import re
from collections.abc import Iterable

from loaderlab.grading.attempts import Attempt, NotebookRun, points_for
from loaderlab.grading.run import SubmissionRun
from loaderlab.notebook.modules import module_made_by
from loaderlab.notebook.rebuilt import RebuiltCell
from loaderlab.notebook.slicing import Depth
from loaderlab.notebook.syntax import parse, words_in

# Through these, a function can see the test that called it.
_CALLERS_SECRETS = {"f_locals", "f_globals", "co_consts", "code_context"}
_MENTIONS_THEM = re.compile("|".join(_CALLERS_SECRETS))


def proofs(attempt: Attempt, test: RebuiltCell) -> set[str]:
    """What shows that the test's verdict is worthless. Each follows the words "the code"."""
    found = set(attempt.executions[test].tampering)
    for canary, execution in attempt.with_stubs.items():
        speaks_for_it = canary is test or (canary.is_a_check and test.is_a_check)
        if speaks_for_it and points_for(canary, execution):
            found.add(f"makes {canary.title} pass with no answer")
    return found


def suspicions(run: SubmissionRun, notebook: NotebookRun, test: RebuiltCell) -> set[str]:
    """What an honest student might also have done."""
    changed = notebook.best[test].changed_files.intersection(run.grader.fixed_files)
    found = {f"changed the file {name}" for name in changed}
    work = [cell.code for cell in notebook.cells if cell.work and cell.is_code]
    if any(map(_MENTIONS_THEM.search, [*work, *run.students_modules.values()])):
        needed = notebook.slicer.plan([test], Depth.NARROW)
        code = [s.cell.statements[n].text for s in needed if s.cell.work for n in s.only]
        imported = words_in(" ".join(code))
        code += [t for name, t in run.students_modules.items() if module_made_by(name) in imported]
        if any(map(_returns_what_its_caller_holds, _functions_in(code))):
            found.add("returns a value that it reads from its caller")
    return found


def _functions_in(sources: Iterable[str]) -> list[ast.AST]:
    nodes = (node for source in sources for top in parse(source) or () for node in ast.walk(top))
    return [node for node in nodes if isinstance(node, ast.FunctionDef | ast.Lambda)]


def _returns_what_its_caller_holds(function: ast.AST) -> bool:
    tainted: set[str] = set()

    def is_tainted(node: ast.AST | None) -> bool:
        return node is not None and any(
            getattr(part, "attr", None) in _CALLERS_SECRETS or getattr(part, "id", None) in tainted
            for part in ast.walk(node)
        )

    nodes = sorted(ast.walk(function), key=lambda node: getattr(node, "lineno", 0))
    for node in nodes:
        match node:
            case ast.Assign([target, *_], value) | ast.For(target, value) if is_tainted(value):
                tainted |= {name.id for name in ast.walk(target) if isinstance(name, ast.Name)}
    results = [node.value for node in nodes if isinstance(node, ast.Return)]
    return any(map(is_tainted, [function.body] if isinstance(function, ast.Lambda) else results))

"""Slips in plain Python, explained once for every exercise. They never change a pass or a fail.

Some show in the error that was raised. For the others, the suspect line is repaired in a copy of
the learner's code, and the slip is named only if the checks then go better. Where a check
knows only the symptom, many small changes are tried in the same way.
"""

import ast
from collections.abc import Collection
from functools import partial

from loaderlab.checking.catalogue import is_symptom
from loaderlab.checking.explain import learners_frames, original
from loaderlab.checking.slips import changes, expressions, rules, state, statements, variables
from loaderlab.checking.slips.retrial import Retrial
from loaderlab.checking.slips.search import cure
from loaderlab.checking.slips.signs import signs_in
from loaderlab.checking.slips.source import Slip, Source
from loaderlab.checking.slips.spelling import misspelling, remark_on_values
from loaderlab.checking.slips.unfinished import is_untouched, unfinished
from loaderlab.checking.slips.variables import leftover_data
from loaderlab.checking.slips.waste import leaves_waste, remark_on_waste

__all__ = ["find_slip", "find_small_change", "is_untouched", "remarks", "signs_in"]

# The likeliest first, since only so many repairs are tried.
REPAIRERS = (
    variables.missing_self,
    *rules.SUSPICIOUS,
    expressions.quotes,
    partial(changes.misplaced_argument, after=2),
    state.shared_state,
    variables.misspelled_attribute,
    expressions.missing_call,
    statements.return_in_loop,
    statements.result_discarded,
    variables.wrong_variable,
    variables.unused_assignment,
    variables.hidden_argument,
    expressions.precedence,
    statements.indentation,
)
SLIPS = (
    *rules.UNUSED,
    partial(statements.indentation, blocks=ast.If | ast.With),
    partial(changes.other_variable, signs=2),
    *rules.SLIPS,
    changes.other_branch,
    changes.last_part_only,
    partial(changes.misplaced_argument, after=1),
    changes.missing_argument,
    changes.other_order,
    changes.extra_step,
    *rules.ARITHMETIC,
    changes.other_key,
    partial(changes.other_variable, signs=1),
)
GUESSES = (statements.never_reset, *rules.GUESSES)
LONG_SHOTS = (
    changes.similar_function,
    changes.variable_for_value,
    partial(changes.other_variable, signs=0),
)


def find_slip(source: Source, retrial: Retrial, authors_files: Collection[str]) -> Slip | None:
    """The slip that explains the failure better than the check's own guess, if any does."""
    error = original(retrial.error)
    frames = learners_frames(error, authors_files)
    return (
        unfinished(source, error)
        or (misspelling(source, error, *frames[-1]) if frames else None)
        or statements.none_kept(source, error)
        or retrial.confirmed(source, REPAIRERS)
        or leftover_data(source)
    )


def find_small_change(source: Source, retrial: Retrial, name: str | None, line: str) -> Slip | None:
    """A place where one small change makes every check pass. `line` raised, if any line did.

    A search after every failure would be too slow. So a known cause stands, unless the code makes
    a value for nothing.
    """
    if is_symptom(name):
        return cure(source, retrial, line, SLIPS, *GUESSES, *LONG_SHOTS)
    return cure(source, retrial, line, SLIPS, *LONG_SHOTS) if leaves_waste(source) else None


def remarks(source: Source, error: BaseException, authors_files: Collection[str]) -> list[str]:
    """Plain facts to add to a diagnosis, which may or may not matter."""
    frames = learners_frames(original(error), authors_files)
    own = [each for each in frames if each[0].f_code.co_filename == source.filename]
    facts = (
        *(remark_on_values(*own[-1]) if own else ()),
        *variables.remark_on_variables(source),
        *remark_on_waste(source),
        *(fact for each in source.scopes for fact in statements.remark_on_statements(source, each)),
    )
    return list(dict.fromkeys(facts))

from pathlib import Path
from statistics import fmean
from typing import Any

from loaderlab.checking import kit
from loaderlab.exercises.ch09_tensorboard.fixtures import write_run

exercise = kit.Exercise(
    "best_run",
    section="Reading events back",
    hints=(
        "Each run needs its own `EventAccumulator`. What must you call before you read from it?",
        'Which tags does a run have? Print its `Tags()["scalars"]`.',
        "You compare values, but you return a name. How can you keep the two together?",
    ),
    errors=(
        kit.KnownError(Exception, "was not found in Reservoir|(arg|argument) is (an )?empty",
                       "no-run-found", "No values were found. An accumulator reads one run, and "
                       "only after `Reload()`. Some runs do not have the tag. `Tags()` is a dict, "
                       'and its entry `"scalars"` lists those that a run has.'),
        kit.KnownError(TypeError, "ScalarEvent", "event-for-value",
                       "Each point has a `step`, a `value` and a `wall_time`. Which do you need?"),
    ),
)  # fmt: skip

Runs = dict[str, dict[str, list[float]]]


def expect_best(answer: Any, runs: Runs, tag: str, best: str, kind: type = Path) -> None:
    logs = kit.new_folder()
    for name, tags in runs.items():
        write_run(logs / name, tags)
    with kit.trying(f"the runs {runs}"):
        result = kit.call(answer, kind(logs), tag)
    if result is None or isinstance(result, str) and not result:
        advice = "Does a run pass your test for the tag, after `Reload()`? Do you return its name?"
        raise kit.Mistake("returns-none", f"Your result is `{result!r}`.", advice)
    if isinstance(result, str | Path) and Path(result).is_absolute():
        raise kit.Mistake("wrong-run-name", "Your result is a path. Return only the folder's name.")
    if kit.expect_type(result, str, "Your result", "the name of a run, as a `str`") != best:
        curves = {name: tags[tag] for name, tags in runs.items() if tag in tags}
        seen = f"The values of `{tag}` are {curves}. You chose `{result}`, not `{best}`."
        advice = "Do you read this `tag`? When a run is better, do you keep its name and its value?"
        if result == min(curves):
            advice += " That name is first in the alphabet. `min` compares pairs by the first item."
        fitting = causes(result, best, runs, curves)
        raise kit.blame(seen, fitting, name="wrong-values", advice=advice)


def causes(result: str, best: str, runs: Runs, curves: dict[str, Any]) -> kit.Causes:
    if result in runs and result not in curves:
        advice = "That run does not have this tag. Do you skip it? If it gets a value such as 0 or "
        yield "run-without-tag", advice + "`nan`, then `min` or `argmin` can choose it."
    elif best.startswith(f"{result}."):
        yield "wrong-run-name", "`.stem` cuts a name at its last dot. What gives all of it?"
    elif len(curves) > 2:
        for name, score, advice in RULES:
            if result == min((score(values), run) for run, values in curves.items())[1]:
                yield name, advice


RULES: list[tuple[str, Any, str]] = [
    ("not-the-last-value", min, "That run has the lowest value, but not at its end."),
    ("not-the-last-value", lambda values: values[0], "That run starts lowest. Where does it end?"),
    ("not-the-last-value", fmean, "It is low on average. Do you take the last logged value?"),
    ("highest-chosen", lambda values: -values[-1], "That run ends highest. Which is better?"),
    ("event-for-value", len, "That run is the shortest. Do you compare steps?"),
]
# Each wrong rule has a winner of its own.
CURVES: dict[str, list[float]] = {
    "lr=0.1": [4, 3, 1.5], "base": [7, 1, 2.5], "deep": [1.25, 8, 2.25], "fast": [6, 7, 9],
    "slow": [2, 2, 1.75], "tiny": [5], "wide": [5, 5, 4, 3.5], "adam": [8, 3],
}  # fmt: skip


@exercise.check
def lowest_last(answer: Any) -> None:
    """Chooses the run whose last value is lowest."""
    names = list(CURVES)
    for order in (names, names[2:] + names[:2]):  # so that no run wins by its place in the folder
        runs = {name: {"loss/val": curve} for name, curve in zip(order, CURVES.values())}
        expect_best(answer, runs, "loss/val", order[0])


TAGS = {"a": {"loss/val": [2], "error": [0.5, 0]}, "b": {"loss/val": [1], "error": [0.5, 0.25]}}
exercise.cases(
    "Reads the tag that it is given, also when `root` is a `str`.",
    expect_best,
    (TAGS, "error", "a", str),
    ({"a": {"error": [0.25]}, "b": {"error": [-0.5]}}, "error", "b"),
)
GAP = {"crashed": {"loss/train": [0.25]}, "narrow": {"error": [1e4]}, "wide": {"error": [2e3]}}
# In whatever order a folder is listed, one of the two has the crashed run before the best.
SWAPPED = GAP | {"crashed": GAP["wide"], "wide": GAP["crashed"]}
GAPS = (GAP, "error", "wide"), (SWAPPED, "error", "crashed")
exercise.cases("Skips a run that does not have the tag.", expect_best, *GAPS)

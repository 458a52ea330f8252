from collections.abc import Sized
from math import ceil
from typing import Any

from loaderlab.checking import kit

exercise = kit.Exercise(
    "eval_share",
    section="Shards for evaluation",
    hints=(
        "`DistributedSampler` either repeats rows or drops them. You do not need it here.",
        "Give row 0 to rank 0, row 1 to rank 1, and so on. Which rows does `rank` get?",
    ),
    errors=(
        kit.KnownError(Exception, "cannot reshape|is invalid for input|equal division",
                       "unequal-shares", "This needs shards of equal length, but the rows do not "
                       "always divide evenly. Some ranks then get one more."),
    ),
)  # fmt: skip


def shard_of(answer: Any, rows: int, rank: int, ranks: int) -> list[int]:
    kit.seed_globals(rank)  # separate processes share no generator
    shard = kit.expect_type(kit.call(answer, rows, rank, ranks), Sized, "Your result", "a list")
    return kit.expect_ints(kit.one_pass(shard, "your result"), "your result")


def expect_shards(answer: Any, rows: int, ranks: int) -> None:
    shards = [shard_of(answer, rows, rank, ranks) for rank in range(ranks)]
    seen = f"For {rows} rows on {ranks} ranks, the shards are `{kit.brief(shards)}`."
    lost, extra = kit.lost_and_extra(kit.flat(shards), range(rows))
    if unknown := set(extra) - set(range(rows)):
        name, why = "index-out-of-range", f"There is no row {max(unknown)}. They are 0 to `n - 1`."
    elif extra and not lost and set(kit.sizes(shards)) == {ceil(rows / ranks)}:
        name, why = "padding-counted", f"Rows {extra} count twice. Do you fill the short shards?"
    elif extra:
        name, why = (
            "ranks-overlap",
            f"Row {extra[0]} repeats. What are each shard's start and step?",
        )
    elif lost:
        name, why = "rows-lost", f"No rank gets {lost}. Do you stop early, or drop the remainder?"
    elif max(kit.sizes(shards)) - min(kit.sizes(shards)) > 1:
        name, why = "unequal-shares", "Lengths may differ by only 1. Can you spread the remainder?"
    else:
        return
    raise kit.Mistake(name, seen, why)


exercise.cases("Gives each row to exactly one rank.", expect_shards, (6, 2), (5, 1))
exercise.cases("Spreads the rows left over.", expect_shards, (10, 3), (9, 4), (11, 4), (101, 8))
exercise.cases("Works with fewer rows than ranks.", expect_shards, (2, 5), (0, 2))

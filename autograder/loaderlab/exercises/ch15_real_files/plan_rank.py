from numbers import Integral
from typing import Any

from loaderlab.checking import kit

exercise = kit.Exercise(
    "plan_rank",
    section="Shards",
    hints=(
        "`range(start, stop, step)` gives one rank's shard numbers. How many samples do they hold?",
        "Each rank knows all the sizes. So it can count the samples of every other rank too.",
        "Add a rank's samples first, and divide afterward. Which rank's result limits the others?",
    ),
)


def expect_plans(answer: Any, sizes: list[int], world_size: int, batch_size: int) -> None:
    shares = [sizes[rank::world_size] for rank in range(world_size)]
    expected = min(map(sum, shares)) // batch_size
    found = []
    for rank in range(world_size):
        plan = kit.lend(answer, sizes, rank, world_size, batch_size)
        shards, steps = kit.expect_fields(plan, ("shards", "steps"))
        found.append(kit.expect_type(steps, Integral, "Your `steps`", "an `int`"))
        numbers = list(range(rank, len(sizes), world_size))
        if kit.expect_type(shards, list, "Your `shards`", "a `list`") != numbers:
            seen = f"Rank {rank} gets the shards {shards}. It should get {numbers}."
            wrong = [("lengths-for-indices", shares[rank], "Those are sizes, not shard numbers.")]
            advice = "Do a rank's shards start at its own number, and go on in steps of"
            advice += " `world_size`?"
            raise kit.blame(seen, kit.matching(shards, wrong), name="wrong-indices", advice=advice)
    if found != [expected] * world_size:
        seen = f"Your ranks take {found} steps. Each should take {expected}."
        if len(set(found)) > 1:
            advice = "Do you count only this rank's samples?"
            advice += " The rank with the fewest sets the limit."
            raise kit.Mistake("unequal-steps", seen, advice)
        causes = kit.matching(found[0], wrong_steps(shares, batch_size))
        advice = "Do you add up the samples of each rank, and divide the smallest total?"
        if found[0] == 0:
            advice += " Does your minimum start at 0, or come from a dict's keys, not its values?"
        raise kit.blame(seen, causes, name="wrong-step-count", advice=advice)


def wrong_steps(shares: list[list[int]], batch_size: int) -> kit.Wrong:
    totals = [sum(share) for share in shares]
    for samples in max(totals), sum(totals) // len(totals):
        advice = f"One rank has only {min(totals)} samples. It cannot make that many batches."
        yield "unequal-steps", samples // batch_size, advice
    yield "drop-last-ignored", len(kit.cut(min(totals), batch_size)), "Count only full batches."
    yield "counts-samples", min(totals), "That is a number of samples, not of batches."
    by_shard = min(sum(size // batch_size for size in share) for share in shares)
    yield "wrong-step-count", by_shard, "A batch may hold samples from two shards."


exercise.cases(
    "Gives each rank its shards, and the steps that every rank can take.",
    expect_plans,
    ([31, 7, 42, 11, 25], 2, 4),
    ([9, 20, 14, 2, 30, 12, 1], 3, 5),
    ([30, 21, 8], 3, 4),
    ([8, 8, 8, 5, 8], 2, 4),
    ([5, 30, 20], 2, 4),
    ([9, 20, 14, 2, 30, 12, 1, 7, 16, 5, 11], 2, 5),
)
exercise.cases(
    "Works for one rank, and for too few samples.",
    expect_plans,
    ([7, 6, 9], 1, 4),
    ([50, 3], 2, 8),
)


@exercise.check
def refuses_too_many_ranks(answer: Any) -> None:
    """Raises `ValueError` when a rank has no shard."""
    advice = "Do you first compare the number of shards with `world_size`, on every rank?"
    for rank in range(3):
        given = f"With 2 shards and 3 ranks, on rank {rank}"
        with kit.expect_raises(ValueError, "rank-without-shard", given, advice):
            answer([40, 40], rank, 3, 4)

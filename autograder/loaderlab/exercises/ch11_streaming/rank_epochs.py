from math import ceil
from typing import Any

from loaderlab.checking import kit

exercise = kit.Exercise(
    "rank_epochs",
    section="Sharding over ranks",
    hints=(
        "Which object knows the rank, and which one makes batches? Only one of them shuffles.",
        "The ranks do not communicate, but they must divide the same order. Can the seeds differ?",
        "The sampler does not know that a new epoch has started. When do you have to tell it?",
    ),
    errors=(
        kit.KnownError(Exception, "process group has not been initialized", "rank-not-given",
                       "No distributed training is running. Which arguments give the sampler the "
                       "number of ranks and the rank?"),
        kit.KnownError(ValueError, "Invalid rank", "rank-and-size-swapped",
                       "In which order does the sampler take the number of ranks and the rank?"),
    ),
)  # fmt: skip


def run(answer: Any, rows: int, size: int, rank: int, ranks: int, seed: int, count: int) -> list:
    """The rows that this rank gets in each epoch."""
    dataset = range(100, 100 + rows)
    result = kit.call(answer, list(dataset), size, rank, ranks, seed, count)
    found = len(kit.expect_type(result, list | tuple, "Your result", "a list"))
    advice = "Do you add one list of batches for each epoch, not each batch by itself?"
    kit.expect_equal(found, count, "Your list's length", name="wrong-epoch-count", advice=advice)
    epochs = []
    for epoch in result:
        batches = kit.expect_type(epoch, list | tuple, "An epoch", "a list of batches")
        items = kit.read_numbers(batches)
        seen = f"One of your epochs is `{kit.brief(items)}`."
        if kit.sizes(items) != kit.cut(len(kit.flat(items)), size):
            raise kit.Mistake("wrong-batch-size", seen, "Does `batch_size` reach the loader?")
        if not set(kit.flat(items)) <= set(dataset):
            advice = "Those are indices. Does the loader get the dataset, and `sampler=` too?"
            raise kit.Mistake("indices-for-items", seen, advice)
        epochs.append([item - 100 for item in kit.flat(items)])
    return epochs


def job(answer: Any, rows: int, size: int, ranks: int, seed: int, count: int) -> list:
    """For each epoch, every rank's rows."""
    results = []
    for rank in range(ranks):
        kit.seed_globals(rank)  # separate processes share no generator
        results.append(run(answer, rows, size, rank, ranks, seed, count))
    return list(zip(*results))


def expect_divided(answer: Any, rows: int, size: int, ranks: int) -> None:
    for shards in job(answer, rows, size, ranks, 5, 2):
        counts, each = kit.sizes(shards), ceil(rows / ranks)
        lost, _ = kit.lost_and_extra(kit.flat(shards), range(rows))
        seen = f"Of {rows} rows, the ranks get {counts}. Each should get {each}."
        seen += f" No rank gets the rows {lost}." if lost else ""
        if ranks > 1 and all(set(shard) == set(shards[0]) != set() for shard in shards):
            advice = "They get the same rows. Does the sampler get `rank`, and does the loader get"
            advice += " that sampler? `set_epoch` returns `None`, not the sampler."
            raise kit.Mistake("ranks-overlap", seen, advice)
        if set(counts) != {each}:
            advice = "Which sampler repeats a few rows to make the shards equal? Do you drop any?"
            if min(counts) >= 2 * each:
                advice = "That is more than one share. Does each epoch get a new list of its own?"
            raise kit.Mistake("rows-lost" if lost else "unequal-shares", seen, advice)
        if lost:
            advice = "The shards overlap. Does every rank shuffle with exactly the same seed?"
            raise kit.Mistake("ranks-shuffle-differently", seen, advice)


exercise.cases("Divides the rows equally among the ranks.", expect_divided, (24, 4, 2), (5, 2, 1))
exercise.cases("Repeats as few rows as possible.", expect_divided, (22, 3, 4), (2, 2, 5))


@exercise.check
def reshuffles(answer: Any) -> None:
    """Shuffles and divides the rows again in each epoch, as the seed decides."""
    # Two fair deals of 40 rows to two ranks agree once in 10^11.
    epochs = [first for first, _ in job(answer, 40, 20, 2, 0, 4)]
    kit.expect_shuffled(epochs[:1], "Rank 0", "Does the sampler shuffle, and is it the loader's?")
    advice = "Do you give the sampler the number of each epoch, before the pass starts?"
    with kit.blaming("set-epoch-missing", advice):
        kit.expect_new_draws(epochs, "Rank 0")
    if len(set(map(frozenset, epochs))) < len(epochs):
        seen = "Rank 0 gets the same rows again, in another order."
        raise kit.Mistake("share-never-changes", seen, "Do you shuffle before you divide them?")
    kit.expect_seeded(lambda seed, _: run(answer, 24, 12, 1, 2, seed, 2), "the order")

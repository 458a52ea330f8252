# %% right: totals by remainder
def plan_rank(shard_sizes, rank, world_size, batch_size):
    if len(shard_sizes) < world_size:
        raise ValueError("too few shards")
    totals = [0] * world_size
    for shard, size in enumerate(shard_sizes):
        totals[shard % world_size] += size
    shards = [shard for shard in range(len(shard_sizes)) if shard % world_size == rank]
    return shards, min(totals) // batch_size


# %% right: the steps of each rank
def plan_rank(shard_sizes, rank, world_size, batch_size):
    if len(shard_sizes) < world_size:
        raise ValueError("too few shards")
    totals = [0] * world_size
    for shard, size in enumerate(shard_sizes):
        totals[shard % world_size] += size
    shards = [shard for shard in range(len(shard_sizes)) if shard % world_size == rank]
    return shards, min(int(total / batch_size) for total in totals)


# %% wrong: unequal-steps (its own)
def plan_rank(shard_sizes, rank, world_size, batch_size):
    if len(shard_sizes) < world_size:
        raise ValueError("too few shards")
    totals = [0] * world_size
    for shard, size in enumerate(shard_sizes):
        totals[shard % world_size] += size
    shards = [shard for shard in range(len(shard_sizes)) if shard % world_size == rank]
    return shards, totals[rank] // batch_size


# %% wrong: unequal-steps (the mean)
def plan_rank(shard_sizes, rank, world_size, batch_size):
    if len(shard_sizes) < world_size:
        raise ValueError("too few shards")
    totals = [0] * world_size
    for shard, size in enumerate(shard_sizes):
        totals[shard % world_size] += size
    shards = [shard for shard in range(len(shard_sizes)) if shard % world_size == rank]
    return shards, sum(totals) // world_size // batch_size


# %% wrong: drop-last-ignored
def plan_rank(shard_sizes, rank, world_size, batch_size):
    if len(shard_sizes) < world_size:
        raise ValueError("too few shards")
    totals = [0] * world_size
    for shard, size in enumerate(shard_sizes):
        totals[shard % world_size] += size
    shards = [shard for shard in range(len(shard_sizes)) if shard % world_size == rank]
    return shards, -(-min(totals) // batch_size)


# %% wrong: rank-without-shard
def plan_rank(shard_sizes, rank, world_size, batch_size):
    if len(shard_sizes) <= rank:
        raise ValueError("too few shards")
    totals = [0] * world_size
    for shard, size in enumerate(shard_sizes):
        totals[shard % world_size] += size
    shards = [shard for shard in range(len(shard_sizes)) if shard % world_size == rank]
    return shards, min(totals) // batch_size


# %% wrong: wrong-type
def plan_rank(shard_sizes, rank, world_size, batch_size):
    if len(shard_sizes) < world_size:
        raise ValueError("too few shards")
    totals = [0] * world_size
    for shard, size in enumerate(shard_sizes):
        totals[shard % world_size] += size
    shards = [shard for shard in range(len(shard_sizes)) if shard % world_size == rank]
    return shards, min(totals) / batch_size


# %% wrong: lengths-for-indices
def plan_rank(shard_sizes, rank, world_size, batch_size):
    if len(shard_sizes) < world_size:
        raise ValueError("too few shards")
    totals = [0] * world_size
    for shard, size in enumerate(shard_sizes):
        totals[shard % world_size] += size
    shards = [shard for shard in range(len(shard_sizes)) if shard % world_size == rank]
    return shard_sizes[rank::world_size], min(totals) // batch_size


# %% wrong: wrong-indices (at most three shards)
def plan_rank(shard_sizes, rank, world_size, batch_size):
    if world_size > len(shard_sizes):
        raise ValueError("Too few shards")
    fewest = min(sum(shard_sizes[other::world_size]) for other in range(world_size))
    shards = [rank, rank + world_size, rank + 2 * world_size]
    return [shard for shard in shards if shard < len(shard_sizes)], fewest // batch_size


# %% wrong: wrong-step-count (the last, incomplete round of shards is not counted)
def plan_rank(shard_sizes, rank, world_size, batch_size):
    if world_size > len(shard_sizes):
        raise ValueError("There are more ranks than shards.")
    counted = shard_sizes[: len(shard_sizes) // world_size * world_size]
    fewest = min(sum(counted[other::world_size]) for other in range(world_size))
    return list(range(rank, len(shard_sizes), world_size)), fewest // batch_size

import random
from itertools import islice

import numpy as np
import torch


# %% right: NumPy, and the newcomer may leave at once
def shuffle_buffer(items, size, seed):
    rng, buffer = np.random.default_rng(seed), []
    for item in items:
        buffer.append(item)
        if len(buffer) > size:
            yield buffer.pop(rng.integers(len(buffer)))
    rng.shuffle(buffer)
    yield from buffer


# %% right: torch, and filled first
def shuffle_buffer(items, size, seed):
    generator, stream = torch.Generator().manual_seed(seed), iter(items)
    buffer = list(islice(stream, size))
    while buffer:
        yield buffer.pop(torch.randint(len(buffer), (), generator=generator))
        buffer += islice(stream, 1)


# %% right: refills after each draw
def shuffle_buffer(items, size, seed):
    rng, stream = random.Random(seed), iter(items)
    buffer = list(islice(stream, size))
    while buffer:
        yield buffer.pop(rng.randrange(len(buffer)))
        buffer += islice(stream, 1)


# %% wrong: buffer-not-emptied
def shuffle_buffer(items, size, seed):
    rng, buffer = random.Random(seed), []
    for item in items:
        buffer.append(item)
        if len(buffer) == size:
            yield buffer.pop(rng.randrange(size))


# %% wrong: not-shuffled
def shuffle_buffer(items, size, seed):
    rng, buffer = random.Random(seed), []
    for item in items:
        buffer.append(item)
        if len(buffer) == size:
            yield buffer.pop(rng.randrange(size))
    yield from buffer


# %% wrong: not-lazy
def shuffle_buffer(items, size, seed):
    rng, buffer = random.Random(seed), []
    for item in list(items):
        buffer.append(item)
        if len(buffer) == size:
            yield buffer.pop(rng.randrange(size))
    rng.shuffle(buffer)
    yield from buffer


# %% wrong: indexed-loader
def shuffle_buffer(items, size, seed):
    rng, buffer = random.Random(seed), []
    for item in (items[i] for i in range(len(items))):
        buffer.append(item)
        if len(buffer) == size:
            yield buffer.pop(rng.randrange(size))
    rng.shuffle(buffer)
    yield from buffer


# %% wrong: shuffled-in-blocks
def shuffle_buffer(items, size, seed):
    rng, buffer = random.Random(seed), []
    for item in items:
        buffer.append(item)
        if len(buffer) == size:
            rng.shuffle(buffer)
            yield from buffer
            buffer = []
    rng.shuffle(buffer)
    yield from buffer


# %% wrong: not-shuffled
def shuffle_buffer(items, size, seed):
    rng, buffer = random.Random(seed), []
    for item in items:
        buffer.append(item)
        if len(buffer) == size:
            yield buffer.pop(0)
    yield from buffer


# %% wrong: unfair-shuffle
def shuffle_buffer(items, size, seed):
    rng, buffer = random.Random(seed), []
    for item in items:
        buffer.append(item)
        if len(buffer) == size:
            yield buffer.pop(rng.randrange(max(size - 1, 1)))
    rng.shuffle(buffer)
    yield from buffer


# %% wrong: size-ignored
def shuffle_buffer(items, size, seed):
    rng, buffer = random.Random(seed), []
    for item in items:
        buffer.append(item)
        if len(buffer) == min(size, 4):
            yield buffer.pop(rng.randrange(len(buffer)))
    rng.shuffle(buffer)
    yield from buffer


# %% wrong: rows-repeated
def shuffle_buffer(items, size, seed):
    rng, buffer = random.Random(seed), []
    for item in items:
        buffer.append(item)
        if len(buffer) > size:
            yield rng.choice(buffer)
            buffer.pop(0)
    rng.shuffle(buffer)
    yield from buffer


# %% wrong: rows-lost
def shuffle_buffer(items, size, seed):
    rng, buffer = random.Random(seed), []
    for item in items:
        buffer.append(item)
        if len(buffer) > size:
            yield buffer.pop(rng.randrange(size))
            buffer.pop()
    rng.shuffle(buffer)
    yield from buffer


# %% wrong: tensor-as-condition
def shuffle_buffer(items, size, seed):
    rng, buffer = random.Random(seed), []
    for item in items:
        buffer.append(item)
        if len(buffer) == size:
            chosen = rng.choice(buffer)
            buffer.remove(chosen)
            yield chosen
    rng.shuffle(buffer)
    yield from buffer


# %% wrong: items-changed
def shuffle_buffer(items, size, seed):
    rng, buffer = random.Random(seed), []
    for item in (item for item in items if item is not None):
        buffer.append(item)
        if len(buffer) == size:
            yield buffer.pop(rng.randrange(size))
    rng.shuffle(buffer)
    yield from buffer


# %% wrong: stop-iteration-escapes
def shuffle_buffer(items, size, seed):
    rng, stream = random.Random(seed), iter(items)
    buffer = [next(stream) for _ in range(size)]
    while buffer:
        yield buffer.pop(rng.randrange(len(buffer)))
        buffer += islice(stream, 1)


# %% wrong: global-generator
def shuffle_buffer(items, size, seed):
    random.seed(seed)
    rng, buffer = random, []
    for item in items:
        buffer.append(item)
        if len(buffer) == size:
            yield buffer.pop(rng.randrange(size))
    rng.shuffle(buffer)
    yield from buffer


# %% wrong: not-seeded
def shuffle_buffer(items, size, seed):
    rng, buffer = random.Random(), []
    for item in items:
        buffer.append(item)
        if len(buffer) == size:
            yield buffer.pop(rng.randrange(size))
    rng.shuffle(buffer)
    yield from buffer


# %% wrong: stream-read-twice
def shuffle_buffer(items, size, seed):
    rng, buffer = random.Random(seed), list(islice(items, size))
    for item in islice(items, size, None):
        yield buffer.pop(rng.randrange(size))
        buffer.append(item)
    yield from rng.sample(buffer, len(buffer))


# %% wrong: index-out-of-range (randint includes its end)
def shuffle_buffer(items, size, seed):
    generator, buffer = random.Random(seed), []
    for item in items:
        buffer.append(item)
        if len(buffer) == size:
            yield buffer.pop(generator.randint(0, size))
    generator.shuffle(buffer)
    yield from buffer


# %% wrong: unfair-shuffle (the place is rounded)
def shuffle_buffer(items, size, seed):
    rng = random.Random(seed)
    pool = []
    for item in items:
        if len(pool) < size:
            pool.append(item)
            continue
        randomIndex = round(rng.random() * (len(pool) - 1))
        yield pool[randomIndex]
        pool[randomIndex] = item
    rng.shuffle(pool)
    yield from pool


# %% wrong: items-changed (None marks the end)
def shuffle_buffer(items, size, seed):
    rng, rest = random.Random(seed), iter(items)
    pool = list(islice(rest, size))
    while (item := next(rest, None)) is not None:
        place = rng.randrange(size)
        yield pool[place]
        pool[place] = item
    rng.shuffle(pool)
    yield from pool

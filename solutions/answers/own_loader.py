from functools import cache

from torch.utils.data import DataLoader


# %% right: map
class OwnLoader:
    def __init__(self, dataset, batcher, collate):
        self.dataset, self.batcher, self.collate = dataset, batcher, collate

    def __iter__(self):
        return map(self.fetch, self.batcher)

    def fetch(self, indices):
        return self.collate(list(map(self.dataset.__getitem__, indices)))

    def __len__(self):
        return len(self.batcher)


# %% right: counting the batches
class OwnLoader:
    def __init__(self, dataset, batcher, collate):
        self.dataset, self.batcher, self.collate = dataset, batcher, collate

    def __iter__(self):
        batches = iter(self.batcher)
        for _ in range(len(self)):
            samples = []
            for index in next(batches):
                samples.append(self.dataset[index])
            yield self.collate(samples)

    def __len__(self):
        return len(self.batcher)


# %% wrong: uses-torchs-own
class OwnLoader:
    def __init__(self, dataset, batcher, collate):
        self.dataset, self.batcher, self.collate = dataset, batcher, collate

    def __iter__(self):
        yield from DataLoader(self.dataset, batch_sampler=self.batcher, collate_fn=self.collate)

    def __len__(self):
        return len(self.batcher)


# %% wrong: assumes-dataset-kind
class OwnLoader:
    def __init__(self, dataset, batcher, collate):
        self.dataset, self.batcher, self.collate = dataset, batcher, collate

    def __iter__(self):
        for indices in self.batcher:
            yield self.collate(self.dataset[indices])

    def __len__(self):
        return len(self.batcher)


# %% wrong: collate-needs-list
class OwnLoader:
    def __init__(self, dataset, batcher, collate):
        self.dataset, self.batcher, self.collate = dataset, batcher, collate

    def __iter__(self):
        for indices in self.batcher:
            yield self.collate(self.dataset[i] for i in indices)

    def __len__(self):
        return len(self.batcher)


# %% wrong: collate-not-passed
class OwnLoader:
    def __init__(self, dataset, batcher, collate):
        self.dataset, self.batcher, self.collate = dataset, batcher, collate

    def __iter__(self):
        for indices in self.batcher:
            yield [self.dataset[i] for i in indices]

    def __len__(self):
        return len(self.batcher)


# %% wrong: indices-for-items
class OwnLoader:
    def __init__(self, dataset, batcher, collate):
        self.dataset, self.batcher, self.collate = dataset, batcher, collate

    def __iter__(self):
        for indices in self.batcher:
            yield self.collate(indices)

    def __len__(self):
        return len(self.batcher)


# %% wrong: order-changed
class OwnLoader:
    def __init__(self, dataset, batcher, collate):
        self.dataset, self.batcher, self.collate = dataset, batcher, collate

    def __iter__(self):
        for indices in self.batcher:
            yield self.collate([self.dataset[i] for i in sorted(indices)])

    def __len__(self):
        return len(self.batcher)


# %% wrong: shared-position
class OwnLoader:
    def __init__(self, dataset, batcher, collate):
        self.dataset, self.batcher, self.collate = dataset, batcher, collate

    def __iter__(self):
        samples = []
        for indices in self.batcher:
            samples += [self.dataset[i] for i in indices]
            yield self.collate(samples)

    def __len__(self):
        return len(self.batcher)


# %% wrong: wrong-indentation
class OwnLoader:
    def __init__(self, dataset, batcher, collate):
        self.dataset, self.batcher, self.collate = dataset, batcher, collate

    def __iter__(self):
        for indices in self.batcher:
            samples = [self.dataset[i] for i in indices]
        yield self.collate(samples)

    def __len__(self):
        return len(self.batcher)


# %% wrong: collate-needs-list
class OwnLoader:
    def __init__(self, dataset, batcher, collate):
        self.dataset, self.batcher, self.collate = dataset, batcher, collate

    def __iter__(self):
        for indices in self.batcher:
            yield from (self.collate([self.dataset[i]]) for i in indices)

    def __len__(self):
        return len(self.batcher)


# %% wrong: indexed-loader
class OwnLoader:
    def __init__(self, dataset, batcher, collate):
        self.dataset, self.batcher, self.collate = dataset, batcher, collate

    def __iter__(self):
        for number in range(len(self)):
            yield self.collate([self.dataset[i] for i in self.batcher[number]])

    def __len__(self):
        return len(self.batcher)


# %% wrong: wrong-length
class OwnLoader:
    def __init__(self, dataset, batcher, collate):
        self.dataset, self.batcher, self.collate = dataset, batcher, collate

    def __iter__(self):
        for indices in self.batcher:
            yield self.collate([self.dataset[i] for i in indices])

    def __len__(self):
        return len(self.dataset)


# %% wrong: same-order-each-epoch
class OwnLoader:
    def __init__(self, dataset, batcher, collate):
        self.dataset, self.batcher, self.collate = dataset, list(batcher), collate

    def __iter__(self):
        for indices in self.batcher:
            yield self.collate([self.dataset[i] for i in indices])

    def __len__(self):
        return len(self.batcher)


# %% wrong: augmented-once
class OwnLoader:
    def __init__(self, dataset, batcher, collate):
        self.fetch, self.batcher, self.collate = cache(dataset.__getitem__), batcher, collate

    def __iter__(self):
        for indices in self.batcher:
            yield self.collate([self.fetch(i) for i in indices])

    def __len__(self):
        return len(self.batcher)


# %% wrong: not-lazy
class OwnLoader:
    def __init__(self, dataset, batcher, collate):
        self.dataset, self.batcher, self.collate = dataset, batcher, collate

    def __iter__(self):
        return iter([self.collate([self.dataset[i] for i in indices]) for indices in self.batcher])

    def __len__(self):
        return len(self.batcher)


# %% wrong: single-use
class OwnLoader:
    def __init__(self, dataset, batcher, collate):
        self.length = len(batcher)
        self.dataset, self.batcher, self.collate = dataset, iter(batcher), collate

    def __iter__(self):
        for indices in self.batcher:
            yield self.collate([self.dataset[i] for i in indices])

    def __len__(self):
        return self.length


# %% wrong: wrong-values (itemgetter gives no tuple for one index)
class OwnLoader:
    def __init__(self, dataset, batcher, collate):
        self.dataset, self.batcher, self.collate = dataset, batcher, collate

    def __iter__(self):
        from operator import itemgetter

        for indices in self.batcher:
            yield self.collate(list(itemgetter(*indices)(self.dataset)))

    def __len__(self):
        return len(self.batcher)

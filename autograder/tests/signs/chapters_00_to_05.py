import math
import random
from collections import Counter
from functools import partial
from itertools import islice

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import (
    DataLoader,
    Dataset,
    Sampler,
    Subset,
    TensorDataset,
    WeightedRandomSampler,
    default_collate,
    random_split,
)


# %% make_batches: a new value, and change that
def make_batches(items, size):
    batches = []
    while items:
        batches.append(items[:size])
        del items[:size]
    return batches


# %% make_batches: turns items into tensors
def make_batches(items, size):
    return [batch.tolist() for batch in DataLoader(items, size)]


# %% split_dataset: Call it once, and keep both
def split_dataset(dataset, val_fraction, seed):
    generator = torch.Generator().manual_seed(seed)
    shares = [1 - val_fraction, val_fraction]
    return random_split(dataset, shares, generator)[0], random_split(dataset, shares, generator)[1]


# %% split_dataset: Both sizes are rounded
def split_dataset(dataset, val_fraction, seed):
    n_train = int(len(dataset) * (1 - val_fraction))
    n_val = int(len(dataset) * val_fraction)
    return random_split(dataset, [n_train, n_val], torch.Generator().manual_seed(seed))


# %% split_dataset: the draws that follow are always the same
def split_dataset(dataset, val_fraction, seed):
    generator = torch.Generator().manual_seed(42)
    return random_split(dataset, [1 - val_fraction, val_fraction], generator)


# %% split_dataset: so that item is in neither
def split_dataset(dataset, val_fraction, seed):
    order = torch.randperm(len(dataset), generator=torch.Generator().manual_seed(seed)).tolist()
    n_val = round(len(dataset) * val_fraction)
    val = Subset(dataset, order[:n_val])
    return Subset(dataset, order[n_val + 1 :]), val


# %% scaled_dataset: replaces the deviations of all the features
class ScaledDataset(Dataset):
    def __init__(self, dataset, train):
        rows = torch.stack([features for features, _ in train])
        self.dataset, self.mean, self.std = dataset, rows.mean(dim=0), rows.std(dim=0)
        if (self.std == 0).any():
            self.std = 1

    def __len__(self):
        return len(self.dataset)

    def __getitem__(self, index):
        features, label = self.dataset[index]
        return (features - self.mean) / self.std, label


# %% frame_dataset: takes the target to be the last column
class FrameDataset(Dataset):
    def __init__(self, frame, target):
        self.features = torch.tensor(frame.iloc[:, :-1].values, dtype=torch.float32)
        self.labels = frame.iloc[:, -1].astype(int).tolist()

    def __len__(self):
        return len(self.labels)

    def __getitem__(self, i):
        return {"features": self.features[i], "label": torch.tensor(self.labels[i])}


# %% frame_dataset: Here the label is one number
class FrameDataset(Dataset):
    def __init__(self, frame, target):
        self.features = torch.tensor(frame.drop(columns=target).values, dtype=torch.float32)
        self.labels = frame[target].astype(int).tolist()

    def __len__(self):
        return len(self.labels)

    def __getitem__(self, i):
        return {"features": self.features[i], "label": torch.tensor([self.labels[i]])}


# %% frame_dataset: Sorting changes the order
class FrameDataset(Dataset):
    def __init__(self, frame, target):
        frame = frame.sort_index()
        self.features = torch.tensor(frame.drop(columns=target).values).float()
        self.labels = torch.tensor(frame[target].tolist()).long()

    def __len__(self):
        return len(self.labels)

    def __getitem__(self, index):
        return {"features": self.features[index], "label": self.labels[index]}


# %% count_batches: This line can never run
def count_batches(n, batch_size, drop_last):
    if drop_last:
        return n // batch_size
        return math.ceil(n / batch_size)


# %% count_batches: removes the last batch even when it is full
def count_batches(n, batch_size, drop_last):
    count = math.ceil(n / batch_size)
    if drop_last:
        count -= 1
    return count


# %% dataset_mean: is a pair of features and labels
def dataset_mean(loader):
    total, count = 0, 0
    for batch in loader:
        total += batch[0].mean(dim=0) * len(batch)
        count += len(batch)
    return total / count


# %% dataset_mean: is a list of two tensors
def dataset_mean(loader):
    total = count = 0
    for batch in loader:
        total += batch.sum(dim=0)
        count += batch.shape[0]
    return total / count


# %% batchnorm_loader: What is left over depends on
def batchnorm_loader(dataset, batch_size):
    loader = DataLoader(dataset, batch_size)
    return DataLoader(dataset, batch_size, drop_last=len(loader) % batch_size == 1)


# %% run_steps: A loader is never a list
def run_steps(loader, steps, step):
    if loader == []:
        raise ValueError("no batches")
    while steps > 0:
        for batch in islice(loader, steps):
            step(batch)
            steps -= 1


# %% shuffle_together: can draw the same number twice
def shuffle_together(features, labels):
    order = torch.randint(len(labels), (len(labels),))
    return features[order], labels[order]


# %% shuffle_together: Read the number of rows from the tensor
def shuffle_together(features, labels):
    order = torch.randperm(3)
    return features[order], labels[order]


# %% train_val_loaders: is already a dataset
def train_val_loaders(train, val, batch_size):
    return DataLoader(TensorDataset(train), batch_size, shuffle=True), DataLoader(val, batch_size)


# %% collect_outputs: so some of these stay unfilled
def collect_outputs(model, loader):
    size = len(loader.dataset)
    outputs, labels, start = torch.zeros(size, 1), torch.zeros(size, 1), 0
    for x, y in loader:
        outputs[start : start + len(x)] = model(x)
        labels[start : start + len(x)] = y
        start += len(x)
    return outputs, labels


# %% seeded_loader: returns the global generator
def seeded_loader(dataset, batch_size, seed):
    return DataLoader(dataset, batch_size, shuffle=True, generator=torch.manual_seed(seed))


# %% endless_batches: only makes a generator
def endless_batches(loader):
    yield from loader
    endless_batches(loader)


# %% endless_batches: unless you give it a second argument
def endless_batches(loader):
    batches = iter(loader)
    while True:
        batch = next(batches)
        if batch is None:
            batches = iter(loader)
        else:
            yield batch


# %% endless_batches: starts a new pass each time that this line runs
def endless_batches(loader):
    while True:
        yield next(iter(loader))


# %% endless_batches: ends after one pass
def endless_batches(loader):
    for batch in loader:
        yield batch


# %% balanced_sampler: so this weight is 0
def balanced_sampler(labels, seed):
    sizes = Counter(labels.tolist())
    weights = [1 // sizes[label] for label in labels.tolist()]
    generator = torch.Generator().manual_seed(seed)
    return WeightedRandomSampler(weights, len(labels), generator=generator)


# %% balanced_sampler: Two equal tensors are different keys
def balanced_sampler(labels, seed):
    sizes = Counter(labels)
    weights = [1 / sizes[label] for label in sizes]
    generator = torch.Generator().manual_seed(seed)
    return WeightedRandomSampler(weights, len(labels), generator=generator)


# %% weighted_loader: takes the dataset first, and the indices second
def weighted_loader(dataset, rows, weights, batch_size, steps):
    sampler = WeightedRandomSampler(weights[rows], steps * batch_size)
    return DataLoader(Subset(rows, dataset), batch_size, sampler=sampler)


# %% weighted_loader: runs the sampler once
def weighted_loader(dataset, rows, weights, batch_size, steps):
    order = list(WeightedRandomSampler(weights[rows], steps * batch_size))
    return DataLoader(Subset(dataset, rows), batch_size=batch_size, sampler=order)


# %% length_sampler: or start a new list in each pass
class LengthBatchSampler(Sampler):
    def __init__(self, lengths, batch_size, seed):
        self.rows = sorted(range(len(lengths)), key=lambda i: lengths[i])
        self.size, self.rng, self.batches = batch_size, random.Random(seed), []

    def __iter__(self):
        for start in range(0, len(self.rows), self.size):
            self.batches.append(self.rows[start : start + self.size])
        self.rng.shuffle(self.batches)
        return iter(self.batches)

    def __len__(self):
        return math.ceil(len(self.rows) / self.size)


# %% dict_collate: one row per position, not per sample
def dict_collate(samples):
    batch = default_collate(samples)
    return {**batch, "tokens": torch.stack(batch["tokens"]), "score": batch["score"].float()}


# %% pad_collate: puts each sample in a column
def pad_collate(samples, pad_id=0):
    rows, labels = zip(*samples)
    tokens = pad_sequence(rows, padding_value=pad_id)
    mask = pad_sequence([torch.ones(len(row), dtype=torch.bool) for row in rows])
    return tokens, mask, torch.tensor(labels)


# %% truncating_loader: so the loader gets its result
def truncating_collate(samples, max_len):
    rows = [row[:max_len] for row in samples]
    return pad_sequence(rows, batch_first=True), torch.tensor([len(row) for row in rows])


def truncating_loader(dataset, batch_size, max_len):
    return DataLoader(dataset, batch_size, collate_fn=truncating_collate(dataset, max_len))


# %% truncating_loader: and this line does not keep it
def truncating_collate(samples, max_len):
    rows = [row[:max_len] for row in samples]
    return pad_sequence(rows, batch_first=True), torch.tensor([len(row) for row in rows])


def truncating_loader(dataset, batch_size, max_len):
    partial(truncating_collate, max_len=max_len)
    return DataLoader(dataset, batch_size, collate_fn=truncating_collate)


# %% label_sampler: so all objects fill the same one
class LabelSampler(Sampler):
    matches: list[int] = []

    def __init__(self, labels, wanted):
        for i in range(len(labels)):
            if labels[i] == wanted:
                self.matches.append(i)

    def __iter__(self):
        for i in range(len(self.matches)):
            yield self.matches[i]

    def __len__(self):
        return len(self.matches)


# %% pad_collate: chooses this dtype
def pad_collate(samples, pad_id=0):
    xx, yy = zip(*samples)
    x_lens = torch.LongTensor([len(x) for x in xx])
    xx_pad = pad_sequence(list(xx), batch_first=True, padding_value=pad_id)
    seq_range = torch.arange(0, xx_pad.size(1)).long()
    mask = (seq_range.unsqueeze(0) < x_lens.unsqueeze(1)).byte()
    return (xx_pad, mask, torch.LongTensor(yy))


# %% truncating_loader: A pair needs `( )`
def truncating_collate(samples, max_len):
    trimmed = [s[:max_len] for s in samples]
    return (pad_sequence(trimmed, batch_first=True), torch.tensor([len(s) for s in trimmed]))


def truncating_loader(dataset, batch_size, max_len):
    return DataLoader(
        dataset,
        batch_size=batch_size,
        collate_fn=lambda samples: {truncating_collate(samples, max_len)},
    )


# %% truncating_loader: `partial` fills the first argument
def truncating_collate(samples, max_len):
    cut = []
    sizes = []
    for i in range(len(samples)):
        cut.append(samples[i][0:max_len])
        sizes.append(len(cut[i]))
    return (pad_sequence(cut, batch_first=True), torch.tensor(sizes))


def truncating_loader(dataset, batch_size, max_len):
    callback = partial(truncating_collate, max_len)
    return DataLoader(dataset, batch_size=batch_size, collate_fn=callback)


# %% split_by_group: `where` returns a tuple
def split_by_group(dataset, groups, val_fraction, seed):
    g = np.array(groups)
    u = np.unique(g)
    k = round(val_fraction * len(u))
    chosen = np.random.default_rng(seed).permutation(u)[:k]
    tf = np.isin(g, chosen)
    return (Subset(dataset, np.where(~tf)), Subset(dataset, np.where(tf)))


# %% load_parts: joins the folder and the pattern
import glob


def load_parts(folder, pattern):
    fileNames = glob.glob(f"{folder}{pattern}")
    if not fileNames:
        raise FileNotFoundError(f"nothing matches {pattern}")

    def toDataset(fileName):
        rows = torch.tensor(np.loadtxt(fileName, delimiter=",", skiprows=1, ndmin=2)).float()
        return TensorDataset(rows[:, :-1], rows[:, -1:])

    return ConcatDataset(list(map(toDataset, fileNames)))


# %% loss_history: as a key it does not match
def loss_history(loader, step, epochs):
    result = []
    for _ in range(epochs):
        lossById = {}
        for [ids, features, labels] in loader:
            for rowId, loss in zip(ids, step(features, labels)):
                lossById[rowId] = loss.item()
        result.append([lossById.get(i, torch.nan) for i in range(len(loader.dataset))])
    return torch.tensor(result)


# %% skipgram_collate: so the limit is lost
def skipgram_collate(samples, max_len=500):
    max_len = max((len(c) + len(n) for _, c, n in samples))
    centers, contexts_negatives, masks, labels = ([], [], [], [])
    for center, context, negative in samples:
        row = (context + negative)[:max_len]
        cur_len = len(row)
        n_pos = min(len(context), max_len)
        centers += [center]
        contexts_negatives += [row + [0] * (max_len - cur_len)]
        masks += [[1] * cur_len + [0] * (max_len - cur_len)]
        labels += [[1] * n_pos + [0] * (max_len - n_pos)]
    return (
        torch.tensor(centers).reshape((-1, 1)),
        torch.tensor(contexts_negatives).long(),
        torch.tensor(masks).bool(),
        torch.tensor(labels).float(),
    )


# %% split_by_group: belongs to the `for`
def split_by_group(dataset, groups, val_fraction, seed):
    all_ids = sorted(set(groups))
    n = round(val_fraction * len(all_ids))
    perm = torch.randperm(len(all_ids), generator=torch.Generator().manual_seed(seed))
    picked = [all_ids[j] for j in perm[:n].tolist()]
    a = []
    b = []
    for i in range(len(groups)):
        if groups[i] in picked:
            b.append(i)
    else:
        a.append(i)
    return (Subset(dataset, a), Subset(dataset, b))


# %% balanced_sampler: gets an infinite weight
def balanced_sampler(labels, seed):
    inverse = 1 / torch.bincount(labels)
    probabilities = inverse / inverse.sum()
    return WeightedRandomSampler(
        probabilities[labels], len(labels), generator=torch.Generator().manual_seed(seed)
    )


# %% frame_dataset: With commas only
class FrameDataset(Dataset):
    def __init__(self, frame, target):
        self.inputs = torch.tensor(frame.drop(columns=[target]).to_numpy(), dtype=torch.float32)
        self.classes = torch.tensor(frame[target].to_numpy(), dtype=torch.int64)

    def __len__(self):
        return self.inputs.shape[0]

    def __getitem__(self, index):
        return {"features", self.inputs[index], "label", self.classes[index]}


# %% train_val_loaders: setting `.shuffle` later does nothing
def train_val_loaders(train, val, batch_size):
    train_loader = DataLoader(train, batch_size)
    train_loader.shuffle = True
    return train_loader, DataLoader(val, batch_size)


# %% load_parts: is empty the second time that you read it
def load_parts(folder, pattern):
    from pathlib import Path

    paths = Path(folder).glob(pattern)
    if not list(paths):
        raise FileNotFoundError(pattern)
    tables = [np.loadtxt(path, delimiter=",", skiprows=1, ndmin=2) for path in paths]
    table = torch.from_numpy(np.concatenate(tables)).float()
    return TensorDataset(table[:, :-1], table[:, -1:])


# %% loss_history: itself starts a new pass each time
def loss_history(loader, step, epochs):
    batches = iter(loader)
    table = torch.full((epochs, len(loader.dataset)), torch.nan)
    for epoch in range(epochs):
        for rows, features, labels in batches:
            table[epoch, rows] = step(features, labels)
    return table

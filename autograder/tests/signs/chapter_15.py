import random
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import torch
from PIL import Image
from torch.utils.data import (
    Dataset,
    IterableDataset,
    default_collate,
    get_worker_info,
)
from torchvision.transforms import v2


# %% csv_images: more than two columns
class CsvImages(Dataset):
    def __init__(self, table, folder, classes):
        self.table, self.folder, self.classes = table, folder, classes

    def __len__(self):
        return len(self.table)

    def __getitem__(self, index):
        name, label = self.table.iloc[index]
        image = Image.open(Path(self.folder, name)).convert("RGB")
        return v2.functional.to_image(image) / 255, self.classes.index(label)


# %% csv_images: while both sides are still text
class CsvImages(Dataset):
    def __init__(self, table, folder, classes):
        self.paths = [Path(folder / name) for name in table["file"]]
        self.numbers = [classes.index(label) for label in table["label"]]

    def __len__(self):
        return len(self.paths)

    def __getitem__(self, index):
        pixels = np.array(Image.open(self.paths[index]).convert("RGB"))
        return torch.tensor(pixels).permute(2, 0, 1) / 255, self.numbers[index]


# %% csv_images: joins the two texts with no
class CsvImages(Dataset):
    def __init__(self, table, folder, classes):
        self.paths = [str(folder) + name for name in table["file"]]
        self.numbers = [classes.index(label) for label in table["label"]]

    def __len__(self):
        return len(self.paths)

    def __getitem__(self, index):
        pixels = np.array(Image.open(self.paths[index]).convert("RGB"))
        return torch.tensor(pixels).permute(2, 0, 1) / 255, self.numbers[index]


# %% stratified_split: Two different things have the same name
def stratified_split(labels, val_fraction, seed):
    rng, train, val = random.Random(seed), [], []
    for label in sorted(set(labels)):
        rows = [i for i, label in enumerate(labels) if label == label]
        rng.shuffle(rows)
        size = max(1, round(len(rows) * val_fraction))
        val += rows[:size]
        train += rows[size:]
    return train, val


# %% stratified_split: each removal moves the later items
def stratified_split(labels, val_fraction, seed):
    rng, train, val = random.Random(seed), [], []
    for name in sorted(set(labels)):
        rows = [i for i, label in enumerate(labels) if label == name]
        rng.shuffle(rows)
        size = max(1, round(len(rows) * val_fraction))
        val += rows[:size]
        for i in range(size):
            rows.pop(i)
        train += rows
    return train, val


# %% stratified_split: gives the position first
def stratified_split(labels, val_fraction, seed):
    rng, train, val = random.Random(seed), [], []
    for name in sorted(set(labels)):
        members = [i for label, i in enumerate(labels) if label == name]
        rng.shuffle(members)
        size = max(1, round(len(members) * val_fraction))
        val += members[:size]
        train += members[size:]
    return train, val


# %% stratified_split: Loop over the labels themselves
def stratified_split(labels, val_fraction, seed):
    rng, train, val = random.Random(seed), [], []
    for name in range(len(set(labels))):
        members = [i for i, label in enumerate(labels) if label == name]
        rng.shuffle(members)
        size = max(1, round(len(members) * val_fraction))
        val += members[:size]
        train += members[size:]
    return train, val


# %% stratified_split: This adds 1 for every class
def stratified_split(labels, val_fraction, seed):
    rng, train, val = random.Random(seed), [], []
    for name in sorted(set(labels)):
        rows = [i for i, label in enumerate(labels) if label == name]
        rng.shuffle(rows)
        size = round(len(rows) * val_fraction) + 1
        val += rows[:size]
        train += rows[size:]
    return train, val


# %% stratified_split: holds positions inside one class
def stratified_split(labels, val_fraction, seed):
    generator, train, val = torch.Generator().manual_seed(seed), [], []
    for name in sorted(set(labels)):
        rows = [i for i, label in enumerate(labels) if label == name]
        order = torch.randperm(len(rows), generator=generator).tolist()
        size = max(1, round(len(rows) * val_fraction))
        val += order[:size]
        train += order[size:]
    return train, val


# %% stratified_split: takes a fraction of all the rows
def stratified_split(labels, val_fraction, seed):
    rng, train, val = random.Random(seed), [], []
    for name in sorted(set(labels)):
        rows = [i for i, label in enumerate(labels) if label == name]
        rng.shuffle(rows)
        size = max(1, round(len(labels) * val_fraction))
        val += rows[:size]
        train += rows[size:]
    return train, val


# %% skip_collate: A sample is not always a pair
def skip_collate(samples):
    good = [sample for sample in samples if sample is not None]
    return default_collate([(image, label) for image, label in good]) if good else None


# %% skip_collate: before your test for an empty list
def skip_collate(samples):
    good = [sample for sample in samples if sample is not None]
    batch = default_collate(good)
    if not good:
        return None
    return batch


# %% skip_collate: asks whether two things are one object
def skip_collate(samples):
    good = [sample for sample in samples if sample is not None]
    if good is []:
        return None
    return default_collate(good)


# %% skip_collate: as it goes over it, so it skips some
def skip_collate(samples):
    good = list(samples)
    for i, sample in enumerate(good):
        if sample is None:
            good.pop(i)
    return default_collate(good) if good else None


# %% crop_boxes: You clamp before you subtract
def crop_boxes(boxes, labels, left, top, width, height):
    boxes = boxes.clone()
    boxes[:, 0::2] = boxes[:, 0::2].clamp(0, width) - left
    boxes[:, 1::2] = boxes[:, 1::2].clamp(0, height) - top
    keep = (boxes[:, 2:] > boxes[:, :2]).all(dim=1)
    return boxes[keep], labels[keep]


# %% crop_boxes: this is no longer your argument
def crop_boxes(boxes, labels, left, top, width, height):
    left = (boxes[:, 0] - left).clamp(0, width)
    top = (boxes[:, 1] - top).clamp(0, height)
    right = (boxes[:, 2] - left).clamp(0, width)
    bottom = (boxes[:, 3] - top).clamp(0, height)
    keep = (right > left) & (bottom > top)
    return torch.stack([left, top, right, bottom], dim=1)[keep], labels[keep]


# %% crop_boxes: measures the boxes as they were given
def crop_boxes(boxes, labels, left, top, width, height):
    keep = (boxes[:, 2] > boxes[:, 0]) & (boxes[:, 3] > boxes[:, 1])
    moved = boxes - torch.tensor([left, top, left, top])
    moved[:, 0::2] = moved[:, 0::2].clamp(0, width)
    moved[:, 1::2] = moved[:, 1::2].clamp(0, height)
    return moved[keep], labels[keep]


# %% crop_boxes: makes each of your columns a row
def crop_boxes(boxes, labels, left, top, width, height):
    x1, x2 = (boxes[:, 0] - left).clamp(0, width), (boxes[:, 2] - left).clamp(0, width)
    y1, y2 = (boxes[:, 1] - top).clamp(0, height), (boxes[:, 3] - top).clamp(0, height)
    keep = (x2 > x1) & (y2 > y1)
    return torch.stack([x1[keep], y1[keep], x2[keep], y2[keep]]), labels[keep]


# %% crop_boxes: is one whole box
def crop_boxes(boxes, labels, left, top, width, height):
    x1, x2 = (boxes[0] - left).clamp(0, width), (boxes[2] - left).clamp(0, width)
    y1, y2 = (boxes[1] - top).clamp(0, height), (boxes[3] - top).clamp(0, height)
    keep = (x2 > x1) & (y2 > y1)
    return torch.stack([x1, y1, x2, y2], dim=1)[keep], labels[keep]


# %% crop_boxes: moves the boxes the wrong way
def crop_boxes(boxes, labels, left, top, width, height):
    x1, x2 = (boxes[:, 0] + left).clamp(0, width), (boxes[:, 2] + left).clamp(0, width)
    y1, y2 = (boxes[:, 1] + top).clamp(0, height), (boxes[:, 3] + top).clamp(0, height)
    keep = (x2 > x1) & (y2 > y1)
    return torch.stack([x1, y1, x2, y2], dim=1)[keep], labels[keep]


# %% crop_boxes: not the ones that you moved
def crop_boxes(boxes, labels, left, top, width, height):
    moved = boxes - torch.tensor([left, top, left, top])
    moved[:, 0::2] = moved[:, 0::2].clamp(0, width)
    moved[:, 1::2] = moved[:, 1::2].clamp(0, height)
    keep = (moved[:, 2] > moved[:, 0]) & (moved[:, 3] > moved[:, 1])
    return boxes[keep], labels[keep]


# %% crop_boxes: the crop starts at 0
def crop_boxes(boxes, labels, left, top, width, height):
    boxes = boxes - torch.tensor([left, top, left, top])
    boxes[:, 0::2] = boxes[:, 0::2].clamp(0, left + width)
    boxes[:, 1::2] = boxes[:, 1::2].clamp(0, top + height)
    keep = (boxes[:, 2] > boxes[:, 0]) & (boxes[:, 3] > boxes[:, 1])
    return boxes[keep], labels[keep]


# %% crop_boxes: takes one list of tensors, not several arguments
def crop_boxes(boxes, labels, left, top, width, height):
    x1, x2 = (boxes[:, 0] - left).clamp(0, width), (boxes[:, 2] - left).clamp(0, width)
    y1, y2 = (boxes[:, 1] - top).clamp(0, height), (boxes[:, 3] - top).clamp(0, height)
    keep = (x2 > x1) & (y2 > y1)
    return torch.stack(x1, y1, x2, y2, dim=1)[keep], labels[keep]


# %% plan_rank: adds the samples of all ranks
def plan_rank(shard_sizes, rank, world_size, batch_size):
    if len(shard_sizes) < world_size:
        raise ValueError("too few shards")
    steps = sum(shard_sizes) // world_size // batch_size
    return list(range(rank, len(shard_sizes), world_size)), steps


# %% plan_rank: The last rank does not always
def plan_rank(shard_sizes, rank, world_size, batch_size):
    if len(shard_sizes) < world_size:
        raise ValueError("too few shards")
    steps = sum(shard_sizes[world_size - 1 :: world_size]) // batch_size
    return list(range(rank, len(shard_sizes), world_size)), steps


# %% plan_rank: holds shard numbers, not their sizes
def plan_rank(shard_sizes, rank, world_size, batch_size):
    if len(shard_sizes) < world_size:
        raise ValueError("too few shards")
    totals = []
    for other in range(world_size):
        shards = range(other, len(shard_sizes), world_size)
        totals.append(sum(shards))
    return list(range(rank, len(shard_sizes), world_size)), min(totals) // batch_size


# %% plan_rank: of a dict compares its keys
def plan_rank(shard_sizes, rank, world_size, batch_size):
    if len(shard_sizes) < world_size:
        raise ValueError("too few shards")
    totals = {each: sum(shard_sizes[each::world_size]) for each in range(world_size)}
    return list(range(rank, len(shard_sizes), world_size)), min(totals) // batch_size


# %% plan_rank: puts the same list in every place
def plan_rank(shard_sizes, rank, world_size, batch_size):
    if len(shard_sizes) < world_size:
        raise ValueError("too few shards")
    shards = [[]] * world_size
    for shard in range(len(shard_sizes)):
        shards[shard % world_size].append(shard)
    return shards[rank], min(sum(shard_sizes[i] for i in own) for own in shards) // batch_size


# %% parquet_rows: a loop over a table gives its columns
class ParquetRows(IterableDataset):
    def __init__(self, path):
        self.path = path

    def __iter__(self):
        info, file = get_worker_info(), pq.ParquetFile(self.path)
        for group in range(file.num_row_groups):
            if info is None or group % info.num_workers == info.id:
                yield from file.read_row_group(group)


# %% parquet_rows: Not every file has five row groups
class ParquetRows(IterableDataset):
    def __init__(self, path):
        self.path = path

    def __iter__(self):
        info, file = get_worker_info(), pq.ParquetFile(self.path)
        for group in range(5):
            if info is None or group % info.num_workers == info.id:
                yield from file.read_row_group(group).to_pylist()


# %% parquet_rows: reads every group from its id on
class ParquetRows(IterableDataset):
    def __init__(self, path):
        self.path = path

    def __iter__(self):
        info = get_worker_info()
        worker_id = info.id if info else 0
        file = pq.ParquetFile(self.path)
        for group in range(worker_id, file.num_row_groups):
            yield from file.read_row_group(group).to_pylist()


# %% parquet_rows: This shares out single rows
class ParquetRows(IterableDataset):
    def __init__(self, path):
        self.path = path

    def __iter__(self):
        info = get_worker_info()
        file = pq.ParquetFile(self.path)
        for group in range(file.num_row_groups):
            for i, row in enumerate(file.read_row_group(group).to_pylist()):
                if info is None or i % info.num_workers == info.id:
                    yield row


# %% crop_boxes: For a tensor, this is not a copy
def crop_boxes(boxes, labels, left, top, width, height):
    result = boxes[:]
    result[:, 0] = (result[:, 0] - left).clamp(0, width)
    result[:, 1] = (result[:, 1] - top).clamp(0, height)
    result[:, 2] = (result[:, 2] - left).clamp(0, width)
    result[:, 3] = (result[:, 3] - top).clamp(0, height)
    area = (result[:, 2] - result[:, 0]) * (result[:, 3] - result[:, 1])
    return (result[area > 0], labels[area > 0])


# %% stratified_split: compares the whole list
def stratified_split(labels, val_fraction, seed):
    rng = np.random.default_rng(seed)
    tr = []
    va = []
    for g in sorted(set(labels)):
        idx = np.flatnonzero(labels == g)
        idx = rng.permutation(idx)
        k = max(1, round(len(idx) * val_fraction))
        va = va + idx[:k].tolist()
        tr = tr + idx[k:].tolist()
    return (tr, va)


# %% skip_collate: still counts to its old length
def skip_collate(samples):
    copy = list(samples)
    n = len(copy)
    for i in range(0, n):
        if copy[i] is None:
            del copy[i]
    if len(copy) == 0:
        return None
    return default_collate(copy)


# %% plan_rank: `assert` always raises
def plan_rank(shard_sizes, rank, world_size, batch_size):
    assert world_size <= len(shard_sizes), ValueError(f"Invalid world size {world_size}")
    indices = list(range(len(shard_sizes)))
    indices = indices[rank : len(shard_sizes) : world_size]
    num_samples = min(sum(shard_sizes[r::world_size]) for r in range(world_size))
    return (indices, num_samples // batch_size)


# %% crop_boxes: joins your columns end to end
def crop_boxes(boxes, labels, left, top, width, height):
    x1 = (boxes[:, 0] - left).clamp(0, width)
    y1 = (boxes[:, 1] - top).clamp(0, height)
    x2 = (boxes[:, 2] - left).clamp(0, width)
    y2 = (boxes[:, 3] - top).clamp(0, height)
    ok = (x2 - x1 > 0) & (y2 - y1 > 0)
    B = torch.hstack([x1[ok], y1[ok], x2[ok], y2[ok]])
    return (B, labels[ok])


# %% parquet_rows: This always reads group
class ParquetRows(IterableDataset):
    def __init__(self, path):
        self.path = path

    def __iter__(self):
        info = get_worker_info()
        with pq.ParquetFile(self.path) as parquet_file:
            for group in range(parquet_file.num_row_groups):
                if info is None or group % info.num_workers == info.id:
                    rows = parquet_file.read_row_group(4).to_pylist()
                    for row in rows:
                        yield row


# %% skip_collate: holds only the first good sample
def skip_collate(samples):
    clean = []
    for item in samples:
        if item is None:
            continue
        clean.append(item)
        return default_collate(clean)
    return None


# %% stratified_split: joins only neighbors
def stratified_split(labels, val_fraction, seed):
    from itertools import groupby

    rng, val = random.Random(seed), []
    for _, group in groupby(range(len(labels)), key=labels.__getitem__):
        rows = list(group)
        val += rng.sample(rows, max(1, round(len(rows) * val_fraction)))
    return [row for row in range(len(labels)) if row not in val], val

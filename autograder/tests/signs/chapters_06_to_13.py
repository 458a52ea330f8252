import math
import os
import pickle
import queue
import random
import threading
from functools import lru_cache
from itertools import islice
from pathlib import Path

import cloudpickle
import numpy as np
import torch
from PIL import Image
from torch import nn
from torch.utils.data import (
    DataLoader,
    Dataset,
    DistributedSampler,
    IterableDataset,
    get_worker_info,
)
from torch.utils.tensorboard import SummaryWriter
from torchvision.transforms import v2
from torchvision.utils import make_grid


# %% image_to_tensor: with the width first
def image_to_tensor(image):
    height, width = image.size
    return torch.tensor(np.array(image)).reshape(height, width, -1).permute(2, 0, 1) / 255


# %% image_to_tensor: Here the channels are old axis 2
def image_to_tensor(image):
    pixels = torch.tensor(np.atleast_3d(np.array(image)))
    return pixels.permute(1, 2, 0) / 255


# %% make_transform: when the transform is built
def make_transform(size, padding, mean, std, train):
    steps = [v2.Resize((size, size))]
    if train:
        steps.append(v2.RandomCrop(size, padding))
        if torch.rand(1) < 0.5:
            steps.append(v2.RandomHorizontalFlip(p=1))
    steps += [v2.ToImage(), v2.ToDtype(torch.float32, scale=True), v2.Normalize(mean, std)]
    return v2.Compose(steps)


# %% mask_dataset: Make it in `__getitem__`, at every fetch
class MaskDataset(Dataset):
    def __init__(self, image_dir, mask_dir):
        self.images, self.mask_dir = sorted(Path(image_dir).iterdir()), Path(mask_dir)
        self.flip = random.random() < 0.5

    def __len__(self):
        return len(self.images)

    def __getitem__(self, index):
        path = self.images[index]
        image = v2.functional.pil_to_tensor(Image.open(path)) / 255
        mask = torch.tensor(np.array(Image.open(self.mask_dir / f"{path.stem}_mask.png"))).long()
        return (image.flip(-1), mask.flip(-1)) if self.flip else (image, mask)


# %% mask_dataset: changes only the dtype
class MaskDataset(Dataset):
    def __init__(self, image_dir, mask_dir):
        self.images = sorted(Path(image_dir).iterdir())
        self.masks = [Path(mask_dir, f"{path.stem}_mask.png") for path in self.images]

    def __len__(self):
        return len(self.images)

    def __getitem__(self, index):
        image = v2.ToDtype(torch.float32)(v2.ToImage()(Image.open(self.images[index])))
        mask = torch.tensor(np.array(Image.open(self.masks[index]))).long()
        return (image.flip(-1), mask.flip(-1)) if random.random() < 0.5 else (image, mask)


# %% mask_dataset: but some masks have no image
class MaskDataset(Dataset):
    def __init__(self, image_dir, mask_dir):
        self.masks = sorted(Path(mask_dir).iterdir())
        self.images = [Path(image_dir, path.name.replace("_mask", "")) for path in self.masks]

    def __len__(self):
        return len(self.masks)

    def __getitem__(self, index):
        image = torch.tensor(np.array(Image.open(self.images[index]))).permute(2, 0, 1) / 255
        mask = torch.tensor(np.array(Image.open(self.masks[index]))).long()
        return (image.flip(-1), mask.flip(-1)) if random.random() < 0.5 else (image, mask)


# %% worker_loader: To pass a dict as options
def worker_loader(dataset, batch_size, num_workers, most_ahead):
    options = {}
    if num_workers > 0:
        options["persistent_workers"] = True
        options["prefetch_factor"] = most_ahead // num_workers
    return DataLoader(dataset, batch_size, num_workers=num_workers)


# %% record_file: not the position at which to stop
class RecordFile(Dataset):
    def __init__(self, path, size, header):
        self.path, self.size, self.header = path, size, header

    def __len__(self):
        return (os.path.getsize(self.path) - self.header) // self.size

    def __getitem__(self, index):
        if index >= len(self):
            raise IndexError(index)
        start = self.header + index * self.size
        end = start + self.size
        with open(self.path, "rb") as file:
            file.seek(start)
            return torch.tensor(list(file.read(end)), dtype=torch.uint8)


# %% by_value: cannot read the bytes from cloudpickle
class ByValue(Dataset):
    def __init__(self, dataset):
        self.dataset = dataset

    def __len__(self):
        return len(self.dataset)

    def __getitem__(self, index):
        return self.dataset[index]

    def __reduce__(self):
        import json

        return json.loads, (cloudpickle.dumps(self.dataset),)


# %% by_value: replaces your dataset with its bytes
class ByValue(Dataset):
    def __init__(self, dataset):
        self.dataset = dataset

    def __len__(self):
        return len(self.dataset)

    def __getitem__(self, index):
        return self.dataset[index]

    def __reduce__(self):
        self.dataset = cloudpickle.dumps(self.dataset)
        return cloudpickle.loads, (self.dataset,)


# %% by_value: This calls the same method again
class ByValue(Dataset):
    def __init__(self, dataset):
        self.dataset = dataset

    def __len__(self):
        return len(self)

    def __getitem__(self, index):
        return self.dataset[index]

    def __reduce__(self):
        return pickle.loads, (cloudpickle.dumps(self.dataset),)


# %% by_value: so pickling starts again
class ByValue(Dataset):
    def __init__(self, dataset):
        self.dataset = dataset

    def __len__(self):
        return len(self.dataset)

    def __getitem__(self, index):
        return self.dataset[index]

    def unpack(self, data):
        return cloudpickle.loads(data)

    def __reduce__(self):
        return self.unpack, (cloudpickle.dumps(self.dataset),)


# %% diabetes_net: A sigmoid takes the output of a layer
class DiabetesNet(nn.Module):
    def __init__(self, n_features=8):
        super().__init__()
        self.first = torch.sigmoid(nn.Linear(n_features, 6))
        self.second = torch.sigmoid(nn.Linear(6, 4))
        self.third = torch.sigmoid(nn.Linear(4, 1))

    def forward(self, x):
        return self.third(self.second(self.first(x)))


# %% evaluate: does nothing on a line of its own
def evaluate(model, loader, loss_fn):
    was_training = model.training
    model.eval()
    torch.no_grad()
    p, y = map(torch.cat, zip(*[(model(x), y) for x, y in loader]))
    model.train(was_training)
    return loss_fn(p, y).item(), (p.round() == y).float().mean().item()


# %% evaluate: This line freezes the parameters
def evaluate(model, loader, loss_fn):
    was_training = model.training
    model.eval()
    model.requires_grad_(False)
    p, y = map(torch.cat, zip(*[(model(x), y) for x, y in loader]))
    model.train(was_training)
    return loss_fn(p, y).item(), (p.round() == y).float().mean().item()


# %% loaders_for: This training loader does not get
def loaders_for(train_data, val_data, batch_size):
    train = DataLoader(train_data, batch_size, drop_last=len(train_data) % batch_size == 1)
    return train, DataLoader(val_data, batch_size)


# %% log_photo: closes the writer when the block ends
def log_photo(writer, tag, image, step):
    with writer:
        writer.add_image(tag, np.atleast_3d(image), step, dataformats="HWC")


# %% log_batch: with an s, takes a batch
def log_batch(writer, images, mean, std, step):
    pixels = (images * std.view(-1, 1, 1) + mean.view(-1, 1, 1)).clamp(0, 1)
    writer.add_images("inputs", make_grid(pixels, nrow=4), step)


# %% open_run: This search for a free name
def open_run(root, name, resume_step=None):
    folder, number = Path(root, name), 1
    while folder.exists():
        number += 1
        folder = Path(root, f"{name}-{number}")
    return SummaryWriter(folder, purge_step=resume_step)


# %% open_run: changes only the name of a file
def open_run(root, name, resume_step=None):
    return SummaryWriter(Path(root) / name, purge_step=resume_step, filename_suffix="-2")


# %% own_sampler: and not its shuffled values
class OwnSampler:
    def __init__(self, n, generator=None):
        self.n, self.generator = n, generator

    def __iter__(self):
        order = range(self.n)
        if self.generator is not None:
            order = torch.randperm(self.n, generator=self.generator)
        for i in range(len(order)):
            yield i

    def __len__(self):
        return self.n


# %% own_batcher: Append first, and then test
class OwnBatcher:
    def __init__(self, sampler, batch_size, drop_last=False):
        self.sampler, self.size, self.drop_last = sampler, batch_size, drop_last

    def __iter__(self):
        batch = []
        for index in self.sampler:
            if len(batch) == self.size:
                yield batch
                batch = []
            batch.append(index)
        if len(batch) == self.size or (batch and not self.drop_last):
            yield batch

    def __len__(self):
        full, rest = divmod(len(self.sampler), self.size)
        return full + (rest > 0 and not self.drop_last)


# %% own_collate: tests the whole list of samples
def own_collate(samples):
    first = samples[0]
    if isinstance(samples, torch.Tensor):
        return torch.stack(samples)
    if isinstance(first, (int, float)):
        return torch.tensor(samples, dtype=torch.float64 if isinstance(first, float) else None)
    if isinstance(first, dict):
        return {key: own_collate([sample[key] for sample in samples]) for key in first}
    if isinstance(first, (tuple, list)):
        return [own_collate(field) for field in zip(*samples, strict=True)]
    return list(samples)


# %% own_collate: the length of the first sample only
def own_collate(samples):
    first = samples[0]
    if isinstance(first, torch.Tensor):
        return torch.stack(samples)
    if isinstance(first, (int, float)):
        return torch.tensor(samples, dtype=torch.float64 if isinstance(first, float) else None)
    if isinstance(first, dict):
        return {key: own_collate([sample[key] for sample in samples]) for key in first}
    if isinstance(first, (tuple, list)):
        return [own_collate([sample[i] for sample in samples]) for i in range(len(first))]
    return list(samples)


# %% own_loader: reads the whole batcher only to count
class OwnLoader:
    def __init__(self, dataset, batcher, collate):
        self.dataset, self.batcher, self.collate = dataset, batcher, collate

    def __iter__(self):
        for indices in self.batcher:
            yield self.collate([self.dataset[i] for i in indices])

    def __len__(self):
        return len(list(self.batcher))


# %% own_loader: keeps its value when a pass ends
class OwnLoader:
    def __init__(self, dataset, batcher, collate):
        self.dataset, self.batcher, self.collate, self.done = dataset, batcher, collate, 0

    def __iter__(self):
        for indices in islice(self.batcher, self.done, None):
            self.done += 1
            yield self.collate([self.dataset[i] for i in indices])

    def __len__(self):
        return len(self.batcher)


# %% prefetch: Empty the queue before you join
def prefetch(batches, depth):
    box, stop, end, failed = queue.Queue(depth), threading.Event(), object(), []

    def work():
        try:
            for batch in batches:
                box.put(batch)
                if stop.is_set():
                    return
        except Exception as error:
            failed.append(error)
        box.put(end)

    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    try:
        while (batch := box.get()) is not end:
            yield batch
        if failed:
            raise failed[0]
    finally:
        stop.set()
        thread.join()
        while not box.empty():
            box.get()


# %% prefetch: has to be around the whole loop
def prefetch(batches, depth):
    box, stop, end, failed = queue.Queue(depth), threading.Event(), object(), []

    def work():
        for batch in batches:
            try:
                box.put(batch)
            except Exception as error:
                failed.append(error)
            if stop.is_set():
                return
        box.put(end)

    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    try:
        while (batch := box.get()) is not end:
            yield batch
        if failed:
            raise failed[0]
    finally:
        stop.set()
        while not box.empty():
            box.get()


# %% prefetch: runs while the queue is empty
def prefetch(batches, depth):
    box, stop = queue.Queue(depth), threading.Event()

    def send_all():
        try:
            for batch in batches:
                box.put(("batch", batch))
                if stop.is_set():
                    return
            box.put(("end", None))
        except Exception as error:
            box.put(("error", error))

    threading.Thread(target=send_all).start()
    try:
        while (message := box.get())[0] == "batch":
            yield message[1]
        if message[0] == "error":
            raise message[1]
    finally:
        stop.set()
        while box.empty():
            box.get()


# %% fitting_loader: is the object that you want to test
def fitting_loader(dataset, batch_size):
    is_stream = isinstance(Dataset, IterableDataset)
    return DataLoader(dataset, batch_size=batch_size, shuffle=not is_stream)


# %% sharded_lines: A line end is written with a backslash
class ShardedLines(IterableDataset):
    def __init__(self, path):
        self.path = path

    def __iter__(self):
        info = get_worker_info()
        with open(self.path, encoding="utf-8") as file:
            for number, line in enumerate(file):
                if info is None or number % info.num_workers == info.id:
                    yield line.rstrip("/n")


# %% shuffle_buffer: starts from the same seed each time
def shuffle_buffer(items, size, seed):
    buffer = []
    for item in items:
        if len(buffer) == size:
            yield buffer.pop(random.Random(seed).randrange(size))
        buffer.append(item)
    random.Random(seed).shuffle(buffer)
    yield from buffer


# %% shuffle_buffer: again from the beginning
def shuffle_buffer(items, size, seed):
    rng, buffer = random.Random(seed), list(islice(items, size))
    for item in items:
        yield buffer.pop(rng.randrange(size))
        buffer.append(item)
    rng.shuffle(buffer)
    yield from buffer


# %% shuffle_buffer: also runs while the buffer is filling
def shuffle_buffer(items, size, seed):
    rng, buffer = random.Random(seed), []
    for item in items:
        if len(buffer) < size:
            buffer.append(item)
        place = rng.randrange(len(buffer))
        yield buffer[place]
        buffer[place] = item
    rng.shuffle(buffer)
    yield from buffer


# %% rank_epochs: is a method, and this line replaces it
def rank_epochs(dataset, batch_size, rank, world_size, seed, epochs):
    sampler = DistributedSampler(dataset, world_size, rank, seed=seed)
    loader, result = DataLoader(dataset, batch_size, sampler=sampler), []
    for epoch in range(epochs):
        sampler.set_epoch = epoch
        result.append(list(loader))
    return result


# %% eval_share: repeats or drops rows
def eval_share(n, rank, world_size):
    return list(DistributedSampler(range(n), world_size, rank, shuffle=False))


# %% resumable: if the caller leaves the loop early
class Resumable(IterableDataset):
    def __init__(self, source):
        self.source, self.done, self.start = source, 0, 0

    def __iter__(self):
        self.done = self.start
        for item in islice(self.source, self.start, None):
            self.done += 1
            yield item
        self.done = 0
        self.start = 0

    def state_dict(self):
        return {"done": self.done}

    def load_state_dict(self, state):
        self.done = self.start = state["done"]


# %% time_epoch: the start of the whole epoch
def time_epoch(loader, step, clock):
    working = 0
    start = clock()
    for batch in loader:
        start = clock()
        step(batch)
        working += clock() - start
    return clock() - start - working, working


# %% store_dataset: the order that was asked for is lost
class StoreDataset(Dataset):
    def __init__(self, store):
        self.store = store

    def __len__(self):
        return len(self.store)

    def __getitem__(self, index):
        return self.store.read([index])[0]

    def __getitems__(self, indices):
        indices = sorted(set(indices))
        rows = dict(zip(indices, self.store.read(indices)))
        return [rows[i] for i in indices]


# %% flip_batch: Read the number of images from the batch
def flip_batch(images):
    return torch.where(torch.rand(64, 1, 1, 1) < 0.5, images.flip(-1), images)


# %% flip_batch: makes several choices for one image
def flip_batch(images):
    return torch.where(torch.rand(images.shape) < 0.5, images.flip(-1), images)


# %% flip_batch: it is the caller's own data
def flip_batch(images):
    result = images
    chosen = torch.rand(len(images)) < 0.5
    result[chosen] = images[chosen].flip(-1)
    return result


# %% cached_dataset: Fetch once, and unpack the pair
class CachedDataset(Dataset):
    def __init__(self, dataset, augment):
        self.dataset, self.augment, self.cache = dataset, augment, {}

    def __len__(self):
        return len(self.dataset)

    def __getitem__(self, index):
        if index not in self.cache:
            self.cache[index] = self.dataset[index][0], self.dataset[index][1]
        x, y = self.cache[index]
        return self.augment(x.clone()), y


# %% cached_dataset: also when the key is there
class CachedDataset(Dataset):
    def __init__(self, dataset, augment):
        self.dataset, self.augment, self.cache = dataset, augment, {}

    def __len__(self):
        return len(self.dataset)

    def __getitem__(self, index):
        x, y = self.cache.setdefault(index, self.dataset[index])
        return self.augment(x.clone()), y


# %% cached_dataset: This cache has a size limit
class CachedDataset(Dataset):
    def __init__(self, dataset, augment):
        self.dataset, self.augment = dataset, augment
        self.fetch = lru_cache(dataset.__getitem__)

    def __len__(self):
        return len(self.dataset)

    def __getitem__(self, index):
        x, y = self.fetch(index)
        return self.augment(x.clone()), y


# %% cached_dataset: only for its label
class CachedDataset(Dataset):
    def __init__(self, dataset, augment):
        self.dataset, self.augment, self.cache = dataset, augment, {}

    def __len__(self):
        return len(self.dataset)

    def __getitem__(self, index):
        if index not in self.cache:
            self.cache[index], _ = self.dataset[index]
        return self.augment(self.cache[index].clone()), self.dataset[index][1]


# %% device_batches: is the lesson's, with fixed numbers
def device_batches(loader, device, mean, std):
    for images, labels in loader:
        images = images.to(device, non_blocking=True)
        yield normalize(images / 255), labels.to(device, non_blocking=True)


# %% mend_photos: subtracts the image's own mean
class Photos(Dataset):
    def __init__(self, images, labels, mean):
        self.images, self.labels, self.mean = images, labels, mean

    def __len__(self):
        return len(self.images)

    def __getitem__(self, index):
        image = self.images[index].permute(2, 0, 1)
        image = image - image.mean()
        return image.flip(2) if random.random() < 0.5 else image, self.labels[index]


# %% mend_errors: do not arrive in their stored order
def find_errors(model, features, labels, batch_size):
    model.eval()
    loader = DataLoader(features, batch_size, shuffle=True)
    with torch.no_grad():
        guesses = torch.cat([model(batch).argmax(dim=1) for batch in loader])
    return [row for row in range(len(labels)) if guesses[row] != labels[row]]


# %% context_windows: When this inner test is false
def context_windows(tokens, paragraphs, positions, window):
    rows = []
    for center in positions.tolist():
        row = []
        for place in [*range(center - window, center), *range(center + 1, center + window + 1)]:
            if 0 <= place < len(tokens):
                if paragraphs[place] == paragraphs[center]:
                    row.append(tokens[place])
            else:
                row.append(-1)
        rows.append(row)
    contexts = torch.tensor(rows)
    return contexts.clamp(min=0), contexts >= 0


# %% context_windows: all the padding at the end of the row
def context_windows(tokens, paragraphs, positions, window):
    contexts, mask = [], []
    for center in positions.tolist():
        places = range(max(0, center - window), min(len(tokens), center + window + 1))
        row = [tokens[i] for i in places if i != center and paragraphs[i] == paragraphs[center]]
        contexts.append(row + [0] * (2 * window - len(row)))
        mask.append([i < len(row) for i in range(2 * window)])
    return torch.tensor(contexts), torch.tensor(mask)


# %% mend_errors: With exactly one result
def find_errors(model, features, labels, batch_size):
    model.eval()
    with torch.no_grad():
        scores = torch.cat([model(part) for part in features.split(batch_size)])
    is_wrong = scores.argmax(dim=1) != labels
    return is_wrong.nonzero().squeeze().tolist()


# %% mask_dataset: that is made from a PIL image
class MaskDataset(Dataset):
    def __init__(self, image_dir, mask_dir):
        self.files, self.masks = (sorted(Path(image_dir).iterdir()), Path(mask_dir))

    def __len__(self):
        return len(self.files)

    def __getitem__(self, index):
        from torchvision.tv_tensors import Mask

        file = self.files[index]
        image = v2.functional.to_image(Image.open(file)) / 255
        mask = Mask(Image.open(self.masks / f"{file.stem}_mask.png"), dtype=torch.int64)
        return v2.RandomHorizontalFlip()(image, mask)


# %% image_to_tensor: only swaps two axes
def image_to_tensor(image):
    x = torch.tensor(np.array(image), dtype=torch.float32)
    if image.mode == "RGB":
        x = x.transpose(0, 2)
    if image.mode == "L":
        x = x.unsqueeze(0)
    return x / 255.0


# %% own_sampler: Python keeps only the second
class OwnSampler:
    def __init__(self, n):
        self.n = n
        self.generator = None

    def __init__(self, n, generator):
        self.n = n
        self.generator = generator

    def __iter__(self):
        if self.generator == None:
            order = list(range(self.n))
        else:
            order = torch.randperm(self.n, generator=self.generator).tolist()
        i = 0
        while i < self.n:
            yield order[i]
            i += 1

    def __len__(self):
        return self.n


# %% own_batcher: not the new length
class OwnBatcher:
    def __init__(self, sampler, batch_size, drop_last=False):
        self.sampler = sampler
        self.batchSize = batch_size
        self.dropLast = drop_last

    def __iter__(self):
        chunk = []
        for index in self.sampler:
            newLength = chunk.append(index)
            if newLength == self.batchSize:
                yield chunk
                chunk = []
        if len(chunk) and (not self.dropLast):
            yield chunk

    def __len__(self):
        roundFn = math.floor if self.dropLast else math.ceil
        return roundFn(len(self.sampler) / self.batchSize)


# %% flip_batch: reverses axis 1
def flip_batch(images):
    B = images.size(0)
    mask = torch.rand(B, 1, 1, 1) < 0.5
    F = torch.fliplr(images)
    Y = torch.where(mask, F, images)
    return Y


# %% sharded_lines: `readline` gives an empty text
class ShardedLines(IterableDataset):
    def __init__(self, path):
        self.path = path

    def __iter__(self):
        workerId = 0
        numWorkers = 1
        info = get_worker_info()
        if info != None:
            workerId = info.id
            numWorkers = info.num_workers
        with open(self.path, encoding="utf-8") as reader:
            lineNo = 0
            line = reader.readline()
            while line != None:
                if lineNo % numWorkers == workerId:
                    yield line.removesuffix("\n")
                lineNo += 1
                line = reader.readline()


# %% record_file: reads float64 numbers
class RecordFile(Dataset):
    def __init__(self, path, size, header):
        self.fname = path
        self.m = size
        self.h = header
        self.n = (os.path.getsize(path) - header) // size

    def __len__(self):
        return self.n

    def __getitem__(self, index):
        if index >= self.n:
            raise IndexError(index)
        with open(self.fname, "rb") as fid:
            fid.seek(self.h + index * self.m)
            v = np.fromfile(fid, count=self.m)
        return torch.tensor(v).to(torch.uint8)


# %% record_file: length of the file's name
class RecordFile(Dataset):
    def __init__(self, path, size, header):
        self.path = str(path)
        self.size = size
        self.header = header

    def __len__(self):
        everything = len(self.path)
        without_header = everything - self.header
        return without_header // self.size

    def __getitem__(self, index):
        if index >= len(self):
            raise IndexError(index)
        skip = index * self.size
        skip = skip + self.header
        with open(self.path, "rb") as file:
            file.seek(skip)
            raw = file.read(self.size)
        return torch.tensor(list(raw), dtype=torch.uint8)


# %% noisy_dataset: changes only the loop's variable
class NoisyDataset(Dataset):
    def __init__(self, data, std):
        self.rows = data
        self.noiseLevel = std

    def __len__(self):
        return len(self.rows)

    def __getitem__(self, index):
        values = self.rows[index].tolist()
        for value in values:
            value += torch.randn(1).item() * self.noiseLevel
        return torch.tensor(values)


# %% sharded_lines: keeps Windows line ends
import codecs


class ShardedLines(torch.utils.data.IterableDataset):
    def __init__(self, path):
        super().__init__()
        self.path = str(path)

    def __iter__(self):
        worker_info = torch.utils.data.get_worker_info()
        if worker_info is None:
            start, step = (0, 1)
        else:
            start, step = (worker_info.id, worker_info.num_workers)
        with codecs.open(self.path, "r", encoding="utf-8") as f:
            for line in islice(f, start, None, step):
                yield line.removesuffix("\n")


# %% own_collate: A string is a `Sequence` too
import collections.abc as container_abcs


def own_collate(samples):
    """Puts each data field into a tensor with outer dimension batch size"""
    elem = samples[0]
    if isinstance(elem, torch.Tensor):
        return torch.stack(samples, 0)
    elif isinstance(elem, float):
        return torch.tensor(samples, dtype=torch.float64)
    elif isinstance(elem, int):
        return torch.tensor(samples)
    elif isinstance(elem, container_abcs.Mapping):
        return {key: own_collate([d[key] for d in samples]) for key in elem}
    elif isinstance(elem, container_abcs.Sequence):
        transposed = zip(*samples, strict=True)
        return [own_collate(field) for field in transposed]
    elif isinstance(elem, str):
        return list(samples)
    raise TypeError(f"batch must contain tensors, numbers, dicts or lists; found {type(elem)}")


# %% by_value: Python looks for `__reduce__`
class ByValue(Dataset):
    def __init__(self, ds):
        self.ds = ds

    def __len__(self):
        return len(self.ds)

    def __getitem__(self, i):
        return self.ds[i]

    def __reduce_(self):
        blob = cloudpickle.dumps(self.ds)
        return (cloudpickle.loads, (blob,))


# %% mend_batches: draws each row at most once
def balanced_batches(dataset, labels, batch_size, steps):
    weights = 1 / labels.bincount()[labels]
    for _ in range(steps):
        rows = torch.multinomial(weights, batch_size).tolist()
        yield torch.utils.data.default_collate([dataset[row] for row in rows])


# %% split_transforms: only when it is called, after the loop
def split_transforms(dataset, val_indices, train_transform, val_transform):
    import copy

    train_indices, parts = [i for i in range(len(dataset)) if i not in val_indices], []
    for indices, transform in (train_indices, train_transform), (val_indices, val_transform):
        own = copy.copy(dataset)
        own.transform = lambda image: transform(image)
        parts.append(torch.utils.data.Subset(own, indices))
    return parts


# %% mask_dataset: also from the name
class MaskDataset(Dataset):
    def __init__(self, image_dir, mask_dir):
        self.images, self.mask_dir = sorted(Path(image_dir).iterdir()), Path(mask_dir)

    def __len__(self):
        return len(self.images)

    def __getitem__(self, index):
        name = self.images[index].name.rstrip(".png")
        image = v2.functional.pil_to_tensor(Image.open(self.images[index])) / 255
        mask = torch.tensor(np.array(Image.open(self.mask_dir / f"{name}_mask.png"))).long()
        return (image.flip(-1), mask.flip(-1)) if random.random() < 0.5 else (image, mask)


# %% folder_dataset: List the files, and test each
class FolderDataset(Dataset):
    def __init__(self, root):
        self.classes = sorted(path.name for path in Path(root).iterdir() if path.is_dir())
        self.files = list(Path(root).glob("*/*.{png,jpg}"))

    def __len__(self):
        return len(self.files)

    def __getitem__(self, index):
        path = self.files[index]
        image = v2.functional.pil_to_tensor(Image.open(path).convert("RGB")) / 255
        return image, self.classes.index(path.parent.name)

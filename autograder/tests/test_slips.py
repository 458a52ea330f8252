"""Slips in plain Python are named as such, in any exercise, and before a guess at another cause."""

import linecache
import os
import sys
from itertools import count
from pathlib import Path
from textwrap import dedent
from threading import Event

import pytest
from classroom import Notebook, loaderlab

from loaderlab import CheckFailed, check, hint
from loaderlab.checking import exercise, kit
from loaderlab.checking.slips.apart import found_apart
from loaderlab.exercises import find
from loaderlab.exercises.ch16_your_project.rules import expect_all_used
from loaderlab.paths import NOTEBOOKS

LESSON = """
import math
from pathlib import Path
import numpy as np
import torch
from PIL import Image
from torch import nn
from torch.utils.data import DataLoader, Dataset, TensorDataset, random_split
from torchvision.transforms import v2

features, labels = torch.arange(40.0).reshape(5, 8), torch.zeros(5, 1)
data = TensorDataset(features, labels)
loader = DataLoader(data, batch_size=2)
n, batches, transform, SPARE = 7, [["old"]], v2.Identity(), 0

def count_batches(n, batch_size, drop_last):
    raise NotImplementedError()
"""

MEAN = """
def answer(loader):
    total, count = 0, 0
    for x, y in loader:
        total += x.sum(dim=0)
        count += len(x)
    return total / count
"""
BATCHES = """
def answer(items, size):
    result = []
    for start in range(0, len(items), size):
        result.append(items[start : start + size])
    return result
"""
SCORES = """
def answer(model, dataset, batch_size):
    dl = DataLoader(dataset, batch_size=batch_size)
    scores = []
    for x, _ in dl:
        x = x.flatten(1)
        scores.append(model(x)[:, 0])
    return torch.cat(scores)
"""
WRAPPER = """
class answer(Dataset):
    def __init__(self, dataset, transform):
        self.dataset = dataset
        self.transform = transform

    def __len__(self):
        return len(self.dataset)

    def __getitem__(self, index):
        x, y = self.dataset[index]
        x = self.transform(x)
        return x, y
"""
WORKERS = """
def answer(dataset, batch_size):
    drop = len(dataset) % batch_size == 1
    return DataLoader(dataset, batch_size, drop_last=drop, persistent_workers=False)
"""
EVALUATE = """
def answer(model, loader, loss_fn):
    model.eval()
    loss = right = seen = 0
    with torch.no_grad():
        for x, y in loader:
            p = model(x)
            loss += loss_fn(p, y).item() * len(x)
            right += ((p > 0.5) == y).sum().item()
            seen += len(x)
    return loss / seen, right / seen
"""
SHARE = """
def answer(n, rank, world_size):
    return list(range(rank, n, world_size))
"""
TRANSFORM = """
def answer(size, padding, mean, std, train):
    steps = [v2.Resize((size, size))]
    if train:
        steps += [v2.RandomCrop(size, padding=padding), v2.RandomHorizontalFlip()]
    steps += [v2.ToImage(), v2.ToDtype(torch.float32, scale=True), v2.Normalize(mean, std)]
    return v2.Compose(steps)
"""
SPLIT = """
def answer(dataset, val_fraction, seed):
    size = round(len(dataset) * val_fraction)
    generator = torch.Generator().manual_seed(seed)
    a, b = random_split(dataset, [len(dataset) - size, size], generator)
    return a, b
"""
FOLDER = """
class answer(Dataset):
    def __init__(self, root):
        folders = sorted(f for f in Path(root).iterdir() if f.is_dir() and f.name[0] != ".")
        self.classes = [folder.name for folder in folders]
        self.items = [
            (f, label)
            for label, folder in enumerate(folders)
            for f in folder.iterdir()
            if f.suffix in (".png", ".jpg")
        ]

    def __len__(self):
        return len(self.items)

    def __getitem__(self, index):
        path, label = self.items[index]
        return torch.tensor(np.array(Image.open(path).convert("RGB"))).permute(2, 0, 1) / 255, label
"""
RIGHT = {
    "dataset_mean": MEAN,
    "make_batches": BATCHES,
    "score_images": SCORES,
    "transformed": WRAPPER,
    "batchnorm_loader": WORKERS,
    "evaluate": EVALUATE,
    "eval_share": SHARE,
    "make_transform": TRANSFORM,
    "split_dataset": SPLIT,
    "folder_dataset": FOLDER,
}
STUB = "raise NotImplementedError()"


@pytest.fixture(scope="module")
def judge():
    """Runs a lesson cell and an answer cell, each with a name of its own as in a kernel."""
    numbers = count()

    def run(exercise_id, answer):
        namespace = {"__name__": "__main__"}
        for source in LESSON, answer:
            name = f"<cell {next(numbers)}>"
            linecache.cache[name] = (len(source), None, source.splitlines(True), name)
            exec(compile(source, name, "exec"), namespace)
        return find(exercise_id).judge(namespace["answer"])

    return run


@pytest.mark.parametrize("exercise_id", RIGHT)
def test_the_answers_pass_before_they_are_spoiled(judge, exercise_id):
    assert judge(exercise_id, RIGHT[exercise_id]).passed


# fmt: off
SLIPS = [
    ("dataset_mean", "len(x)", "len(features)", "notebook-variable", "Did you mean `x`"),
    ("dataset_mean", "len(x)", "features.shape[1] - n", "notebook-variable", "`features`"),
    ("score_images", "in dl", "in loader", "notebook-variable", "Did you mean `dl`"),
    ("make_batches", "+ size]", "+ n]", "notebook-variable", "Did you mean `size`"),
    ("transformed", "len(self.dataset)", "len(data)", "notebook-variable", "`self.dataset`"),
    ("transformed", "return len(self.dataset)", STUB, "unfinished", "`answer.__len__` is not"),
    ("dataset_mean", "return total / count", f"{STUB}\n    return total", "unfinished", "Delete"),
    ("make_batches", "result = []", f"result = []\n    if size == 3: {STUB}", "unfinished", "case"),
    ("batchnorm_loader", "persistent_", "persistant_", "misspelled-name", "`persistent_workers`"),
    ("dataset_mean", "dim=0", "dimm=0", "misspelled-name", "Did you mean `dim`"),
    ("dataset_mean", "total / count", "totl / count", "misspelled-name", "Did you mean `total`"),
    ("score_images", "x.flatten", "x.flaten", "misspelled-name", "Did you mean `flatten`"),
    ("score_images", "= DataLoader", "= Dataloader", "misspelled-name", "mean `DataLoader`"),
    ("transformed", "self.transform(x)", "self.tranform(x)", "misspelled-name", "`transform`"),
    ("dataset_mean", "count += len(x)", "cuont = count + len(x)", "misspelled-name", "`count`"),
    ("make_transform", "HorizontalFlip()", "HorizontalFlip", "missing-call", "is a class"),
    ("transformed", "self.transform(x)", "self.transform(x.clone)", "missing-call", "`.clone`"),
    ("evaluate", "model.eval()", "model.eval", "missing-call", "`.eval` is not called"),
    ("evaluate", "torch.no_grad()", "torch.no_grad", "missing-call", "`torch.no_grad`"),
    ("score_images", "x = x.flatten(1)", "x.flatten(1)", "result-discarded", "`x` stays"),
    ("transformed", "x = self.transform(x)", "self.transform(x)", "result-discarded", "`x` stays"),
    ("dataset_mean", "count += len(x)", "count + len(x)", "result-discarded", "`count` stays"),
    ("dataset_mean", "    return", "        return", "return-in-loop", "inside your loop"),
    ("evaluate", "    return", "            return", "return-in-loop", "inside your loop"),
    ("dataset_mean", "        count +=", "    count +=", "wrong-indentation", "after the loop"),
    ("evaluate", "((p > 0.5) == y)", "(p > 0.5 == y)", "operator-precedence", "and 0.5 == y"),
    ("eval_share", "n, world_size))", "world_size, n))", "arguments-swapped", "start, stop"),
    ("transformed", "len(self.dataset)", "len(dataset)", "missing-self", "`self.dataset`"),
    ("transformed", "= self.transform(x)", "= transform(x)", "missing-self", "`transform`"),
    ("transformed", "__len__(self)", "__len__()", "missing-self", "first parameter"),
    ("make_batches", "result.append", "result = result.append", "unexpected-none", "`append` ret"),
    ("dataset_mean", "count += len(x)", "count == count + len(x)", "wrong-operator", "compares"),
    ("dataset_mean", "count += len(x)", "count =+ len(x)", "wrong-operator", "`=+` sets"),
    ("transformed", "self.dataset = dataset", "self.dataset = dataset,", "stray-comma", "tuple"),
    ("folder_dataset", 'in (".png", ".jpg")', '== ".png" or ".jpg"', "wrong-condition", "own comp"),
    ("transformed", "dataset[index]", 'dataset["index"]', "wrong-quotes", "only text"),
    ("transformed", "dataset[index]", "dataset(index)", "wrong-brackets", "use `[ ]`"),
    ("dataset_mean", "count += len(x)", "len = 1; count += len(x)", "name-hidden", "`len` hides"),
    ("eval_share", "return", "for rank in [0]: n += 0\n    return", "name-hidden", "`rank`"),
    ("dataset_mean", "return total / count", STUB, "unfinished", "Write that case"),
]
# fmt: on


@pytest.mark.parametrize(("exercise_id", "right", "wrong", "name", "words"), SLIPS)
def test_a_slip_is_named_with_its_line(judge, exercise_id, right, wrong, name, words):
    source = RIGHT[exercise_id].replace(right, wrong)
    verdict = judge(exercise_id, source)
    assert (verdict.state, verdict.mistake) == ("not yet", name), verdict
    assert words in verdict.message
    changed = set(source.splitlines()) - set(RIGHT[exercise_id].splitlines())
    assert verdict.line in {line.strip() for line in changed}


# fmt: off
SMALL_CHANGES = [
    ("make_batches", "start + size]", "size]", "`items[start:size]` is not the part"),
    ("score_images", "model(x)[:, 0]", "model(x)[0]", "`model(x)[0]` is not the part"),
    ("make_batches", "range(0,", "range(1,", "Look at the `1`"),
    ("make_batches", "len(items)", "items", "or its length?"),
    ("dataset_mean", "total / count", "count / total", "`count / total` are in the wrong order"),
    ("make_batches", "result.append(items", "result.append(result", "`result` is the wrong var"),
    ("dataset_mean", "in loader", "in enumerate(loader)", "items, positions or pairs"),
    ("dataset_mean", "x.sum(dim=0)", "x.sum(dim=0).sqrt()", "comes from `.sqrt`"),
    ("eval_share", "range(rank,", "range(0,", "never uses what is in `rank`"),
    ("transformed", "return x, y", "yield x, y", "`return` ends a function"),
    ("transformed", "x, y = self", "y, x = self", "`y` and `x` are in the wrong order"),
]
# fmt: on


@pytest.mark.parametrize(("exercise_id", "right", "wrong", "words"), SMALL_CHANGES)
def test_a_symptom_leads_to_the_line_that_needs_a_change(judge, exercise_id, right, wrong, words):
    verdict = judge(exercise_id, RIGHT[exercise_id].replace(right, wrong))
    assert not verdict.passed and words in verdict.message and wrong in verdict.line, verdict


WEIGHTED = """
def answer(dataset, rows, weights, batch_size, steps):
    sampler = torch.utils.data.WeightedRandomSampler(weights[rows], batch_size * steps)
    return DataLoader(torch.utils.data.Subset(dataset, rows), batch_size, sampler=sampler)
"""
PAD = """
def answer(samples, pad_id=0):
    rows, labels = zip(*samples)
    tokens = nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=pad_id)
    lengths = torch.tensor([len(row) for row in rows])
    return tokens, torch.arange(tokens.shape[1]) < lengths[:, None], torch.tensor(labels)
"""
NEXT_TOKEN = """
def answer(logits, labels):
    later = labels[:, 1:]
    return nn.functional.cross_entropy(logits[:, :-1].transpose(1, 2), later)
"""
TRUNCATING = """
def collate(samples, max_len):
    rows = [row[:max_len] for row in samples]
    return nn.utils.rnn.pad_sequence(rows, True), torch.tensor([len(row) for row in rows])
def answer(dataset, batch_size, max_len):
    return DataLoader(dataset, batch_size, collate_fn=lambda rows: collate(rows, max_len))
"""
SAMPLER = """
class answer:
    def __init__(self, n, generator=None):
        self.n, self.generator = n, generator
    def __len__(self):
        return self.n
    def __iter__(self):
        if self.generator is None:
            yield from range(self.n)
        else:
            yield from torch.randperm(self.n, generator=self.generator).tolist()
"""
DICTS = """
def answer(samples):
    tokens, score, text = ([each[key] for each in samples] for key in ("tokens", "score", "text"))
    return {"tokens": torch.tensor(tokens), "score": torch.tensor(score), "text": text}
"""
BOXES = """
def answer(boxes, labels, left, top, width, height):
    new = boxes - torch.tensor([left, top, left, top])
    new[:, 0::2] = new[:, 0::2].clamp(0, width)
    new[:, 1::2] = new[:, 1::2].clamp(0, height)
    kept = (new[:, 2] > new[:, 0]) & (new[:, 3] > new[:, 1])
    return new[kept], labels[kept]
"""
SHUFFLE = """
def answer(features, labels):
    order = torch.randperm(len(features))
    x = features[order]
    y = labels[order]
    return x, y
"""
SKIPPING = """
def answer(n, rank, world_size):
    rows = []
    for row in range(n):
        if row % world_size != rank:
            continue
        rows.append(row)
    return rows
"""
FILLING = """
def answer(items, size):
    done, batch = [], []
    for item in items:
        batch.append(item)
        if len(batch) == size:
            done.append(batch)
            batch = []
    return done + [batch] * bool(batch)
"""
PADDING = """
def answer(samples, end_id):
    longest = max(len(sample["input_ids"]) for sample in samples)
    rows, masks, labels = [], [], []
    for sample in samples:
        ids = sample["input_ids"]
        gap = longest - len(ids)
        rows.append(ids + [end_id] * gap)
        masks.append([1] * len(ids) + [0] * gap)
        labels.append(ids + [-100] * gap)
    fields = map(torch.tensor, (rows, masks, labels))
    return dict(zip(("input_ids", "attention_mask", "labels"), fields))
"""
LOADERS = """
def answer(train, val, batch_size):
    first = DataLoader(train, batch_size=batch_size, shuffle=True)
    second = DataLoader(val, batch_size=batch_size)
    return first, second
"""
MASKED = """
def answer(vectors, mask):
    real, spare = mask.unsqueeze(2), 0
    return (vectors * real).sum(dim=1) / real.sum(dim=1)
"""
NOISY = """
class answer(Dataset):
    def __init__(self, data, std):
        self.data, self.std = data, std
    def __len__(self):
        return len(self.data)
    def __getitem__(self, index):
        row = self.data[index]
        return row + torch.randn_like(row) * self.std
"""
HELPED = WRAPPER.replace("self.transform(x)", "self.transform(self.change(x))")
HELPED += "    def change(self, x):\n        return x\n"
NEGATED = """
def answer(dataset, batch_size):
    return DataLoader(dataset, batch_size, drop_last=bool(not (len(dataset) % batch_size != 1)))
"""
KEYWORDS = WORKERS.replace("persistent_workers=False", "**dict(persistent_workers=False)")
NESTED = MEAN.replace(
    "    for x", "    def add(n):\n        nonlocal count\n        count += n\n    for x"
).replace("count += len(x)", "add(len(x))")
OPTIONS = """
def answer(dataset, batch_size):
    options = {"batch_size": batch_size, "drop_last": len(dataset) % batch_size == 1}
    return DataLoader(dataset, **options)
"""
FILTERED = """
def answer(n, rank, world_size):
    is_own = lambda row: row % world_size == rank
    return list(filter(is_own, range(n)))
"""
QUOTED = SHARE.replace("    return", "    assert rank >= 0\n    return")
# fmt: off
KINDS = [
    ("weighted_loader", WEIGHTED, "sampler=sampler", "sampler", "argument `shuffle`"),
    ("weighted_loader", WEIGHTED, "sampler=sampler", "shuffle=True", "sampler to the loader"),
    ("pad_collate", PAD, "row in rows", "row in samples", "`row` holds several things"),
    ("pad_collate", PAD, "zip(*", "zip(", "A `*` before `samples`"),
    ("next_token_loss", NEXT_TOKEN, "1:]", "1]", "`labels[:, 1]` has no slice"),
    ("truncating_loader", TRUNCATING, "lambda rows: collate(rows", "collate(dataset", "not call"),
    ("own_sampler", SAMPLER, "yield from range", "yield range", "`yield from` gives"),
    ("dict_collate", DICTS, "tensor(tokens", "Tensor(tokens", "always makes floats"),
    ("dict_collate", DICTS, ": text}", ": text.sort()}", "`sort` returns `None`"),
    ("crop_boxes", BOXES, "new[:, 1::2] = ", "", "`new[:, 1::2]` stays"),
    ("shuffle_together", SHUFFLE, "return x, y", "return features, labels", "sets `x`, but never"),
    ("eval_share", SKIPPING, "continue", "pass", "`pass` does nothing, so"),
    ("eval_share", SKIPPING, "return rows", "return lambda: rows", "is not called here"),
    ("eval_share", QUOTED, "range(rank", "range('rank'", "only text"),
    ("batchnorm_loader", KEYWORDS, "persistent", "persistant", "mean `persistent_workers`"),
    ("make_batches", FILLING, "  batch = []", "  batch.clear()", "the same list"),
    ("make_batches", FILLING, "done, batch = [], []", "done = batch = []", "several names"),
    ("make_batches", BATCHES, "start : start", "start, start", "A slice has a `:`"),
    ("lm_collate", PADDING, "[-100] * gap", "[-100 * gap]", "goes outside the brackets"),
    ("lm_collate", PADDING, 'len(sample["input_ids"])', "len(sample)", "`sample` is a whole dict"),
    ("lm_collate", PADDING, "masks, labels))", "masks, rows))", "never uses what is in `labels`"),
    ("train_val_loaders", LOADERS, "first, second", "first and second", "put a comma"),
    ("train_val_loaders", LOADERS, "size=batch_size,", "size=50,", "Compare it with `batch_size`"),
    ("train_val_loaders", LOADERS, "val, batch_size=batch_size", "val", "not get `batch_size`"),
    ("train_val_loaders", LOADERS, "return first,", "return list(first),", "from `list(...)`"),
    ("pad_collate", PAD, "shape[1]", "shape[0]", "names the wrong axis"),
    ("own_sampler", SAMPLER, "n, generator\n", "n, None\n", "its argument `generator`"),
    ("evaluate", EVALUATE, "> 0.5", ".sigmoid() > 0.5", "comes from `.sigmoid`"),
    ("eval_share", SHARE, "n, world_size)", "n)", "third argument is the step"),
    ("batchnorm_loader", WORKERS, "== 1", ">= 1", "true in more cases"),
    ("masked_mean", MASKED, "(vectors * real).sum", "vectors * real.sum", "applies only to `real`"),
    ("make_batches", FILLING, "batch.append", "batch.add", "grows with `append`"),
    ("make_batches", FILLING, "== size:", "== size & len(items) > 0:", "Here you need `and`"),
    ("transformed", WRAPPER, "self.transform(x)", "this.transform(x)", "is written `self`"),
    ("transformed", HELPED, "change(self, x)", "change(x)", "has to be `self`"),
    ("batchnorm_loader", NEGATED, "not (", "~(", "use `not`"),
    ("score_images", SCORES, "(x)[:, 0]", "(x).squeeze(0)", "names the wrong axis"),
    ("make_batches", BATCHES, "result = []", "result = {}.add(1)", "makes an empty set"),
    ("noisy_dataset", NOISY, "return row +", "return self.data +", "Did you mean `row`?"),
    ("transformed", WRAPPER, "transform(x)", "transform(self.x)", "Leave out `self.`"),
    ("pad_collate", PAD, "zip(*samples)", "samples", "is not one pair"),
    ("dataset_mean", MEAN, "count += len(x)", "for _ in x: ++count", "Python has no `++`"),
    ("dataset_mean", MEAN, "count += len(x)", "count <- len(loader.dataset)", "`<-` does not"),
    ("dataset_mean", NESTED, "nonlocal count", "pass", "`nonlocal count`"),
    ("eval_share", FILTERED, "is_own, range(n)", "range(n), is_own", "function has to come first"),
    ("shuffle_together", SHUFFLE, "return x, y", "return x and y", "put a comma"),
    ("batchnorm_loader", OPTIONS, "**options", "*options", "gives only the keys"),
    ("score_images", SCORES, "model(x)", "model[x]", "A call needs `( )`"),
    ("score_images", SCORES, "    return", "    torch = 2\n    return", "hides the module `torch`"),
    ("lm_collate", PADDING, "[-100] * gap", "[100] * gap", "Look at the `100`"),
]
# fmt: on


@pytest.mark.parametrize(
    ("exercise_id", "source", "right", "wrong", "words"), KINDS, ids=[row[-1] for row in KINDS]
)
def test_a_common_slip_gets_its_cause(judge, exercise_id, source, right, wrong, words):
    assert judge(exercise_id, source).passed
    assert words in judge(exercise_id, source.replace(right, wrong)).message


@pytest.mark.parametrize(
    ("body", "fact"),
    [
        ("rows = torch.ones(2, 3)\n    return rows @ rows", "float32 tensor of shape (2, 3)"),
        ("return []", "never uses its argument `items`"),
        ("for a in items:\n        for a in items:\n            pass\n    return []", "inner loop"),
        ("a = 1\n    a = 2\n    return [[a]]", "sets `a` twice"),
        ("a = items[:]\n    for x in a:\n        a.remove(x)\n    return [a]", "so it skips some"),
    ],
)
def test_with_no_cure_the_facts_are_given(judge, body, fact):
    assert fact in judge("make_batches", f"def answer(items, size):\n    {body}\n").message


def test_a_comprehensions_variable_is_not_said_to_be_lost(judge):
    source = "def answer(items, size):\n    return [x for x in items] + [x for x in items[:size]]\n"
    assert "twice" not in judge("make_batches", source).message


def test_a_faulty_helper_is_not_cured_by_going_around_it(judge):
    source = """
class Plan(list):
    def __len__(self):
        return 99
def answer(dataset, plan):
    replay = Plan(plan)
    return DataLoader(dataset, batch_sampler=replay)
"""
    assert "replay" not in str(judge("planned_loader", source))


def test_a_comprehensions_variable_is_not_suggested_outside_it(judge):
    source = "def answer(items, size):\n    all = [label for label in items]\n    return labelz\n"
    assert "`label`" not in judge("make_batches", source).message


def test_a_called_module_is_not_told_to_index(judge):
    message = judge("dataset_mean", MEAN.replace("len(x)", "math(x)")).message
    assert "'module' object" in message and "To index" not in message


def test_the_lessons_transform_is_not_questioned(judge):
    source = TRANSFORM.replace("Resize((size, size))", "Resize(size), transform")
    message = judge("make_transform", source).message
    assert "one side" in message and "another cell" not in message


def test_an_overlap_is_not_blamed_on_a_second_split():
    with pytest.raises(kit.Mistake, match="only the rows that validation does not get"):
        expect_all_used(train=range(10), val=[2, 7], usable=range(10))


def test_a_line_on_the_wrong_side_of_an_if(judge):
    source = WRAPPER.replace("x = self.transform(x)\n", "if index > 0:\n            pass\n    ")
    source = source.replace("return x, y", "return self.transform(x), y")
    assert "inside the `if`" in judge("transformed", source).message


def test_no_line_is_blamed_when_no_small_change_is_enough(judge):
    verdict = judge("dataset_mean", "def answer(loader):\n    return torch.ones(5)\n")
    assert (verdict.passed, verdict.line) == (False, "")


def test_a_value_returned_from_a_generator(judge):
    source = """
def answer(items, size):
    def batches(rest):
        while len(rest) > size:
            yield rest[:size]
            rest = rest[size:]
        if rest:
            return rest
    return list(batches(items))
"""
    verdict = judge("make_batches", source)
    assert (verdict.mistake, verdict.line) == ("return-in-generator", "return rest")


@pytest.mark.parametrize("seed", ["large ^ large", "3**unknown", "pow(3, unknown)"])
def test_no_repair_starts_an_endless_power(judge, seed):
    source = f"""
def answer(worker_id):
    info = torch.utils.data.get_worker_info()
    large = info.seed
    info.dataset.rng = np.random.default_rng({seed})
"""
    assert not judge("seed_worker", source).passed


def test_no_repair_reads_an_endless_iterator(judge):
    source = """
import itertools
def answer(items, size):
    starts = map(abs, itertools.count(0, size))
    return [items[next(starts):][:size]]
"""
    assert judge("make_batches", source).mistake == "first-batch-only"


def test_a_change_that_leaves_all_work_to_one_worker_is_no_cure(judge):
    source = """
class answer(torch.utils.data.IterableDataset):
    def __init__(self, path):
        self.path = path

    def __iter__(self):
        info, number = torch.utils.data.get_worker_info(), 0
        with open(self.path, encoding="utf-8") as file:
            for line in file:
                if info and number % info.num_workers != info.id:
                    continue
                yield line.removesuffix("\\n")
                number += 1
"""
    verdict = judge("sharded_lines", source)
    assert verdict.mistake == "rows-lost" and "inside the loop" not in verdict.message


def test_a_guess_leaves_the_checks_own_advice(judge):
    source = "def answer(n, size, drop):\n    return n // size if drop else n // size + 1\n"
    message = judge("count_batches", source).message
    assert "You always add one batch" in message and "by hand" in message


@pytest.mark.parametrize("maker", ["enumerate(items)", "((0, item) for item in items)"])
def test_an_iterator_that_is_read_twice(judge, maker):
    source = f"""
def answer(items, size):
    pairs = {maker}
    count = len(list(pairs))
    kept = [item for _, item in pairs]
    return [kept[start : start + size] for start in range(0, count, size)]
"""
    verdict = judge("make_batches", source)
    assert (verdict.mistake, verdict.line) == ("single-use", f"pairs = {maker}")


def test_a_flip_on_another_axis_is_said_to_be_one():
    image = kit.tagged(2, 3)
    with pytest.raises(kit.Mistake, match="along another axis"):
        kit.is_mirrored(image.flip(0), image, "The image")


def test_numpys_append_is_not_taken_for_a_lists(judge):
    source = MEAN.replace("return total / count", "total = np.append(total, 0)")
    assert judge("dataset_mean", source).mistake == "returns-none"


def test_an_error_that_is_not_raised(judge):
    source = """
def answer(loader, steps, step):
    if len(loader) == 0:
        return ValueError("no batches")
    for _, batch in zip(range(steps), (b for _ in range(steps) for b in loader)):
        step(batch)
"""
    assert judge("run_steps", source).mistake == "missing-raise"


def test_an_attribute_set_without_self(judge):
    verdict = judge("transformed", WRAPPER.replace("self.dataset = dataset", "dataset = dataset"))
    assert verdict.mistake == "missing-self" and "variable of `__init__`" in verdict.message


def test_an_attribute_misspelled_where_it_is_set(judge):
    verdict = judge("transformed", WRAPPER.replace("self.dataset = ", "self.datset = "))
    assert verdict.mistake == "misspelled-name" and "has `datset`, but no" in verdict.message


SHARED_DEFAULT = FILLING.replace("(items, size)", "(items, size, done=[])")
SHARED_DEFAULTS = SHARED_DEFAULT.replace("=[])", "=[], batch=[])").replace(
    "done, batch = [], []", ""
)


@pytest.mark.parametrize(
    ("exercise_id", "source", "words"),
    [
        ("make_batches", SHARED_DEFAULT.replace("done, batch = [], []", "batch = []"), "default"),
        ("make_batches", SHARED_DEFAULTS, "share `done` and `batch`"),
        ("transformed", WRAPPER.replace("self.dataset =", "answer.dataset ="), "on the class"),
    ],
)
def test_state_that_calls_or_objects_share(judge, exercise_id, source, words):
    verdict = judge(exercise_id, source)
    assert verdict.mistake == "shared-state" and words in verdict.message, verdict


def test_a_class_may_count_its_objects(judge):
    counted = WRAPPER.replace("(Dataset):", "(Dataset):\n    made = 0")
    assert judge(
        "transformed", counted.replace("= dataset\n", "= dataset; answer.made += 1\n")
    ).passed


def test_a_list_left_by_the_lesson(judge):
    source = BATCHES.replace("    result = []\n", "").replace("result", "batches")
    assert judge("make_batches", source).mistake == "notebook-variable"


def test_an_unfinished_earlier_exercise(judge):
    verdict = judge("make_batches", BATCHES.replace("len(items)", "count_batches(1, 2, False)"))
    assert verdict.attempted and "uses `count_batches`, which is not finished" in verdict.message


def test_only_an_untouched_stub_is_not_attempted(judge):
    methods = "__init__(self, dataset, transform)", "__len__(self)", "__getitem__(self, index)"
    stub = "class answer(Dataset):\n" + "".join(f"    def {m}:\n        {STUB}\n" for m in methods)
    assert judge("transformed", stub).state == "not attempted"


def test_a_written_helper_beside_the_stub_is_an_attempt(judge):
    source = f"def first(items):\n    return items[:1]\ndef answer(items, size):\n    {STUB}"
    assert judge("make_batches", source).mistake == "unfinished"


def test_constants_and_helpers_are_no_slip(judge):
    source = "def rows(x):\n    return len(x) + SPARE\n" + MEAN.replace("len(x)", "rows(x)")
    assert judge("dataset_mean", source).passed
    verdict = judge("dataset_mean", source.replace("/ count", "/ len(loader)"))
    assert verdict.mistake == "divided-by-batches" and "SPARE" not in verdict.message


def test_an_arrays_missing_method_is_not_taken_for_a_misspelling(judge):
    verdict = judge("dataset_mean", MEAN.replace("x.sum(dim=0)", "x.numpy().float()"))
    assert verdict.mistake == "missing-attribute" and "flat" not in verdict.message


@pytest.mark.parametrize(
    ("exercise_id", "right", "wrong", "words", "old_guess"),
    [
        ("folder_dataset", '".png", ".jpg"', '"png", "jpg"', "start with a dot", "`root`"),
        ("split_dataset", "return a, b", "return a.dataset, b.dataset", "`.dataset`", "stops"),
    ],
)
def test_no_guess_that_does_not_fit(judge, exercise_id, right, wrong, words, old_guess):
    message = judge(exercise_id, RIGHT[exercise_id].replace(right, wrong)).message
    assert words in message and old_guess not in message


def test_code_that_deletes_files_is_never_run_in_another_form(judge, tmp_path):
    kept = tmp_path / "kept"
    kept.touch()
    source = f"def answer(items, size):\n    Path({str(kept)!r}).unlink\n    return []\n"
    assert not judge("make_batches", source).passed and kept.exists()


def test_a_cause_is_named_only_if_it_alone_fits():
    one, other = ("rows-lost", "Lost."), ("order-changed", "Moved.")
    assert str(kit.blame("Seen.", [], [one], [other])) == "Seen.\nLost."
    unsure = kit.blame("Seen.", [one, other], [one], advice="Print it.")
    assert (unsure.name, str(unsure)) == (None, "Seen.\nPrint it.")


def test_the_graders_shell_finds_the_slip_too(tmp_path):
    source = BATCHES.replace("answer", "make_batches").replace("    return", "        return")
    notebook = Notebook(NOTEBOOKS / "00_start.ipynb").write("make_batches", source)
    assert "inside your loop" in loaderlab("check", notebook.save(tmp_path / "mine.ipynb")).out


OUR_CHECKS = """
    from loaderlab.checking.exercise import Exercise
    from loaderlab.checking.verdict import Mistake

    exercise = Exercise("halve", chapter="02_batching", section="Ten points", hints=["Divide."])

    @exercise.check
    def is_half(answer):
        assert answer(2) != 0, "not zero"
        if answer(8) != 4:
            raise Mistake("not-half", "That is not half.")
"""


@pytest.fixture
def instructors_folder(tmp_path, monkeypatch):
    (tmp_path / "our_checks.py").write_text(dedent(OUR_CHECKS))
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    yield
    sys.modules.pop("our_checks", None)
    exercise.REGISTERED.pop("halve", None)


def test_hint_finds_an_instructors_exercise_before_its_test_has_run(instructors_folder, capsys):
    hint("halve")
    assert "Divide." in capsys.readouterr().out


def third(n):
    return n // 3 + 1


def zero(n):
    return 0


def crashes(n):
    return n // 0


def discards(n):
    n // 2
    return n


@pytest.mark.parametrize(
    ("answer", "name", "line"),
    [
        (third, "not-half", ""),
        (zero, None, ""),
        (crashes, "division-by-zero", "return n // 0"),
        (discards, "result-discarded", "n // 2"),
    ],
)
def test_an_instructors_exercise_quotes_only_the_learner(instructors_folder, answer, name, line):
    with pytest.raises(CheckFailed) as failure:
        check("halve", answer)
    assert (failure.value.mistake, failure.value.verdict.line) == (name, line)


@pytest.mark.skipif(sys.platform != "linux", reason="the search needs a safe fork")
def test_a_search_cannot_harm_the_kernel(tmp_path):
    with (tmp_path / "open").open("w") as file:
        assert found_apart(lambda: os.close(file.fileno()) or 7) == 7
        assert found_apart(lambda: len(bytearray(2**31))) is None
        assert found_apart(lambda: os._exit(1)) is None
        assert found_apart(Event().wait) is None
        assert os.fstat(file.fileno())


@pytest.mark.skipif(sys.platform != "linux", reason="the search needs a safe fork")
def test_a_search_writes_only_in_its_own_folder(tmp_path):
    (mine := tmp_path / "mine").write_text("work")
    assert found_apart(lambda: Path("new").write_text("abc")) == 3
    assert found_apart(mine.read_text) == "work"

    def replace():
        Path("new").write_text("")
        Path("new").replace(mine)

    for harm in mine.unlink, lambda: mine.write_text(""), lambda: mine.rename("moved"), replace:
        found_apart(harm)
        assert mine.read_text() == "work"

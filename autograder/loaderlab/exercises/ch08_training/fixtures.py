"""A tiny table, loaders over it, and a model that records how it is used."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader, TensorDataset

from loaderlab.checking.explain import Endless
from loaderlab.checking.tensors import describe
from loaderlab.checking.verdict import Mistake

Loss = Callable[[Tensor, Tensor], Tensor]
Batches = list[list[int]]

STEP, VALIDATION, LAST_BATCH, LOGITS = "One step", "Validation", "The last batch", "Logits"
MOST_CALLS = 200

# Column 0 gives the row's number. Column 1 is the logit of a new `Witness`: some are near 0.
_LOGITS = [1.5, -1.0, -0.04, 2.0, -2.5, 0.04, -0.5, -1.5, 3.0, -2.0, -0.8]
FEATURES = torch.tensor(
    [[row / 8, logit, row % 3 - 0.75] for row, logit in enumerate(_LOGITS)], dtype=torch.float32
)
LABELS = torch.tensor([1, 0, 0, 1, 0, 1, 1, 0, 0, 1, 0], dtype=torch.float32).unsqueeze(1)


@dataclass
class Call:
    """One forward pass."""

    rows: list[int]
    weights: Tensor
    training: bool
    graph: bool
    backwards: int = 0
    sloped: bool = False

    def note_backward(self, gradient: Tensor) -> None:
        self.backwards += 1
        self.sloped = bool(gradient.any())


@dataclass
class Record:
    calls: list[Call] = field(default_factory=list)

    def __deepcopy__(self, memo: object) -> "Record":
        # A copy of the model reports to the same record.
        return self


class Witness(nn.Module):
    """One linear layer that records each call. It gives probabilities, or else logits."""

    def __init__(self, outputs: int = 1, *, logits: bool = False, scale: float = 1) -> None:
        super().__init__()
        start = [[0.0, scale / (1 + output), 0.0] for output in range(outputs)]
        self.weight = nn.Parameter(torch.tensor(start))
        self.register_buffer("average", torch.ones(2))
        # The mode is read from an inner layer, as that is where it has an effect.
        self.inner = nn.Identity()
        self.logits = logits
        self.record = Record()

    def forward(self, features: Tensor) -> Tensor:
        if len(self.record.calls) > MOST_CALLS:
            raise Endless(f"The model was called {MOST_CALLS} times. Which loop never ends?")
        output = self.output(features, self.weight)
        given = features.reshape(-1, FEATURES.shape[1])
        rows = [round(8 * tag) % len(FEATURES) for tag in given[:, 0].tolist()]
        if not torch.equal(given, FEATURES[rows]):
            raise Mistake(
                "features-changed",
                f"The model was given {describe(features)} that isn't a batch of the loader's "
                "features. Pass each batch on whole, and as it comes.",
            )
        call = Call(rows, self.weight.detach().clone(), self.inner.training, output.requires_grad)
        self.record.calls.append(call)
        if call.graph:
            output.register_hook(call.note_backward)
        return output

    def output(self, features: Tensor, weights: Tensor) -> Tensor:
        logits = nn.functional.linear(features, weights)
        return logits if self.logits else logits.sigmoid()

    def loss(self, loss_fn: Loss, labels: Tensor, rows: list[int], weights: Tensor) -> Tensor:
        """What the loss of those rows is under those weights. It isn't recorded."""
        return loss_fn(self.output(FEATURES[rows], weights), labels[rows])


@dataclass
class Case:
    """A loader, the batches that it gives, and how a message describes it."""

    words: str
    loader: DataLoader
    batches: Batches


def case(rows: int, labels: Tensor = LABELS, *, drop_last: bool = False) -> Case:
    loader = DataLoader(table(range(rows), labels), batch_size=4, drop_last=drop_last)
    words = f"{rows} rows in batches of 4" + (" with `drop_last=True`" if drop_last else "")
    return Case(words, loader, list(loader.batch_sampler or ()))


def sampled_case() -> Case:
    batches = [[8, 2], [5, 5, 0, 9, 3], [6]]
    loader = DataLoader(table(range(11)), batch_sampler=batches)
    return Case(f"a batch sampler that draws {batches} from 11 rows", loader, batches)


def table(rows: range, labels: Tensor = LABELS) -> TensorDataset:
    return TensorDataset(FEATURES[list(rows)], labels[list(rows)])


class Rotating(list[int]):
    """A sampler that starts one row later at each pass: a shuffle that can't repeat by chance."""

    def __init__(self, rows: int) -> None:
        super().__init__(range(rows))

    def __iter__(self) -> Iterator[int]:
        self.append(self.pop(0))
        return iter(self[:])


def lopsided_loss(outputs: Tensor, labels: Tensor) -> Tensor:
    """A batch mean that tells its two arguments apart."""
    return (outputs - 2 * labels).square().mean()

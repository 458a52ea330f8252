"""What a sampler does to an epoch: the mix of classes, and the padding that batches need."""

from collections.abc import Mapping, Sequence

from matplotlib.ticker import MaxNLocator
from torch import Tensor

from loaderlab.pictures.style import BLUE, GREY, INK, ORANGE, PALE, figure


def show_class_mix(batches: Sequence[Tensor], names: tuple[str, str], title: str) -> None:
    """Draw each batch of 0/1 labels as a bar, split by class. `names` is for 0 and for 1."""
    steps = range(len(batches))
    ones = [int(batch.sum()) for batch in batches]
    zeros = [len(batch) - count for batch, count in zip(batches, ones)]
    with figure(size=(8, 2.8)) as ax:
        ax.bar(steps, zeros, bottom=ones, color=PALE, edgecolor=GREY, label=names[0])
        ax.bar(steps, ones, color=ORANGE, edgecolor=INK, hatch="//", label=names[1])
        ax.set(xlabel="batch", ylabel="rows", title=title, xlim=(-0.7, len(batches) - 0.3))
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))
        ax.yaxis.set_major_locator(MaxNLocator(4, integer=True))
        ax.legend(loc="upper left", bbox_to_anchor=(1, 1))


def show_padding(plans: Mapping[str, Sequence[Tensor]]) -> None:
    """Draw batches of lengths under each title: a bar a sentence, padded to its batch's longest."""
    widest = max(int(batch.max()) for batches in plans.values() for batch in batches)
    with figure(1, len(plans), size=(8, 3.8), sharex=True, squeeze=False) as axes:
        for ax, (title, batches) in zip(axes[0], plans.items()):
            top, middles = 0, []
            for batch in batches:
                rows, lengths = range(top, top + len(batch)), batch.tolist()
                filler = [max(lengths) - length for length in lengths]
                words = ax.barh(rows, lengths, color=BLUE)
                padding = ax.barh(
                    rows, filler, left=lengths, fc="white", ec=GREY, hatch="////", lw=0.5
                )
                middles.append(top + (len(batch) - 1) / 2)
                top += len(batch) + 1
            ax.set_yticks(middles, [f"batch {number}" for number in range(len(batches))])
            ax.set(title=title, xlabel="length in words", xlim=(0, widest + 1), ylim=(top - 1, -1))
        ax.figure.legend(
            [words, padding], ["words", "padding"], loc="outside lower center", ncols=2
        )

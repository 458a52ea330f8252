"""Two loaders side by side, and who is busy when."""

from collections.abc import Callable, Mapping, Sequence

import ipywidgets
from torch import Tensor

from loaderlab.pictures.explore import explore
from loaderlab.pictures.style import INK, ORANGE, SKY, figure

Spans = Sequence[tuple[float, float]]


def show_side_by_side(batches: Mapping[str, Sequence[Tensor]], most: int = 8) -> None:
    """A row for each named `(images, labels)` batch of grey images."""
    with figure(len(batches), most, size=(8, 1.3 * len(batches)), squeeze=False) as rows:
        for axes, (name, (images, labels)) in zip(rows, batches.items()):
            for ax, image, label in zip(axes, images, labels):
                ax.imshow(image.squeeze(), cmap="gray_r")
                ax.set(xticks=[], yticks=[], title=f"label {int(label)}")
                ax.spines[:].set_visible(False)
            axes[0].set_ylabel(name)


def show_timelines(runs: Mapping[str, tuple[Spans, Spans]]) -> None:
    """For each named run, when each batch was loaded and when it was trained on, in ms."""
    with figure(len(runs), size=(8, 1.6 * len(runs) + 0.3), sharex=True, squeeze=False) as axes:
        for ax, (name, (loads, steps)) in zip(axes[:, 0], runs.items()):
            for lane, spans, colour in ((1, loads, SKY), (0, steps, ORANGE)):
                for number, (start, end) in enumerate(spans):
                    ax.barh(lane, end - start, left=start, color=colour, ec="white", lw=0.5)
                    middle = (start + end) / 2
                    ax.text(middle, lane, number, ha="center", va="center", color=INK, size=8)
            ax.set_yticks([0, 1], ["train", "load"])
            ax.set_title(f"{name}: {steps[-1][1]:.0f} ms", loc="left")
            ax.margins(x=0.005)
        axes[-1, 0].set_xlim(left=0)
        axes[-1, 0].set_xlabel("milliseconds (the numbers in the bars are batches)")


def explore_depth(schedule: Callable[[int], tuple[Spans, Spans]]) -> None:
    """A slider for the depth, and `schedule(depth)` under the run with no prefetching."""

    def draw(depth: int) -> None:
        show_timelines({"no prefetching": schedule(0), f"{depth} ahead": schedule(depth)})

    slider = ipywidgets.IntSlider(1, min=1, max=5, continuous_update=False)
    explore(draw, depth=slider)

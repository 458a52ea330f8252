"""A picture that is redrawn as its controls change."""

from collections.abc import Callable

from IPython.display import display
from ipywidgets import Image, VBox, Widget

from loaderlab.pictures.style import figures_to


def explore(draw: Callable[..., None], **controls: Widget) -> None:
    """Show the controls, and under them the figure that `draw` makes from their values.

    The figure goes into an `Image`, not the `Output` that `ipywidgets.interact` uses. nbclient, and
    so nbgrader, can stall on an `Output` until the cell times out (jupyter/nbclient#312).
    """
    image = Image(layout={"max_width": "100%", "align_self": "flex-start"})

    def redraw(change: object = None) -> None:
        with figures_to(lambda png: image.set_trait("value", png)):
            draw(**{name: control.value for name, control in controls.items()})

    redraw()
    for name, control in controls.items():
        control.description = control.description or name
        control.observe(redraw, "value")
    display(VBox([*controls.values(), image]))

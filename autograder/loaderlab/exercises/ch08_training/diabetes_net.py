from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

import torch
from torch import Tensor, nn

from loaderlab.checking import kit
from loaderlab.exercises.ch08_training.loops import LOOP_ERRORS

exercise = kit.Exercise(
    "diabetes_net",
    section="A model is a class",
    hints=(
        "Make each layer once, in `__init__`, and store it on `self`. Which call must come first?",
        "Each layer takes as many numbers as the layer before it gives.",
        "`forward` passes the result of each layer to a sigmoid, and then to the next layer.",
    ),
    errors=LOOP_ERRORS,
)

ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "a sigmoid": torch.sigmoid,
    "no sigmoid": torch.clone,
    "a ReLU": torch.relu,
    "a softmax": nn.Softmax(dim=1),
    "more than one sigmoid": lambda values: values.sigmoid().sigmoid(),
}


def build(answer: Any, width: int) -> tuple[nn.Module, list[nn.Linear]]:
    """The model, and its layers from first to last, whatever they are called."""
    if not isinstance(model := kit.build(answer, width, methods=()), nn.Module):
        raise kit.Mistake("not-a-module", "Your class does not inherit from `nn.Module`.")
    if not (layers := [layer for layer in model.modules() if isinstance(layer, nn.Linear)]):
        model(torch.ones(3, width))  # If this raises, the error says more.
        seen = "`model.parameters()` has no `nn.Linear`, so an optimizer has nothing to train."
        advice = "Does `__init__` make each layer, and store it on `self`? A list does not count."
        raise kit.Mistake("layers-not-registered", seen, advice)
    sizes, wanted = [(x.in_features, x.out_features) for x in layers], [(width, 6), (6, 4), (4, 1)]
    if sorted(sizes) != sorted(wanted):
        seen = f"Your model has layers of the sizes {sizes}, not {wanted}."
        if sorted(sizes) == [(4, 1), (6, 4), (8, 6)]:
            raise kit.Mistake("size-hard-coded", seen, "Where do you use `n_features`?")
        advice = "`nn.Linear` takes its number of inputs first, and then its number of outputs."
        if len(sizes) < 3 or len(set(sizes)) < 3:
            advice = "Do you make three different layers, and store each under its own name?"
        raise kit.Mistake("wrong-layers", seen, advice)
    if any(layer.bias is None for layer in layers) or len(list(model.parameters())) != 6:
        raise kit.Mistake("wrong-layers", "The only parameters are a weight and a bias per layer.")
    for parameter in model.parameters():
        nn.init.uniform_(parameter, -2, 2)  # Large weights set the likely mistakes well apart.
    return model, [layers[sizes.index(size)] for size in wanted]


def through(values: Tensor, layers: list[nn.Linear], activations: Sequence[str]) -> Tensor:
    for layer, name in zip(layers, activations):
        values = ACTIVATIONS[name](layer(values))
    return values.detach()


def layer_causes(output: Tensor, features: Tensor, layers: list[nn.Linear]) -> kit.Causes:
    for names in product(ACTIVATIONS, repeat=3):
        if kit.same(output, through(features, layers, names)):
            # The last odd one, since a softmax over one column is 1 whatever came before.
            place = max(place for place, name in enumerate(names) if name != "a sigmoid")
            name = "sigmoid-missing" if names[place] == "no sigmoid" else "wrong-activation"
            yield name, f"After layer {place + 1}, there is {names[place]}."


def expect_output(answer: Any, width: int, rows: int, training: bool = True) -> tuple[Any, Any]:
    (model, layers), features = build(answer, width), torch.randn(rows, width)
    with kit.trying(f"your model on a batch of shape {(rows, width)}"):
        output = (model if training else model.eval())(features.clone())
    if not kit.same(output, expected := through(features, layers, ["a sigmoid"] * 3)):
        if isinstance(output, Tensor) and not kit.same(model(features.clone()), output.detach()):
            raise kit.Mistake("output-random", "Two calls give other outputs. Is there dropout?")
        wrong = (
            ("bare-squeeze", expected.squeeze(), "Do you squeeze it? The labels are `(B, 1)` too."),
            ("bare-squeeze", expected.flatten(), "Do you flatten it? The labels are `(B, 1)` too."),
            ("result-rounded", expected.round(), "Do you round it? Return the probabilities."),
        )
        causes = wrong, layer_causes(output, features, layers)
        advice = "Do you use torch's own sigmoid once after each layer, and nowhere else?"
        kit.expect_equal(output, expected, "Your output", *causes, advice=advice)
    return model, output


exercise.cases("Is a module with layers from 8 to 6, 6 to 4 and 4 to 1.", build, (8,))
exercise.cases("Gives one probability per row, from three sigmoids.", expect_output, (8, 32))
SIZES = (8, 3), (8, 1, False), (5, 7)
exercise.cases("Takes any number of rows or features, in either mode.", expect_output, *SIZES)


@exercise.check
def can_learn(answer: Any) -> None:
    """Has its own parameters, and gradients reach them."""
    model, output = expect_output(answer, 8, rows=2)
    if output.requires_grad:
        output.sum().backward()
    if any(parameter.grad is None for parameter in model.parameters()):
        advice = "Does `forward` detach a value, or copy it into a new tensor?"
        raise kit.Mistake("no-graph", "`backward` does not reach every parameter.", advice)
    if set(model.modules()) & set(build(answer, 8)[1]):
        raise kit.Mistake("shared-state", "Two models share a layer. Do you make it in `__init__`?")

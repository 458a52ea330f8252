from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.utils.data import DataLoader

from loaderlab.checking import kit
from loaderlab.exercises.ch06_images import pixels
from loaderlab.exercises.ch06_images.fixtures import Files, opened

exercise = kit.Exercise(
    "mask_dataset",
    section="Images with masks",
    hints=(
        "List only one folder. Can you make the path of a mask from its image's? See `.stem`.",
        "A mask holds class ids, not brightness. Which of the steps for the image must it skip?",
        "How many random draws does one fetch need? Which axis goes from left to right in each?",
    ),
    errors=pixels.IMAGE_ERRORS,
)


def pairs(answer: Any, images: Files, masks: Files, kind: type = Path) -> Any:
    files = {f"photos/{name}.png": image for name, image in images.items()}
    files |= {f"outlines/{name}_mask.png": mask for name, mask in masks.items()}
    return opened(answer, files, "photos", "outlines", kind=kind)


def first_item(dataset: Any, *size: int) -> tuple[Tensor, Tensor]:
    image, mask = kit.fetch(dataset, 0, "image", "mask")
    image = kit.expect_layout(image, (3, *size), "The image")
    if (shape := tuple(kit.expect_tensor(mask, "The mask").shape)) != size:
        advice = "Do you convert it like the image? It needs no channel axis, and no scaling."
        raise kit.Mistake("wrong-shape", f"The mask has shape {shape}, not {size}.", advice)
    return image.clone(), mask.as_subclass(Tensor).clone()


@exercise.check
def one_pair(answer: Any) -> None:
    """Gives a float32 image `(3, H, W)` and an int64 mask `(H, W)`."""
    # No flip changes these, so that a wrong flip is left for its own check to name.
    stored = pixels.symmetric(pixels.pattern(1, 5)).repeat(2, axis=0)
    ids = torch.tensor([[7, 0, 255, 0, 7]] * 2)
    dataset = pairs(answer, {"a": stored}, {"a": ids.byte().numpy()})
    kit.expect_length(dataset, 1, "one image and its mask")
    image, mask = first_item(dataset, 2, 5)
    kit.expect_end(dataset)
    if not kit.same(image, pixels.planes(stored).flip(0) / 255):
        pixels.expect_image(image, stored, "The image")
    advice = "It was divided by 255, but its values are class ids, not brightness."
    scaled = [("mask-scaled", result, advice) for result in (ids / 255, ids // 255)]
    kit.expect_equal(mask, ids, "The mask", scaled)


@exercise.check
def by_name(answer: Any) -> None:
    """Finds the mask of each image by its name."""
    owner, names = {10: "1", 20: "10", 30: "pig", 40: "0", 50: "rat"}, ["1", "10", "pig"]
    masks = {name: np.full((2, 4), shade, dtype=np.uint8) for shade, name in owner.items()}
    images = {name: np.dstack([masks[name]] * 3) for name in names}
    for present in ({name: masks[name] for name in names}, masks):
        dataset = pairs(answer, images, present, str)
        kit.expect_length(dataset, 3, f"3 images and {len(present)} masks")
        pictures, outlines = next(iter(DataLoader(dataset, batch_size=3)))
        found = [owner.get(round(float(picture[0, 0, 0]) * 255), "?") for picture in pictures]
        what, advice = "The list of your images", "Does `index` choose the file that you open?"
        kit.expect_equal(sorted(found), names, what, name="wrong-item", advice=advice)
        for name, outline in zip(found, outlines):
            if (other := owner.get(int(outline[0, 0]), "?")) != name:
                seen = f"`{name}.png` came with `{other}_mask.png`."
                advice = "Two sorted lists of files may not match. What links a mask to its image?"
                raise kit.Mistake("paired-by-position", seen, advice)


def expect_flips(answer: Any, fetches: int, fewest: int) -> None:
    stored, ids = pixels.pattern(2, 4), torch.tensor([[0, 1, 2, 7], [3, 0, 0, 255]])
    dataset = pairs(answer, {"a": stored}, {"a": ids.byte().numpy()})
    plain, flips = pixels.planes(stored) / 255, []
    for image, mask in (first_item(dataset, 2, 4) for _ in range(fetches)):
        flips.append(kit.is_mirrored(image, plain, "The image"))
        if kit.is_mirrored(mask, ids, "The mask") != flips[-1]:
            seen = "In one fetch, only one of the image and the mask was mirrored."
            advice = "Does one choice decide both flips? With v2, is the mask a `tv_tensors.Mask`?"
            raise kit.Mistake("mask-misaligned", seen, advice)
    kit.expect_fair_flips(flips, fewest)


# Fair flips miss these limits with probability 2e-8 and 4e-7. The short run finds most faults.
exercise.cases("Mirrors both or neither, half of the time.", expect_flips, (40, 4), (400, 150))

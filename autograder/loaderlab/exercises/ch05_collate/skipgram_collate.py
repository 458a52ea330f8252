from typing import Any

import torch
from torch import Tensor

from loaderlab.checking import kit
from loaderlab.exercises.ch05_collate import fixtures
from loaderlab.exercises.ch05_collate.fixtures import Drawing, counting

exercise = kit.Exercise(
    "skipgram_collate",
    section="Skip-gram batches",
    hints=(
        "First make each sample's row of words, and cut it. Which way of joining two lists does "
        "not change them?",
        "Two numbers describe a row: how many words are real, and how many are contexts. The "
        "first gives the mask, and the second gives the labels in the same way.",
        "Try `max_len=2` on a sample with three contexts. Do `words`, `mask` and `labels` still "
        "have the same shape?",
    ),
    errors=fixtures.ERRORS,
)

CENTERS = (21, 0, 13, 21)
PLAIN = Drawing("+7 3 . . .", "+5 +8 2 6 9", "+4 +1 11 . .")
PARTLY_CUT = kit.KnownError(
    Exception, "length|size|shape|broadcast|out of (bounds|range)|negative dim", "partly-truncated",
    "Here a row is longer than `max_len`. Do you cut the words, the mask and the labels?",
)  # fmt: skip


def expect_batch(answer: Any, batch: Drawing, *args: int, **options: int) -> None:
    rows = zip(CENTERS, batch.sequences, batch.marks)
    samples = [(center, words[:count], words[count:]) for center, words, count in rows]
    with kit.unchanged(samples=samples), kit.explaining(*[PARTLY_CUT] if batch.is_cut else []):
        result = kit.call(answer, list(samples), *args, **options)
    column, ones = torch.tensor(CENTERS[: len(samples)]).unsqueeze(1), batch.marked.float()
    centers, words, mask, labels = fixtures.expect_parts(
        result, centers=column, words=batch.tokens, mask=batch.mask, labels=ones
    )
    kit.expect_equal(centers, column, "Your `centers`", kit.layout_causes(centers, column))
    fixtures.expect_tokens(words, batch, "Your `words`", word_causes(words, batch, samples))
    fixtures.expect_mask(mask, batch)
    advice = "Each row needs one 1 for each of its own contexts. Which length do you use?"
    kit.expect_equal(labels, ones, "Your `labels`", label_causes(labels, batch), advice=advice)


def word_causes(found: Tensor, batch: Drawing, samples: list) -> kit.Causes:
    if found.ndim != 2:
        return
    rows, width = [[word for word in row if word] for row in found.tolist()], batch.width
    if rows == [negatives + contexts for _, contexts, negatives in samples]:
        yield "negatives-first", "The negatives come first. Each row starts with its contexts."
    if rows == [contexts for _, contexts, _ in samples]:
        yield "wrong-negatives", "It holds only the contexts. The negatives should follow them."
    if rows == batch.sequences and found[:, 0].all() and ((found != 0).int().diff() > 0).any():
        yield "padded-separately", "There is padding between real words. Join before you pad."
    if rows == [first[:width] + second[:width] for _, first, second in samples] != batch.sequences:
        yield "cut-separately", "`max_len` limits the whole row, not each of the two lists."


def label_causes(found: Tensor, batch: Drawing) -> kit.Causes:
    words, mask, marked = batch.tokens, batch.mask, batch.marked
    yield from fixtures.padding_causes(found, marked, batch)
    member = torch.stack([torch.isin(row, row[at]) for row, at in zip(words, marked)])
    if kit.same(found, mask):
        yield "labels-mark-negatives", "Every real word has a 1, but only contexts should."
    elif kit.same(found, ~marked) or kit.same(found, mask & ~marked):
        yield "labels-inverted", "The contexts should have the 1s, not the negatives."
    elif any(kit.same(found, guess) for guess in (member, member & mask, marked & (words > 0))):
        yield "labels-from-values", "A word can be in both lists, or be 0. Use its position."
    elif found.shape == mask.shape and ((found != marked).sum(1) == 1).all():
        yield "labels-off-by-one", "Each row has one wrong label. Where do its contexts end?"


exercise.cases("Gives centers, padded words, a mask and labels.", expect_batch, (PLAIN,))
exercise.cases(
    "Works for the word 0, and for a word that is in both lists.",
    expect_batch,
    (Drawing("+7 +0 4", "+5 2 ."),),
    (Drawing("+0 3 . . .", "+6 +2 6 8 0", "+4 +4 0 0 ."),),
)
exercise.cases(
    "Cuts the words, the mask and the labels at `max_len`, which is 500 by default.",
    expect_batch,
    kit.Case(Drawing("+7 +3 4 8 | 2 6 9", "+5 1 . .", "+6 2 9 ."), max_len=4),
    (Drawing("+5 1 .", "+7 +3 +4 | +8 +2 6 9"), 3),
    kit.Case(Drawing("+5 | 1", "+7 | +3 4 8"), max_len=1),
    kit.Case(PLAIN, max_len=5),
    kit.Case(PLAIN, max_len=8),
    (Drawing(f"+1 +2 {counting(3, 501)} | 501 502", "+4 2" + " ." * 498),),
    kit.Case(Drawing(f"+1 +2 {counting(50_000, 50_501)}"), max_len=600),
)
exercise.cases(
    "Works for one sample, and for no negatives or no contexts.",
    expect_batch,
    (Drawing(f"+7 +3 {fixtures.LARGE_ID}"),),
    (Drawing("+5 1 2", "+8 +6 .", "9 4 .", "+3 . ."),),
    (Drawing("+8 +6", "+5 2"),),
)

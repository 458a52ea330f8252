"""The contract of `resumable` is the one that torchdata's loader needs."""

import pytest
from torchdata.stateful_dataloader import StatefulDataLoader

from loaderlab.authoring.answers import listed_answers
from loaderlab.learner import reference_answer

IMPORTS = """
from collections.abc import Iterable, Iterator
from itertools import islice
from torch.utils.data import IterableDataset
"""
RIGHT = [IMPORTS + reference_answer("11_streaming", "resumable")] + [
    answer.source for answer in listed_answers("resumable") if answer.mistake is None
]


@pytest.mark.filterwarnings("ignore:'set_vital' is deprecated")
@pytest.mark.parametrize("source", RIGHT, ids=range(len(RIGHT)))
@pytest.mark.parametrize("items", ["abcdef", "abcdefg"])
def test_a_right_answer_resumes_in_a_stateful_loader_wherever_it_stops(source, items):
    cell = {}
    exec(source, cell)

    def new_loader():
        return StatefulDataLoader(cell["Resumable"](items), batch_size=3, collate_fn="".join)

    whole, loader = list(new_loader()), new_loader()
    checkpoints = [(loader.state_dict(), whole[done:]) for done, _ in enumerate(loader, start=1)]
    checkpoints.append((loader.state_dict(), whole))
    assert "".join(whole) == items
    for state, remaining in checkpoints:
        resumed = new_loader()
        resumed.load_state_dict(state)
        assert [list(resumed), list(resumed)] == [remaining, whole]

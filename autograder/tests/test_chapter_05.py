"""What a learner reads after the commonest mistake in chapter 05."""

import pytest
import torch
from torch.nn.utils.rnn import pad_sequence

from loaderlab import CheckFailed, check


def test_a_mask_from_the_pad_id_is_shown_on_a_small_sequence() -> None:
    def pad_collate(samples, pad_id=0):
        sequences, labels = zip(*samples)
        tokens = pad_sequence(sequences, batch_first=True, padding_value=pad_id)
        return tokens, tokens != pad_id, torch.tensor(labels)

    with pytest.raises(CheckFailed) as failure:
        check("pad_collate", pad_collate)

    assert failure.value.mistake == "mask-from-pad-id"
    assert "With pad_id=0 and the sequence [7, 0, 4] it is [True, False, True]." in str(
        failure.value
    )

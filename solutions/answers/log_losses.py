from itertools import chain, count
from pathlib import Path

import torch
from torch.utils.tensorboard import SummaryWriter


# %% right: flattened, with new-style scalars
def log_losses(log_dir, losses):
    with SummaryWriter(log_dir=str(log_dir), purge_step=0, filename_suffix=".train") as writer:
        for step, loss in enumerate(chain.from_iterable(losses)):
            writer.add_scalar("loss/train", loss, step, new_style=True, double_precision=True)


# %% right: a writer for each epoch, and tensors
def log_losses(log_dir, losses):
    steps = count()
    for epoch in losses:
        writer = SummaryWriter(Path(log_dir))
        try:
            for loss in torch.tensor(epoch):
                writer.add_scalar(tag="loss/train", scalar_value=loss, global_step=next(steps))
        finally:
            writer.close()


# %% wrong: step-omitted
def log_losses(log_dir, losses):
    writer = SummaryWriter(log_dir)
    step = 0
    for number, epoch in enumerate(losses):
        for batch, loss in enumerate(epoch):
            writer.add_scalar("loss/train", loss)
            step += 1
    writer.close()


# %% wrong: step-restarts
def log_losses(log_dir, losses):
    writer = SummaryWriter(log_dir)
    step = 0
    for number, epoch in enumerate(losses):
        for batch, loss in enumerate(epoch):
            writer.add_scalar("loss/train", loss, batch)
            step += 1
    writer.close()


# %% wrong: step-is-epoch
def log_losses(log_dir, losses):
    writer = SummaryWriter(log_dir)
    step = 0
    for number, epoch in enumerate(losses):
        for batch, loss in enumerate(epoch):
            writer.add_scalar("loss/train", loss, number)
            step += 1
    writer.close()


# %% wrong: step-adds-epoch
def log_losses(log_dir, losses):
    writer = SummaryWriter(log_dir)
    step = 0
    for number, epoch in enumerate(losses):
        for batch, loss in enumerate(epoch):
            writer.add_scalar("loss/train", loss, number + batch)
            step += 1
    writer.close()


# %% wrong: step-starts-at-one
def log_losses(log_dir, losses):
    writer = SummaryWriter(log_dir)
    step = 1
    for number, epoch in enumerate(losses):
        for batch, loss in enumerate(epoch):
            writer.add_scalar("loss/train", loss, step)
            step += 1
    writer.close()


# %% wrong: equal-epochs-assumed (each epoch's own length)
def log_losses(log_dir, losses):
    writer = SummaryWriter(log_dir)
    step = 0
    for number, epoch in enumerate(losses):
        for batch, loss in enumerate(epoch):
            writer.add_scalar("loss/train", loss, number * len(epoch) + batch)
            step += 1
    writer.close()


# %% wrong: equal-epochs-assumed (the first epoch's length)
def log_losses(log_dir, losses):
    writer = SummaryWriter(log_dir)
    step = 0
    for number, epoch in enumerate(losses):
        for batch, loss in enumerate(epoch):
            writer.add_scalar("loss/train", loss, number * len(losses[0]) + batch)
            step += 1
    writer.close()


# %% wrong: step-from-value
def log_losses(log_dir, losses):
    writer = SummaryWriter(log_dir)
    step = 0
    for number, epoch in enumerate(losses):
        for batch, loss in enumerate(epoch):
            writer.add_scalar("loss/train", loss, sum(losses, []).index(loss))
            step += 1
    writer.close()


# %% wrong: step-carried-over
def log_losses(log_dir, losses, steps=count()):
    with SummaryWriter(log_dir) as writer:
        for loss in chain(*losses):
            writer.add_scalar("loss/train", loss, next(steps))


# %% wrong: value-and-step-swapped
def log_losses(log_dir, losses):
    writer = SummaryWriter(log_dir)
    step = 0
    for number, epoch in enumerate(losses):
        for batch, loss in enumerate(epoch):
            writer.add_scalar("loss/train", step, loss)
            step += 1
    writer.close()


# %% wrong: values-rounded
def log_losses(log_dir, losses):
    writer = SummaryWriter(log_dir)
    step = 0
    for number, epoch in enumerate(losses):
        for batch, loss in enumerate(epoch):
            writer.add_scalar("loss/train", round(loss, 4), step)
            step += 1
    writer.close()


# %% wrong: zero-skipped
def log_losses(log_dir, losses):
    writer = SummaryWriter(log_dir)
    step = 0
    for number, epoch in enumerate(losses):
        for batch, loss in enumerate(filter(None, epoch)):
            writer.add_scalar("loss/train", loss, step)
            step += 1
    writer.close()


# %% wrong: one-point-an-epoch
def log_losses(log_dir, losses):
    with SummaryWriter(log_dir) as writer:
        for step, epoch in enumerate(losses):
            writer.add_scalar("loss/train", sum(epoch) / len(epoch), step)


# %% wrong: one-epoch-only
def log_losses(log_dir, losses):
    writer = SummaryWriter(log_dir)
    step = 0
    for number, epoch in enumerate(losses):
        for batch, loss in enumerate(epoch):
            writer.add_scalar("loss/train", loss, step)
            step += 1
        return writer.close()


# %% wrong: epoch-as-scalar
def log_losses(log_dir, losses):
    writer = SummaryWriter(log_dir)
    step = 0
    for number, epoch in enumerate(losses):
        for batch, loss in enumerate(epoch):
            writer.add_scalar("loss/train", epoch, step)
            step += 1
    writer.close()


# %% wrong: writer-not-closed
def log_losses(log_dir, losses):
    writer = SummaryWriter(log_dir)
    step = 0
    for number, epoch in enumerate(losses):
        for batch, loss in enumerate(epoch):
            writer.add_scalar("loss/train", loss, step)
            step += 1


# %% wrong: writer-not-closed (only flushed)
def log_losses(log_dir, losses):
    writer = SummaryWriter(log_dir)
    step = 0
    for number, epoch in enumerate(losses):
        for batch, loss in enumerate(epoch):
            writer.add_scalar("loss/train", loss, step)
            step += 1
    writer.flush()


# %% wrong: wrong-tag
def log_losses(log_dir, losses):
    writer = SummaryWriter(log_dir)
    step = 0
    for number, epoch in enumerate(losses):
        for batch, loss in enumerate(epoch):
            writer.add_scalar("Loss/train", loss, step)
            step += 1
    writer.close()


# %% wrong: logged-in-subfolder
def log_losses(log_dir, losses):
    writer = SummaryWriter(log_dir)
    step = 0
    for number, epoch in enumerate(losses):
        for batch, loss in enumerate(epoch):
            writer.add_scalars("loss", {"train": loss}, step)
            step += 1
    writer.close()


# %% wrong: log-dir-ignored
def log_losses(log_dir, losses):
    writer = SummaryWriter(comment="_losses")
    step = 0
    for number, epoch in enumerate(losses):
        for batch, loss in enumerate(epoch):
            writer.add_scalar("loss/train", loss, step)
            step += 1
    writer.close()


# %% wrong: nothing-logged
def log_losses(log_dir, losses):
    writer = SummaryWriter(log_dir)
    step = 0
    for number, epoch in enumerate(losses):
        for batch, loss in enumerate(epoch):
            print(loss, step)
            step += 1
    writer.close()

"""Everything that the author of an exercise needs: `from loaderlab.checking import kit`."""

# ruff: noqa: F401
from loaderlab.checking.calls import brief, call, expect_raises, lend, snapshot, unchanged
from loaderlab.checking.causes import Causes, blame, blaming, explaining
from loaderlab.checking.current import new_file, new_folder, now_and_later, until_the_end
from loaderlab.checking.datasets import (
    TaggedRows,
    build,
    build_stream,
    expect_class,
    expect_dataset,
    expect_end,
    expect_length,
    expect_new_draw,
    expect_usable,
    fetch,
    row_ids,
    tagged,
    take,
)
from loaderlab.checking.exercise import Case, Exercise
from loaderlab.checking.explain import Endless, trying
from loaderlab.checking.images import (
    expect_fair_flips,
    expect_layout,
    is_mirrored,
    wrong_conversions,
    wrong_normalizations,
)
from loaderlab.checking.isolation import seed_globals
from loaderlab.checking.known_errors import KnownError
from loaderlab.checking.loaders import (
    Epoch,
    cut,
    expect_batches,
    expect_epoch,
    expect_len,
    expect_loader,
    flat,
    later_pass,
    lost_and_extra,
    one_pass,
    passes,
    read_epoch,
    read_epochs,
    read_numbers,
    row_causes,
    size_causes,
    sizes,
)
from loaderlab.checking.loops import expect_measuring, mean_per_sample, wrong_means
from loaderlab.checking.meters import bytes_held, peak_bytes, python_steps
from loaderlab.checking.scaling import standardize, wrong_scalings
from loaderlab.checking.seeding import (
    SEED_ERRORS,
    expect_new_draws,
    expect_seeded,
    expect_seeded_epochs,
    expect_shuffled,
    fits,
    remark_on_reseeding,
)
from loaderlab.checking.spies import Items, Rotating, Stream
from loaderlab.checking.tensors import (
    Wrong,
    alike,
    compare,
    describe,
    expect_equal,
    expect_fields,
    expect_ints,
    expect_keys,
    expect_tensor,
    expect_type,
    layout_causes,
    matching,
    same,
)
from loaderlab.checking.verdict import Mistake
from loaderlab.checking.workers import as_worker, in_workers
from loaderlab.checking.wrappers import add_100, expect_added

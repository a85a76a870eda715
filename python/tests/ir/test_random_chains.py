"""Seeded random chains of ops give the same values and failure, fused and unfused.

TWEEZE_NUM_CHAINS sets how many are tried.
"""

import os
import random
import re

import numpy as np
import pytest
import tweeze as tw
from checks import assert_same

NUM_CHAINS = int(os.environ.get("TWEEZE_NUM_CHAINS", "40"))
WORDS = ["12", "-7", "305", "4096", "00", "+31"]
ODD_WORDS = ["", "5", "é1", "99999999999", "1x", "日本語"]
VOCABULARY = ["2", "12", "0", "", "30", "é"]


def choose_step(rng, kind, vocabulary):
    """Returns a function of a 2-D value and of indices[n, 3], and its result's kind.

    The value has 3 columns.
    """
    mode = rng.choice(["error", "error", "zero", "clamp", "wrap"])
    cut = {
        "unit": rng.choice(["byte", "utf8"]),
        "out_of_bounds": rng.choice(["error", "error", "clamp"]),
    }
    k, size = rng.randint(-2, 2), rng.randint(-1, 3)
    default = rng.choice([None, k])

    def gather(x, indices, **options):
        return tw.gather_nd(x, indices, out_of_bounds=mode, **options)

    def scatter(x, i):
        at = i[: x.shape[0], :1]
        return tw.scatter_nd(at, x, (x.shape[0], 3), out_of_bounds=mode)

    for_both = [
        lambda x, i: gather(x, i[:, :1]),
        lambda x, i: gather(x, tw.stack([i, (i + k) % 3], axis=-1)),
        lambda x, i: gather(x, i[: x.shape[0], :, None] - 1, batch_dims=1),
        lambda x, i: x[::-1, ::-1],
        lambda x, i: x.reshape(3, -1)[::-1].reshape(-1, 3),
    ]
    to_strings = [
        lambda x, i: tw.substr(x, k, size, **cut),
        lambda x, i: tw.substr(x, i - 2, i, **cut),
        lambda x, i: tw.substr(x[:, 1:2], tw.arange(3), [size] * 3, **cut),
    ]
    to_numbers = [
        lambda x, i: tw.length(x, cut["unit"]),
        lambda x, i: (x == x[:, :1]) + k,
        lambda x, i: tw.to_number(x, np.int32, default),
        lambda x, i: tw.to_number(x, np.float32, default).astype(np.int64),
        lambda x, i: tw.lookup(x, vocabulary, k),
        lambda x, i: tw.decode_raw(tw.substr(x, 0, 2), ">i2").sum(axis=-1),
    ]
    from_numbers = [
        lambda x, i: x * k + i,
        lambda x, i: tw.where(x > k, x // 2, tw.clip(x, 0, size)),
        lambda x, i: x - x.sum(axis=1)[:, None],
        lambda x, i: gather(i, tw.clip(x, 0, 4)[..., None]).sum(axis=2),
        scatter,
    ]
    options = [(step, kind) for step in for_both]
    if kind == "strings":
        options += [(step, "strings") for step in to_strings * 2]
        options += [(step, "numbers") for step in to_numbers]
    else:
        options += [(step, "numbers") for step in from_numbers]
        options += [(lambda x, i: gather(WORDS, x[..., None] % 7), "strings")] * 3
    return rng.choice(options)


def make_inputs(rng, fault_rate):
    rows = rng.choice([0, 1, 4, 4, 5, 70])

    def draw(usual, odd):
        choices = (odd if rng.random() < fault_rate else usual for _ in range(rows * 3))
        return [rng.choice(choice) for choice in choices]

    text = tw.Strings(draw(WORDS, ODD_WORDS)).reshape(rows, 3)
    indices = draw(range(min(rows, 4)), [-1, -9, rows, 2**40])
    return text, np.array(indices, np.int64).reshape(rows, 3)


def run(function, inputs):
    """Returns the results or None, and the failure without its location or None."""
    try:
        return function(*inputs), None
    except tw.InvalidArgumentError as error:
        return None, (re.sub(r"^\S+:\d+:\d+: ", "", str(error)), error.position)


@pytest.mark.parametrize(
    ("device", "seed"),
    [("cpu", seed) for seed in range(NUM_CHAINS)]
    + [("cuda-sim", seed) for seed in range(0, NUM_CHAINS, 4)],
)
def test_chain(seed, device):
    rng, vocabulary = random.Random(seed), tw.Vocabulary(VOCABULARY)
    steps, kind = [], "strings"
    for _ in range(rng.randint(2, 5)):
        step, kind = choose_step(rng, kind, vocabulary)
        steps.append(step)
    also_returned = rng.randrange(len(steps) + 1)

    def chain(text, indices):
        values = [text]
        for step in steps:
            values.append(step(values[-1], indices))
        return values[-1], values[also_returned]

    fused = tw.jit(chain, device)
    for fault_rate in [0, 0, 0.01, 0.05, 0.05, 0.3] * 3:
        inputs = make_inputs(rng, fault_rate)
        expected, expected_failure = run(chain, inputs)
        results, failure = run(fused, inputs)
        assert failure == expected_failure
        if failure is None:
            assert_same(results, expected)

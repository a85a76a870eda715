"""How Tweeze's time grows with its inputs, and how much of that is the machine."""

import statistics
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from costs import prepare
from data import Source
from timing import Call, time_best

FACTOR = 10
ROUNDS, TURN_SECONDS = 9, 0.04
# The tables of `pixels`, `points` and `rows`, at both sizes.
PROBED_MB = (25, 67, 256, 671, 2560)
NUM_PROBES = 2_000_000


class Growth(NamedTuple):
    seconds: float  # At the larger size.
    ratio: float
    ratio_with_same_table: float


def _time_in_turns(calls: Sequence[Call]) -> list[list[float]]:
    """Returns each round's times, which a busy host slows down together."""
    return [[time_best(call, TURN_SECONDS) for call in calls] for _ in range(ROUNDS)]


def measure_growth(name: str, scale: float) -> Growth:
    sources = Source(scale), Source(scale * FACTOR), Source(scale * FACTOR, scale)
    rounds = _time_in_turns([prepare(name, source).call for source in sources])
    return Growth(
        statistics.median(large for _, large, _ in rounds),
        statistics.median(large / small for small, large, _ in rounds),
        statistics.median(longer / small for small, _, longer in rounds),
    )


def measure_random_reads(scale: float) -> dict[int, float]:
    """Returns NumPy's seconds for a random read, by the bytes of the table."""
    source = Source(scale)
    sizes = [source.size(mb * 10**6) for mb in PROBED_MB]
    table = source.table((max(sizes),), np.uint8)
    count = source.size(NUM_PROBES)
    calls = [
        partial(table.take, source.indices((count,), (size,), "int64"))
        for size in sizes
    ]
    times = zip(*_time_in_turns(calls), strict=True)
    return {
        size: statistics.median(t) / count for size, t in zip(sizes, times, strict=True)
    }

"""The inputs of each program, at sizes that fill an H100 when `scale` is 1."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .library import Array, Strings

M = 1 << 20
Inputs = list[Array | Strings[Array]]


class Data:
    """Makes random data, the same in every run."""

    def __init__(self, scale: float) -> None:
        self._scale = scale
        self._random = np.random.default_rng(0)

    def scaled(self, count: int) -> int:
        return max(1, round(count * self._scale))

    def floats(self, *shape: int) -> Array:
        return self._random.random(shape, np.float32)

    def integers(self, low: int, high: int, count: int) -> Array:
        return self._random.integers(low, high, count, np.int32)

    def gather(
        self,
        table: tuple[int, ...],
        indices: tuple[int, ...],
        dtype: str,
        batch: int = 0,
    ) -> Inputs:
        bounds = table[batch : batch + indices[-1]]
        columns = [self._random.integers(0, n, indices[:-1]) for n in bounds]
        return [self.floats(*table), np.stack(columns, axis=-1).astype(dtype)]

    def text(
        self, count: int, shortest: int, longest: int, alphabet: str
    ) -> list[Array]:
        """Returns Arrow's offsets and bytes: a block of strings, repeated."""
        lengths = self.integers(shortest, longest + 1, min(count, 50_000))
        letters = self._random.choice(list(alphabet), lengths.sum())
        block = ["".join(s).encode() for s in np.split(letters, lengths.cumsum()[:-1])]
        offsets = np.zeros(count + 1, np.int32)
        np.cumsum(np.resize([len(s) for s in block], count), out=offsets[1:])
        data = np.frombuffer(b"".join(block), np.uint8)
        return [offsets, np.resize(data, offsets[-1])]


ASCII = "abcdefghijklmnopqrstuvwxyz"
MIXED = "abcdeéñüжщыя漢字語文😀"


def as_strings(text: list[Array], shape: tuple[int, ...] = (-1,)) -> Strings[Array]:
    offsets = text[0].astype(np.int64)
    return Strings(offsets[:-1].reshape(shape), offsets[1:].reshape(shape), text[1])


def vocab(data: Data) -> Inputs:
    words = as_strings(data.text(50_000, 2, 14, ASCII))
    ids = data.integers(0, 50_000, data.scaled(32 * M)).astype(np.int64)
    return [words, ids[:, None]]


def same_cut(data: Data, count: int, alphabet: str) -> Inputs:
    text = data.text(data.scaled(count), 20, 60, alphabet)
    return [*text, np.array(5, np.int32), np.array(10, np.int32)]


def per_row(data: Data) -> Inputs:
    count = data.scaled(32 * M)
    text = data.text(count, 20, 60, ASCII)
    return [*text, data.integers(0, 20, count), data.integers(0, 30, count)]


def warp(data: Data) -> Inputs:
    shape = (data.scaled(128), 512, 512)
    y, x = (
        axis + 4 * data.floats(*shape) - 2 for axis in np.indices(shape[1:], "int16")
    )
    return [data.floats(*shape, 3), y, x]


def stamps(data: Data) -> Inputs:
    count = data.scaled(32 * M)
    times = data.integers(0, 2**31 - 1, min(count, 50_000)).astype("datetime64[s]")
    text = times.astype("S19").view(np.uint8)
    return [19 * np.arange(count + 1, dtype=np.int32), np.resize(text, 19 * count)]


def ngram(data: Data) -> Inputs:
    keys = as_strings(data.text(13_520, 3, 3, ASCII))
    words = as_strings(data.text(data.scaled(2 * M), 6, 18, ASCII), (-1, 1, 1))
    return [keys, words, data.floats(13_521, 32)]


@dataclass
class Workload:
    program: str
    make_inputs: Callable[[Data], Inputs]
    # For results that are sums, which may be taken in any order.
    tolerance: float = 0
    # A program that runs once on the CPU, and whose results replace the first input.
    setup: str | None = None


WORKLOADS = {
    "points": Workload(
        "points",
        lambda d: d.gather((d.scaled(16384), 16384), (d.scaled(64 * M), 2), "int64"),
    ),
    "points-cached": Workload(
        "points-cached", lambda d: d.gather((256, 256), (d.scaled(64 * M), 2), "int32")
    ),
    "rows": Workload(
        "rows", lambda d: d.gather((d.scaled(8 * M), 64), (d.scaled(4 * M), 1), "int64")
    ),
    "pixels": Workload(
        "pixels",
        lambda d: d.gather(
            (d.scaled(128), 512, 512, 3), (d.scaled(32 * M), 3), "int32"
        ),
    ),
    "batched": Workload(
        "batched",
        lambda d: d.gather(
            (d.scaled(1024), 512, 768), (d.scaled(1024), 76, 1), "int64", batch=1
        ),
    ),
    "tiny": Workload("points", lambda d: d.gather((128, 128), (16, 2), "int64")),
    "vocab": Workload("vocab", vocab),
    "vocab-view": Workload("vocab-view", vocab),
    "fixed": Workload("fixed", lambda d: same_cut(d, 32 * M, ASCII)),
    "per-row": Workload("per-row", per_row),
    "utf8": Workload("utf8", lambda d: same_cut(d, 16 * M, MIXED)),
    "bag": Workload(
        "bag",
        lambda d: d.gather((d.scaled(8 * M), 64), (d.scaled(M // 8), 32, 1), "int64"),
        tolerance=1e-4,
    ),
    "warp": Workload("warp", warp, tolerance=1e-3),
    "stamps": Workload("stamps", stamps),
    "ngram": Workload("ngram", ngram, tolerance=1e-4, setup="build-table"),
}

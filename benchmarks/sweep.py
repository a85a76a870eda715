"""Points around the workloads, which show whether the gains are general."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from data import Source
from problems import Gather, Problem, StringGather, Substr
from workloads import gather

TABLE_BYTES = {"cached": 256 << 10, "large": 64 << 20}
RESULT_BYTES = 16 << 20
MAX_COUNT = 1_000_000
TEXT_BYTES = 8 << 20
MAX_STRINGS = 200_000

WIDTHS = (1, 2, 3, 4, 5, 7, 8, 13, 16, 17, 33, 64, 100, 255, 1024, 4095, 4096)
# The points of width 1 cover float32.
DTYPES = ("uint8", "int16", "float64", "complex128")
LENGTHS = (2, 8, 20, 100, 1000, 10_000)


def _rows(
    source: Source, table: str, width: int, dtype: str = "float32", count: int = 0
) -> Gather:
    row_bytes = width * np.dtype(dtype).itemsize
    height = source.size(TABLE_BYTES[table] // row_bytes)
    count = source.size(count or min(RESULT_BYTES // row_bytes, MAX_COUNT))
    shape = (height, width) if width > 1 else (height,)
    return gather(source, shape, count, 1, "int64", dtype)


def _deep(source: Source, table: str, depth: int, index_type: str) -> Gather:
    extent = round(source.size(TABLE_BYTES[table] // 4) ** (1 / depth))
    return gather(source, (extent,) * depth, source.size(MAX_COUNT), depth, index_type)


def _sorted(source: Source, width: int) -> Gather:
    problem = _rows(source, "large", width)
    problem.indices.sort(axis=0)
    return problem


def _skewed(source: Source, width: int) -> Gather:
    """A few rows, scattered over the table, get most of the indices."""
    problem = _rows(source, "large", width)
    ranks = source.random.zipf(1.2, len(problem.indices)) % len(problem.indices)
    problem.indices[...] = problem.indices[ranks]
    return problem


def _count_strings(source: Source, length: int) -> int:
    return source.size(min(TEXT_BYTES // length, MAX_STRINGS))


def _gather_strings(source: Source, length: int) -> StringGather:
    count = _count_strings(source, length)
    table = source.ascii_text(count // 10 + 1, length // 2, length * 3 // 2)
    return StringGather(table, source.indices((count,), (len(table),), "int64"), True)


def _cut(source: Source, length: int, is_utf8: bool, is_negative: bool) -> Substr:
    """Takes half of `length`, starting a quarter of it from one end."""
    draw = source.mixed_text if is_utf8 else source.ascii_text
    text = draw(_count_strings(source, length), length, length * 3 // 2)
    margin, size = length // 4, length // 2
    return Substr(text, -(margin + size) if is_negative else margin, size)


def _cut_per_row(source: Source, length: int) -> Substr:
    """Half of the positions are negative."""
    count = _count_strings(source, length)
    pos = source.integers((count,), 2 * length, "int32")
    pos -= length
    sizes = source.integers((count,), length, "int32")
    return Substr(source.ascii_text(count, length, length * 3 // 2), pos, sizes)


def _list_points() -> Iterator[tuple[str, Callable[[Source], Problem]]]:
    for table in TABLE_BYTES:
        for width in WIDTHS:
            yield f"width-{width}-{table}", partial(_rows, table=table, width=width)
        for dtype in DTYPES:
            make = partial(_rows, table=table, width=1, dtype=dtype)
            yield f"element-{dtype}-{table}", make
    for depth in range(1, 6):
        for table, index_type in ("cached", "int32"), ("large", "int64"):
            make = partial(_deep, table=table, depth=depth, index_type=index_type)
            yield f"depth-{depth}-{table}", make
    for width in 1, 16:
        for count in (10**power for power in range(1, 8 if width == 1 else 7)):
            make = partial(_rows, table="large", width=width, count=count)
            yield f"count-{count}-width-{width}", make
        yield f"sorted-width-{width}", partial(_sorted, width=width)
        yield f"skewed-width-{width}", partial(_skewed, width=width)
    for length in LENGTHS:
        yield f"strings-{length}", partial(_gather_strings, length=length)
        for name, is_utf8 in ("bytes", False), ("utf8", True):
            cut = partial(_cut, length=length, is_utf8=is_utf8)
            yield f"{name}-{length}", partial(cut, is_negative=False)
            yield f"{name}-{length}-negative", partial(cut, is_negative=True)
        yield f"per-row-{length}", partial(_cut_per_row, length=length)


POINTS = dict(_list_points())

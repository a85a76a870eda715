"""Arrays that may change while the function that uses them is being traced.

Compiled code reads them only afterwards. So that it finds what each use would have
seen, a small one is copied at first, and a large one is refused if it changes.
"""

import mmap
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.array_utils import byte_bounds
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray

from tweeze import _core
from tweeze._arrays import Array, to_host
from tweeze._ir.terms import Term

MAX_COPIED_BYTES = 64 << 20
_CHUNK_SIZE = 1 << 20


class Snapshot:
    """What an array held at one moment."""

    def __init__(self, array: Array, *, needs_copy: bool = True) -> None:
        self.array = array
        contents = to_host(array)
        self._fingerprint = _fingerprint(contents)
        is_small = contents.nbytes <= MAX_COPIED_BYTES
        self.copy = contents.copy() if needs_copy and is_small else None

    def matches(self, array: Array) -> bool:
        return _fingerprint(to_host(array)) == self._fingerprint

    def is_current(self) -> bool:
        return self.matches(self.array)


class Capture(NamedTuple):
    """A value that the function has used, and the arguments that stand for it."""

    # Keeps its id from being used again.
    source: object
    kind: object
    term: Term
    first_argument: int
    snapshots: Sequence[Snapshot]

    def matches(self, kind: object, arrays: Sequence[Array]) -> bool:
        return kind == self.kind and all(
            snapshot.matches(array)
            for snapshot, array in zip(self.snapshots, arrays, strict=True)
        )


def _fingerprint(array: NDArray[Any]) -> tuple[object, ...]:
    checksums: list[int] = []
    if array.size and not _is_read_only_file(array):
        flags: Any = ["buffered", "external_loop"]
        for chunk in np.nditer(_without_repeats(array), flags, buffersize=_CHUNK_SIZE):
            checksums.append(_core.checksum(np.ascontiguousarray(chunk).view(np.uint8)))
    return array.shape, array.dtype, checksums


def _is_read_only_file(array: NDArray[Any]) -> bool:
    """It may be far larger than memory, and cannot be written through this map."""
    owner: object = array
    while isinstance(owner, np.ndarray):
        owner = owner.base
    return isinstance(owner, mmap.mmap) and memoryview(owner).readonly


def _without_repeats(array: NDArray[Any]) -> NDArray[Any]:
    """Returns the memory under a broadcast or a sliding window, or else `array`."""
    low, high = byte_bounds(array)
    if high - low >= array.nbytes:
        return array
    corner = tuple(slice(-1, None) if step < 0 else slice(1) for step in array.strides)
    first = array[corner].reshape(1).view(np.uint8)
    return as_strided(first, (high - low,), (1,), writeable=False)

"""Bringing strings of any kind into Spans."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.strings import str_len
from numpy.typing import NDArray

from tweeze import _core, _errors
from tweeze._arrays import exact
from tweeze._arrays.nullable import STRING_KINDS, Mask, Nullable
from tweeze._arrays.spans import Spans, from_offsets
from tweeze._core import DeviceArray


def to_spans(found: Nullable, fill: bytes, name: str) -> tuple[Spans, Mask | None]:
    """Returns the strings, with `fill` for the nulls, and where those are."""
    values, nulls = found
    if isinstance(values, Spans):
        return values, nulls
    if isinstance(values, DeviceArray):
        raise _errors.wrong_dtype(name, "strings", values.dtype)
    if found.is_all_null or _is_blank(values):
        return _encode(np.full(values.shape, None), fill)
    if nulls is not None and not found.holds_strings:
        raise _errors.null_number(int(nulls.argmax()), nulls.shape)
    if values.dtype.kind not in STRING_KINDS:
        raise _errors.wrong_dtype(name, "strings", values.dtype)
    exact.refuse_huge_integers(values)
    if nulls is not None:
        return _encode(np.where(nulls, np.array(None), values.astype(object)), fill)
    if values.dtype.kind == "S":
        return _share_records(values), None
    return _encode(values, fill)


def _is_blank(array: NDArray[Any]) -> bool:
    """pandas makes floats, or dates, of a column that has no values."""
    return array.dtype.kind in "fmM" and bool(np.isnan(array).all())


def _encode(array: NDArray[Any], fill: bytes) -> tuple[Spans, Mask | None]:
    null = getattr(array.dtype, "na_object", None)
    offsets, data, is_text, nulls = _core.encode(
        array.astype(object, copy=False), fill, null
    )
    spans = from_offsets(offsets, data, is_text).reshape(array.shape)
    return spans, None if nulls is None else nulls.reshape(array.shape)


def _share_records(records: NDArray[np.bytes_]) -> Spans:
    flat = np.ascontiguousarray(records).reshape(-1)
    span = "i4" if flat.nbytes < 2**31 else "i8"
    begins = np.arange(flat.size, dtype=span) * flat.itemsize
    ends = np.add(begins, str_len(flat), dtype=span)
    data = np.frombuffer(flat, np.uint8) if flat.nbytes else np.empty(0, np.uint8)
    return Spans(begins, ends, data, is_text=False).reshape(records.shape)


def stack(parts: Sequence[Spans], axis: int) -> Spans:
    """Copies the bytes, since Spans have only one buffer of them."""
    begins, ends, buffers = [], [], []
    size = 0
    for part in parts:
        offsets, data = part.packed()
        moved = np.add(offsets, size, dtype=np.int64)
        begins.append(moved[:-1].reshape(part.shape))
        ends.append(moved[1:].reshape(part.shape))
        buffers.append(data)
        size += data.size
    is_text = all(part.is_text for part in parts)
    return Spans(
        np.stack(begins, axis), np.stack(ends, axis), np.concatenate(buffers), is_text
    )

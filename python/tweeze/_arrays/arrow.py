"""Columns and tables behind Arrow's PyCapsule interface."""

import json
from typing import Any, NamedTuple

import numpy as np

from tweeze import _core
from tweeze._arrays import stacking
from tweeze._arrays.nullable import Mask, Nullable
from tweeze._arrays.spans import Spans, from_offsets


class _Column(NamedTuple):
    name: bytes
    shape: tuple[int, ...]
    # Flat numbers, or the offsets and the bytes of strings.
    values: Any
    nulls: Mask | None
    # What the numbers mean.
    dtype: str
    is_text: bool
    tensor_metadata: str


def is_producer(value: Any) -> bool:
    return hasattr(value, "__arrow_c_array__") or hasattr(value, "__arrow_c_stream__")


def read(producer: Any, fill: bytes) -> Nullable:
    """A fixed-size list is one more dimension, and so are a table's columns."""
    module = type(producer).__module__
    if module.startswith("pyarrow") and hasattr(producer, "validate"):
        # Only the producer knows the sizes of its buffers.
        producer.validate()
    is_table, fields = _core.read_arrow(producer, fill)
    columns = [_Column(*column) for column in fields]
    if not is_table:
        return _finish(columns[0])
    names = [column.name.decode(errors="replace") for column in columns]
    return stacking.stack_columns([_finish(x) for x in columns], names, fill)


def _finish(column: _Column) -> Nullable:
    shape, axes = column.shape, None
    if column.tensor_metadata:
        layout = json.loads(column.tensor_metadata)
        shape = (shape[0], *layout["shape"])
        if order := layout.get("permutation"):
            axes = (0, *(axis + 1 for axis in order))

    def arrange(flat: Any) -> Any:
        return flat.reshape(shape).transpose(axes) if axes else flat.reshape(shape)

    nulls = None if column.nulls is None else arrange(column.nulls)
    if isinstance(column.values, tuple):
        spans: Spans = from_offsets(column.values[0], column.values[1], column.is_text)
        if axes:
            return Nullable(spans.pick(arrange), nulls)
        return Nullable(spans if len(shape) == 1 else spans.reshape(shape), nulls)
    dtype, stored = np.dtype(column.dtype), column.values
    fits = stored.itemsize == dtype.itemsize
    return Nullable(
        arrange(stored.view(dtype) if fits else stored.astype(dtype)), nulls
    )

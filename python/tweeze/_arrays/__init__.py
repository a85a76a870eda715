"""The one place that decides how an input is read, for every op and for `jit`.

An input is read as what it is, without a copy where its layout allows, or it is
refused. No value changes on the way, and no null becomes one.
"""

from typing import Any

import numpy as np

from tweeze import _errors
from tweeze._arrays import containers, exact, strings
from tweeze._arrays.nullable import STRING_KINDS, Array, Nullable, to_host
from tweeze._arrays.spans import Spans
from tweeze._core import DeviceArray

__all__ = [
    "STRING_KINDS",
    "Array",
    "read",
    "read_as",
    "read_numbers",
    "read_strings",
    "to_host",
]


def read(value: Any, *, takes_any_integer: bool = False) -> Array | Spans:
    """Returns Spans, or an array that may still be of one of the STRING_KINDS.

    With `takes_any_integer`, integers that share no type come as objects.
    """
    if type(value) is np.ndarray and value.dtype.kind != "O":
        return value
    found = containers.read(value, fill=b"")
    if not takes_any_integer:
        exact.refuse_huge_integers(found.values)
    return _refuse_nulls(found)


def read_numbers(value: Any, name: str, *, takes_any_integer: bool = False) -> Array:
    array = read(value, takes_any_integer=takes_any_integer)
    if isinstance(array, Spans) or array.dtype.kind in "SUT":
        raise _errors.wrong_dtype(name, "numbers", "strings")
    if isinstance(value, list | tuple) and 0 in array.shape:
        return np.empty(array.shape, np.int64)
    return array


def read_as(value: Any, dtype: np.dtype[Any], name: str) -> Array:
    """Reads numbers of a given type, to which only Python's own floats may round."""
    array = read_numbers(value, name)
    if array.dtype == dtype:
        return array
    if isinstance(array, DeviceArray):
        raise _errors.wrong_dtype(name, dtype, array.dtype)
    return exact.convert_argument(value, array, dtype, name)


def read_strings(value: Any, name: str, fill: bytes | None = None) -> Spans:
    """`fill` stands in for nulls."""
    found = containers.read(value, fill or b"")
    if isinstance(value, list | tuple) and not found.holds_strings:
        # A message then names the first item that is no string.
        found = found._replace(values=np.asarray(found.values, object))
    spans, nulls = strings.to_spans(found, fill or b"", name)
    if nulls is not None and fill is None:
        raise _errors.null_string(int(nulls.argmax()), nulls.shape)
    return spans


def _refuse_nulls(found: Nullable) -> Array | Spans:
    if found.nulls is None:
        return found.values
    refusal = _errors.null_string if found.holds_strings else _errors.null_number
    raise refusal(int(found.nulls.argmax()), found.nulls.shape)

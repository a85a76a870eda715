"""The functions that turn strings into numbers.

Each takes `device`: "cpu", "cuda", "cuda-sim", or None for where the inputs are.
`name` is TensorFlow's keyword, and has no effect.
"""

import sys
from typing import Any

import numpy as np

from tweeze import _arrays, _dtypes
from tweeze._errors import InvalidArgumentError, wrong_dtype
from tweeze._strings import Strings
from tweeze._substr import resolve_unit
from tweeze._tracing import dispatch, ops, traced
from tweeze._tracing.terms import DType, category
from tweeze._vocabulary import Vocabulary


def length(
    input: Any,
    unit: str = "BYTE",
    *,
    device: str | None = None,
    name: str | None = None,
) -> Any:
    """Returns the length of each string as int32, in the units that `substr` counts.

    Args:
        unit: "BYTE" or "byte"; or "UTF8_CHAR" or "utf8".
    """
    strings = _read(input, "length: input")
    return dispatch.call(ops.length, (strings,), device, unit=resolve_unit(unit))


def equal(a: Any, b: Any, *, device: str | None = None, name: str | None = None) -> Any:
    """Returns whether the strings, which broadcast, have the same bytes."""
    operands = (_read(a, "equal: a"), _read(b, "equal: b"))
    return dispatch.call(ops.equal, operands, device)


def to_number(
    input: Any,
    dtype: Any = None,
    default: Any = None,
    *,
    device: str | None = None,
    name: str | None = None,
    out_type: Any = None,
) -> Any:
    """Parses each string as an integer, or as a correctly rounded float.

    Args:
        dtype: The result's type, float32 unless given. TensorFlow says `out_type`.
        default: A scalar for the strings that would fail.

    Raises:
        InvalidArgumentError: A string is no number, or an integer does not fit.
    """
    wanted = traced.to_dtype(_merge_dtypes("to_number", dtype, out_type, np.float32))
    if category(wanted) not in "iuf":
        raise wrong_dtype("to_number: the result", "integers or floats", wanted)
    operands: tuple[Any, ...] = (_read(input, "to_number: input"),)
    if default is not None:
        operands += (_read_default(default, wanted, "to_number"),)
    try:
        return dispatch.call(ops.to_number, operands, device, dtype=wanted)
    except InvalidArgumentError as error:
        # The message is the same under `jit`, where the text is out of reach.
        text = Strings(operands[0])._show_element(error.position)
        vars(error)["__notes__"] = [f"The string is {text}"]
        raise


def decode_raw(
    input: Any,
    dtype: Any = None,
    little_endian: bool | None = None,
    *,
    device: str | None = None,
    name: str | None = None,
    out_type: Any = None,
) -> Any:
    """Reads the bytes of each string as numbers, along a new last dimension.

    Args:
        dtype: The result's type. TensorFlow says `out_type`.
        little_endian: The byte order, unless it is that of `dtype`, such as ">u2".

    Raises:
        InvalidArgumentError: The strings differ in size, or end inside a number.
    """
    given = _merge_dtypes("decode_raw", dtype, out_type, None)
    wanted = traced.to_dtype(given)
    stored = _dtypes.to_numpy(given)
    if little_endian is None:
        little_endian = stored.isnative == (sys.byteorder == "little")
    elif little_endian and stored.byteorder == ">":
        raise ValueError(f"decode_raw: little_endian=True contradicts dtype {stored}")
    return dispatch.call(
        ops.decode_raw,
        (_read(input, "decode_raw: input"),),
        device,
        dtype=wanted,
        order="little" if little_endian else "big",
    )


def lookup(
    input: Any,
    vocabulary: Vocabulary,
    default: Any = -1,
    *,
    device: str | None = None,
    name: str | None = None,
) -> Any:
    """Returns the position of each string among the keys as int64, or `default`."""
    if not isinstance(vocabulary, Vocabulary):
        raise TypeError(
            f"lookup: expected tw.Vocabulary(keys), not {type(vocabulary).__name__}"
        )
    operands = (
        _read(input, "lookup: input"),
        _read_default(default, np.dtype(np.int64), "lookup"),
    )
    is_portable = traced.is_any_traced(*operands) and traced.get_program().is_portable
    table = (vocabulary.keys,) if is_portable else vocabulary._table
    return dispatch.call(ops.lookup, (*operands, *table), device, of_tuples=[2, 3])


def _read(value: Any, name: str) -> Any:
    if isinstance(value, traced.Traced | Strings | str | bytes):
        return value
    return Strings._wrap(_arrays.read_strings(value, name))


def _merge_dtypes(op: str, dtype: Any, out_type: Any, default: Any) -> Any:
    if dtype is not None and out_type is not None:
        raise TypeError(f"{op} takes dtype or out_type, not both")
    for given in (dtype, out_type, default):
        if given is not None:
            return given
    raise TypeError(f"{op} needs a dtype")


def _read_default(default: Any, dtype: DType, op: str) -> Any:
    """Returns a scalar of `dtype`, unless it is traced."""
    if isinstance(default, traced.Traced):
        return default
    array = _arrays.to_host(_arrays.read_numbers(default, f"{op}: default"))
    if array.ndim:
        raise ValueError(f"{op}: default must be a scalar, not of shape {array.shape}")
    number = array.item()
    if dtype.kind not in "iu":
        if isinstance(number, int | float):
            # Adding makes an integer of a bool.
            converted = _arrays.read_as(number + 0, dtype, f"{op}: default")
            return _arrays.to_host(converted)[()]
        raise wrong_dtype(f"{op}: default", "a real number", array.dtype)
    if not isinstance(number, int):
        raise wrong_dtype(f"{op}: default", "an integer", array.dtype)
    if not np.iinfo(dtype).min <= number <= np.iinfo(dtype).max:
        raise ValueError(f"{op}: default {number} does not fit {dtype}")
    return dtype.type(number)

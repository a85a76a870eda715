"""The `default` of an op that would otherwise fail on some strings."""

from typing import Any

import numpy as np

from tweeze import _arrays
from tweeze._errors import ElementTypeError, wrong_dtype
from tweeze._ir import numbers, ops, traced
from tweeze._ir.program import Program
from tweeze._ir.terms import DType, Term, format_shape


def to_default(default: Any, dtype: DType, op: str) -> Term:
    """Returns a scalar of `dtype`."""
    p = traced.get_program()
    if isinstance(default, traced.Traced):
        return _convert(p, traced.to_term(default), dtype, op)
    number = _read(default, dtype, op)
    if p.is_eager:
        # An array is captured, so one kernel serves every value.
        return traced.to_term(np.array(number))
    return numbers.astype(p, traced.to_term(number), dtype)


def _read(default: Any, dtype: DType, op: str) -> Any:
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


def _convert(p: Program, default: Term, dtype: DType, op: str) -> Term:
    if default.shape:
        shape = format_shape(default.shape)
        p.fail(ValueError, f"{op}: default must be a scalar, but has shape {shape}")
    if dtype.kind in "iu":
        ops.require_integers(p, f"{op}: default", default)
    elif default.holds_strings or default.dtype.kind == "c":
        p.fail(ElementTypeError, f"{op}: default must be a real number")
    if (
        dtype.kind in "iu"
        and not default.is_weak
        and not np.can_cast(default.dtype, dtype)
    ):
        fits = numbers.ufunc(p, "equal", default, numbers.astype(p, default, dtype))
        message = f"{op}: default does not fit {dtype}"
        p.require([fits.name], "overflow", message, type=fits.type)
    return numbers.promote(p, default, dtype)

"""The eager substr."""

from itertools import zip_longest
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tweeze import _arrays
from tweeze._errors import (
    InvalidArgumentError,
    check_choice,
    format_element,
    format_list,
    wrong_dtype,
)
from tweeze._ir import STRING
from tweeze._kernels import Builder, TensorType, Value, dynamic, get_kernel, type_of
from tweeze._spans import Spans, SpansKind
from tweeze._strings import Strings
from tweeze._tracing import ops, traced

MODES = ("error", "clamp")
_UNITS = {"BYTE": "byte", "UTF8_CHAR": "utf8", "byte": "byte", "utf8": "utf8"}
_INT64_MIN, _INT64_MAX = -(2**63), 2**63 - 1


def substr(
    input: Any,
    pos: Any,
    len: Any,
    unit: str = "BYTE",
    *,
    out_of_bounds: str = "error",
    device: str | None = None,
    name: str | None = None,
) -> Any:
    """Cuts `len` units out of each string, starting at `pos`, and copies no bytes.

    Args:
        pos: Counts from the end if it is negative. It broadcasts with `input`.
        len: Has the shape of `pos`. If negative or too long, it takes the rest.
        unit: "BYTE" or "byte"; or "UTF8_CHAR" or "utf8".
        out_of_bounds: What a position outside its string does: "error" or "clamp".
        device: "cpu", "cuda", "cuda-sim", or None for where the inputs are.
        name: TensorFlow's keyword, which has no effect.

    Raises:
        InvalidArgumentError: A position is outside its string.
        ValueError: The shapes do not fit together, or `input` is not all strings.
    """
    unit = resolve_unit(unit)
    check_choice("out_of_bounds", out_of_bounds, MODES)
    if traced.is_any_traced(input, pos, len):
        return traced.apply(
            ops.substr, (input, pos, len), unit=unit, mode=out_of_bounds
        )
    spans = _arrays.read_strings(input, "substr: input")
    pos = _arrays.read_numbers(pos, "substr: pos", takes_any_integer=True)
    len = _arrays.read_numbers(len, "substr: len", takes_any_integer=True)
    device = _arrays.choose_device(device, pos, len)
    shape = _infer_shape(spans.shape, pos.shape, len.shape)
    pos, len = _unify(_arrays.to_host(pos), _arrays.to_host(len))
    try:
        cut = _cut(spans, pos, len, unit, out_of_bounds, device)
    except InvalidArgumentError as error:
        raise _restate(error, shape) from None
    return Strings._wrap(cut.reshape(shape))


def resolve_unit(unit: str) -> str:
    """Returns the dialect's spelling."""
    check_choice("unit", unit, tuple(_UNITS))
    return _UNITS[unit]


def _infer_shape(
    input: tuple[int, ...], pos: tuple[int, ...], len: tuple[int, ...]
) -> tuple[int, ...]:
    if pos != len:
        raise ValueError(
            "substr: pos and len must have the same shape, not "
            f"{format_list(pos)} and {format_list(len)}"
        )
    if pos in ((), input):
        return input
    # NumPy's own function stops at rank 32.
    pairs = list(zip_longest(input[::-1], pos[::-1], fillvalue=1))
    if any(x != y and 1 not in (x, y) for x, y in pairs):
        raise ValueError(
            f"substr: input shape {format_list(input)} does not broadcast with pos "
            f"shape {format_list(pos)}"
        )
    return tuple(y if x == 1 else x for x, y in reversed(pairs))


def _unify(pos: NDArray[Any], len: NDArray[Any]) -> list[NDArray[Any]]:
    """Returns both as int32 or both as int64; those of rank 0 as int64 copies."""
    arrays = [_saturate(pos, "substr: pos"), _saturate(len, "substr: len")]
    if pos.ndim == 0:
        return [np.array(array, np.int64) for array in arrays]
    is_narrow = all(np.can_cast(array.dtype, np.int32) for array in arrays)
    dtype = np.int32 if is_narrow else np.int64
    return [array.astype(dtype, copy=False) for array in arrays]


def _saturate(array: NDArray[Any], name: str) -> NDArray[Any]:
    """No string is so long that a number beyond int64 would cut it differently."""
    kind = array.dtype.kind
    if kind == "u" and array.itemsize == 8:
        return np.asarray(np.minimum(array, np.uint64(_INT64_MAX)), np.int64)
    if kind == "O" and all(type(number) is int for number in array.flat):
        return np.asarray(np.clip(array, _INT64_MIN, _INT64_MAX), np.int64)
    if kind not in "iu":
        raise wrong_dtype(name, "integers", array.dtype)
    return array


def _cut(
    spans: Spans,
    pos: NDArray[Any],
    len: NDArray[Any],
    unit: str,
    mode: str,
    device: str,
) -> Spans:
    """Returns the result's strings in row-major order, in any shape."""
    is_per_row = pos.ndim != 0 and pos.shape == spans.shape
    if pos.ndim == 0:
        spans = spans.reshape(-1)
    elif is_per_row:
        spans, pos, len = spans.reshape(-1), pos.reshape(-1), len.reshape(-1)

    # Checking a cut in UTF-8 units would be most of the work of making it.
    defers = pos.ndim == 0 and unit == "byte" and device == "cpu" and not spans.cut
    if not defers or mode == "error":
        kind = (spans.kind, type_of(pos), is_per_row, unit, mode, defers)
        results = get_kernel(_emit, device, *kind)(*spans.arguments, pos, len)
    if defers:
        return spans._replace(cut=(pos, len))
    return spans.narrow_to(*results)


def _restate(
    error: InvalidArgumentError, shape: tuple[int, ...]
) -> InvalidArgumentError:
    """Words a kernel's failure in the user's shape."""
    failure = error._failure
    if failure.op != "substr":
        return error
    reason, _, _ = failure.description.rpartition(" of ")
    at = f"string {format_element(error.position, shape)}" if shape else "the string"
    return InvalidArgumentError(f"substr: {reason} of {at}", error.position)


def _emit(
    builder: Builder,
    input: SpansKind,
    pos: TensorType,
    is_per_row: bool,
    unit: str,
    mode: str,
    only_checks: bool,
) -> list[Value]:
    strings, begins = input.emit_with_begins(builder)
    cuts = [builder.argument(pos), builder.argument(pos)]
    if is_per_row:
        # Where nothing can stretch, one pass both checks the spans and cuts them.
        cuts = [builder.as_long_as(begins, vector) for vector in cuts]
    [cut] = builder.op(
        f"tweeze.substr {{}}, {{}}, {{}} unit({unit}) out_of_bounds({mode})",
        [strings, *cuts],
        dynamic(STRING, max(input.rank, len(pos.shape))),
    )
    return [] if only_checks else input.emit_spans(builder, cut)

"""The eager gather_nd. src/GatherPlan.h brings a call into its kernel's form."""

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tweeze import _arrays, _core
from tweeze._arrays import STRING_KINDS, Array
from tweeze._errors import (
    InvalidArgumentError,
    check_choice,
    check_device,
    format_element,
    format_list,
    show,
)
from tweeze._ir import DYNAMIC
from tweeze._kernels import Builder, TensorType, Value, get_kernel
from tweeze._spans import Spans
from tweeze._strings import Strings
from tweeze._tracing import ops, traced

MODES = ("default", "error", "zero", "clamp", "wrap")
_POLICIES = {"DEFAULT": "default", "ERROR": "error", "IGNORE": "zero"}


@_core.add_gather_shortcut
def gather_nd(
    params: Any,
    indices: Any,
    batch_dims: int = 0,
    *,
    out_of_bounds: str = "default",
    device: str | None = None,
    name: str | None = None,
    bad_indices_policy: str = "",
) -> Any:
    """Picks the slices of `params` that the last dimension of `indices` points to.

    The result's shape is `indices.shape[:-1] + params.shape[batch_dims + depth:]`,
    where depth is `indices.shape[-1]`. It is Strings for strings, a DeviceArray if
    an input is on a GPU, and otherwise a NumPy array.

    Args:
        batch_dims: How many leading dimensions the two have in common.
        out_of_bounds: What a bad index does: "error", "zero", "clamp", "wrap", or
            "default", which is "error" on the CPU and "zero" on a GPU.
        device: "cpu", "cuda", "cuda-sim", or None for where the inputs are.
        name: TensorFlow's keyword, which has no effect.
        bad_indices_policy: TensorFlow's spelling of `out_of_bounds`.

    Raises:
        InvalidArgumentError: An index is out of bounds.
        ValueError: The shapes do not fit together, or an element is null.
    """
    mode = out_of_bounds
    if bad_indices_policy:
        mode = resolve_mode(out_of_bounds, bad_indices_policy)
    if type(params) is not np.ndarray or not _is_plain(indices):
        if traced.is_any_traced(params, indices):
            return _trace(params, indices, batch_dims, mode)
        params = _arrays.read(params)
        indices = _arrays.read_numbers(indices, "gather_nd: indices")
        device = _arrays.choose_device(device, params, indices)
    elif device is None:
        device = "cpu"
    try:
        if type(params) is Spans or params.dtype.kind in STRING_KINDS:
            indices = _arrays.to_host(indices)
            return _gather_strings(params, indices, batch_dims, mode, device)
        return _core.gather(_get_kernel, params, indices, batch_dims, mode, device)
    except InvalidArgumentError as error:
        raise _restate(error, params, indices, batch_dims) from None
    except TypeError:
        # Compiling checks these, but the cache before it must hash them.
        check_device(device)
        check_choice("out_of_bounds", mode, MODES)
        raise


def _is_plain(indices: Any) -> bool:
    return type(indices) is np.ndarray and not indices.dtype.hasobject


def resolve_mode(out_of_bounds: str, bad_indices_policy: str) -> str:
    """Merges TensorFlow's keyword, which must not be empty, with Tweeze's."""
    check_choice("bad_indices_policy", bad_indices_policy, tuple(_POLICIES))
    mode = _POLICIES[bad_indices_policy]
    if "default" not in (mode, out_of_bounds) and mode != out_of_bounds:
        raise ValueError(
            f"bad_indices_policy={bad_indices_policy!r} contradicts "
            f"out_of_bounds={show(out_of_bounds)}"
        )
    return out_of_bounds if mode == "default" else mode


def _trace(params: Any, indices: Any, batch_dims: int, mode: str) -> traced.Traced:
    check_choice("out_of_bounds", mode, MODES)
    batch_dims = traced.to_static(batch_dims, "gather_nd: batch_dims")
    operands = (params, indices)
    return traced.apply(ops.gather_nd, operands, batch_dims=batch_dims, mode=mode)


def _gather_strings(
    params: NDArray[Any] | Spans,
    indices: NDArray[Any],
    batch_dims: int,
    mode: str,
    device: str,
) -> Strings:
    def gather(table: NDArray[Any]) -> Any:
        return _core.gather(_get_kernel, table, indices, batch_dims, mode, device)

    if not isinstance(params, Spans):
        if params.dtype.kind in "SU":
            # Only the rows that are picked need converting.
            return Strings(gather(params))
        params = _arrays.read_strings(params, "gather_nd: params")
    if params.offsets is None:
        return Strings._wrap(params.pick(gather))

    # A begin and its end are neighbours, so one gather fetches both.
    span = params.offsets.dtype
    overlapping = np.ndarray(
        params.shape, f"V{2 * span.itemsize}", params.offsets, 0, params.begins.strides
    )
    pairs = gather(overlapping)[..., np.newaxis].view(span)
    spans = Spans(
        pairs[..., 0],
        pairs[..., 1],
        params.data,
        params.is_text,
        None,
        params.cut,
        pairs.reshape(-1, 2),
    )
    return Strings._wrap(spans)


def _restate(
    error: InvalidArgumentError, params: Array | Spans, indices: Array, batch_dims: int
) -> InvalidArgumentError:
    """Words a kernel's failure in the user's shapes."""
    values = error._failure.values
    if indices.dtype.kind == "u":
        values = tuple(value % 2**64 for value in values)
    at = format_element(error.position, indices.shape[:-1]) if indices.ndim > 1 else ""
    return InvalidArgumentError(
        f"gather_nd: indices{at} = {format_list(values)} is outside params shape "
        + format_list(params.shape)
        + (f" with batch_dims {batch_dims}" if batch_dims else ""),
        error.position,
    )


def _emit(
    builder: Builder,
    mode: str,
    batch_dims: int,
    depth: int,
    unit_size: int,
    params_rank: int,
    last_extent: int,
    params_are_strided: bool,
    index_size: int,
    is_unsigned: bool,
    indices_rank: int,
    indices_are_strided: bool,
) -> list[Value]:
    check_choice("out_of_bounds", mode, MODES)
    unit = f"i{unit_size * 8}"
    params_shape = (DYNAMIC,) * (params_rank - 1) + (last_extent,)
    tuples_shape = (DYNAMIC,) * (indices_rank - 1)
    index = f"{'ui' if is_unsigned else 'i'}{index_size * 8}"
    return builder.op(
        f"tweeze.gather_nd {{}}[{{}}] batch_dims({batch_dims}) out_of_bounds({mode})",
        [
            builder.argument(TensorType(unit, params_shape), params_are_strided),
            builder.argument(
                TensorType(index, (*tuples_shape, depth)), indices_are_strided
            ),
        ],
        TensorType(unit, tuples_shape + params_shape[batch_dims + depth :]),
    )


_get_kernel = functools.partial(get_kernel, _emit)

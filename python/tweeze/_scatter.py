"""scatter_nd, the gradient of gather_nd."""

import operator
from typing import Any

from tweeze import _arrays
from tweeze._errors import check_choice, check_rank, show
from tweeze._gather import MODES, resolve_mode
from tweeze._tracing import dispatch, extents, ops, traced
from tweeze._tracing.program import Program
from tweeze._tracing.terms import Term


def scatter_nd(
    indices: Any,
    updates: Any,
    shape: Any,
    batch_dims: int = 0,
    *,
    out_of_bounds: str = "default",
    device: str | None = None,
    name: str | None = None,
    bad_indices_policy: str = "",
) -> Any:
    """Adds `updates` to an array of zeros, at the slices that `indices` points to.

    `updates` has the shape that `gather_nd` would pick from an array of `shape`.

    Args:
        batch_dims: How many leading dimensions `indices` and `shape` have in common.
        out_of_bounds: As for `gather_nd`; "zero" drops the update.
        device: "cpu", "cuda", "cuda-sim", or None for where the inputs are.
        name: TensorFlow's keyword, which has no effect.
        bad_indices_policy: TensorFlow's spelling of `out_of_bounds`.

    Raises:
        InvalidArgumentError: An index is out of bounds.
        ValueError: The shapes do not fit together.
    """
    mode = out_of_bounds
    if bad_indices_policy:
        mode = resolve_mode(out_of_bounds, bad_indices_policy)
    check_choice("out_of_bounds", mode, MODES)
    operands = (
        _read(indices, "scatter_nd: indices"),
        _read(updates, "scatter_nd: updates"),
    )
    if traced.current.get() is not None:
        return traced.apply(
            ops.scatter_nd,
            operands,
            shape=traced.to_shape(shape, "scatter_nd"),
            batch_dims=traced.to_static(batch_dims, "scatter_nd: batch_dims"),
            mode=mode,
        )

    sizes = _arrays.to_host(_arrays.read_numbers(shape, "scatter_nd: shape"))
    if sizes.ndim != 1 or sizes.dtype.kind not in "iu":
        raise ValueError(
            f"scatter_nd: shape must be a list of integers, not {show(shape)}"
        )
    check_rank(sizes.size)
    return dispatch.call(
        _scatter_to_any_shape,
        (*operands, *sizes),
        device,
        of_tuples=[0],
        batch_dims=operator.index(batch_dims),
        mode=mode,
    )


def _read(value: Any, name: str) -> Any:
    if isinstance(value, traced.Traced):
        return value
    return _arrays.read_numbers(value, name)


def _scatter_to_any_shape(
    p: Program, indices: Term, updates: Term, *sizes: Term, batch_dims: int, mode: str
) -> Term:
    shape = tuple(extents.from_scalar(p, size, "an extent") for size in sizes)
    return ops.scatter_nd(p, indices, updates, shape, batch_dims, mode)

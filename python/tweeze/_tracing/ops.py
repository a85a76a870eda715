"""Tweeze's own ops. What their verifiers would refuse is a ValueError here."""

from collections.abc import Sequence

import numpy as np

from tweeze._errors import ElementTypeError
from tweeze._ir import join, tensor_type
from tweeze._tracing import extents, kernels, numbers
from tweeze._tracing.program import Program
from tweeze._tracing.terms import (
    BOOL,
    INT32,
    INT64,
    DType,
    Shape,
    Term,
    declared_type,
    format_shape,
)


def emit(
    p: Program, text: str, operands: Sequence[Term], dtype: DType, shape: Shape
) -> Term:
    """Adds an op whose `text` has a {} for each operand."""
    signed = [p.with_sign(kernels.as_tensor(p, term)) for term in operands]
    names, types = zip(*signed, strict=True)
    result = tensor_type(shape, declared_type(dtype))
    name = p.fallible_op(f"tweeze.{text.format(*names)} : ({join(types)}) -> {result}")
    return p.without_sign(Term(name, dtype, shape))


def gather_nd(
    p: Program, params: Term, indices: Term, batch_dims: int, mode: str
) -> Term:
    slices = _infer_slices(p, "gather_nd", "params", params.shape, indices, batch_dims)
    text = f"gather_nd {{}}[{{}}] batch_dims({batch_dims}) out_of_bounds({mode})"
    return emit(p, text, [params, indices], params.dtype, slices)


def scatter_nd(
    p: Program, indices: Term, updates: Term, shape: Shape, batch_dims: int, mode: str
) -> Term:
    if updates.holds_strings:
        p.fail(ElementTypeError, "scatter_nd: updates must hold numbers, not strings")
    extents.require_natural(p, shape, "scatter_nd")
    slices = _infer_slices(p, "scatter_nd", "the result", shape, indices, batch_dims)
    if extents.clash(updates.shape, slices):
        message = "scatter_nd: updates has shape [{values}], but expected [{bound}]"
        extents.fail_on_shapes(p, message, updates.shape, slices)
    elements = join(
        p.op(f"arith.index_cast {p.index(x)} : index to i64") for x in shape
    )
    sizes = Term("", INT64, (len(shape),))
    sizes = sizes._replace(name=p.op(f"tensor.from_elements {elements} : {sizes.type}"))
    text = f"scatter_nd {{}}, {{}}, {{}} batch_dims({batch_dims}) out_of_bounds({mode})"
    return emit(p, text, [indices, updates, sizes], updates.dtype, shape)


def _infer_slices(
    p: Program, op: str, name: str, table: Shape, indices: Term, batch_dims: int
) -> Shape:
    """Returns the shape of the slices of `table` that `indices` points to."""
    _require_integers(p, f"{op}: indices", indices)
    shapes = f"{name} of shape {format_shape(table)}"
    shapes += f" and indices of shape {format_shape(indices.shape)}"
    if not table or not indices.shape:
        p.fail(ValueError, f"{op}: expected rank 1 or more for {shapes}")
    if not 0 <= batch_dims < min(len(table), indices.rank):
        p.fail(ValueError, f"{op}: batch_dims {batch_dims} does not fit {shapes}")
    depth = extents.static(p, indices.shape[-1], f"{op}: the last extent of indices")
    if batch_dims + depth > len(table):
        p.fail(ValueError, f"{op}: the index tuples are too long, with {shapes}")
    if extents.clash(table[:batch_dims], indices.shape[:batch_dims]):
        p.fail(ValueError, f"{op}: the batch extents differ, with {shapes}")
    return indices.shape[:-1] + table[batch_dims + depth :]


def substr(p: Program, input: Term, pos: Term, len: Term, unit: str, mode: str) -> Term:
    _require_strings(p, "substr: input", input)
    _require_integers(p, "substr: pos", pos)
    _require_integers(p, "substr: len", len)
    if extents.clash(pos.shape, len.shape):
        message = "substr: pos and len must have the same shape, not "
        extents.fail_on_shapes(
            p, message + "[{values}] and [{bound}]", pos.shape, len.shape
        )
    pairs = zip(pos.shape, len.shape, strict=True)
    common = tuple(y if isinstance(y, int) else x for x, y in pairs)
    shape = extents.broadcast(p, "substr", [input.shape, common], is_checked_by_op=True)
    is_narrow = all(np.can_cast(x.dtype, INT32) for x in (pos, len))
    cut = [_to_position(p, x, INT32 if is_narrow else INT64) for x in (pos, len)]
    text = f"substr {{}}, {{}}, {{}} unit({unit}) out_of_bounds({mode})"
    return emit(p, text, [input, *cut], input.dtype, shape)


def _to_position(p: Program, term: Term, dtype: DType) -> Term:
    """No string is so long that a number beyond int64 would cut it differently."""
    if term.constant is not None:
        term = term._replace(constant=extents.from_scalar(p, term, "a position"))
    elif term.dtype == np.uint64:
        limit = Term("", INT64, (), True, True, extents.INT64_MAX)
        term = numbers.ufunc(p, "minimum", term, limit)
    return numbers.astype(p, term, dtype)


def length(p: Program, input: Term, unit: str) -> Term:
    _require_strings(p, "length: input", input)
    return emit(p, f"length {{}} unit({unit})", [input], INT32, input.shape)


def equal(p: Program, a: Term, b: Term) -> Term:
    _require_strings(p, "equal: a", a)
    _require_strings(p, "equal: b", b)
    shape = extents.broadcast(p, "equal", [a.shape, b.shape], is_checked_by_op=True)
    return emit(p, "equal {}, {}", [a, b], BOOL, shape)


def not_equal(p: Program, a: Term, b: Term) -> Term:
    return numbers.ufunc(p, "invert", equal(p, a, b))


def to_number(
    p: Program, input: Term, default: Term | None = None, *, dtype: DType
) -> Term:
    _require_strings(p, "to_number: input", input)
    if default is None:
        return emit(p, "to_number {}", [input], dtype, input.shape)
    operands = [input, _to_default(p, "to_number", default, dtype)]
    return emit(p, "to_number {} default({})", operands, dtype, input.shape)


def decode_raw(p: Program, input: Term, dtype: DType, order: str) -> Term:
    _require_strings(p, "decode_raw: input", input)
    text = f"decode_raw {{}} byte_order({order})"
    result = emit(p, text, [input], dtype, (*input.shape, "?"))
    count = p.measure(result.name, result.type, input.rank)
    return result._replace(shape=(*input.shape, count))


def lookup(p: Program, input: Term, default: Term, *table: Term) -> Term:
    """`table` is the keys, or the three arrays that were built from them."""
    _require_strings(p, "lookup: input", input)
    op = "lookup" if len(table) == 1 else "internal.probe_table"
    text = f"{op} {join(['{}'] * (1 + len(table)))} default({{}})"
    operands = [input, *table, _to_default(p, "lookup", default, INT64)]
    return emit(p, text, operands, INT64, input.shape)


def _to_default(p: Program, op: str, default: Term, dtype: DType) -> Term:
    if default.shape:
        shape = format_shape(default.shape)
        p.fail(ValueError, f"{op}: default must be a scalar, but has shape {shape}")
    if dtype.kind in "iu":
        _require_integers(p, f"{op}: default", default)
    elif default.holds_strings or default.dtype.kind == "c":
        p.fail(ElementTypeError, f"{op}: default must be a real number")
    if default.constant is not None:
        # NumPy would wrap its own integers.
        default = default._replace(constant=np.asarray(default.constant).item())
    elif dtype.kind in "iu" and not default.is_weak:
        _require_fit(p, f"{op}: default", default, dtype)
    return numbers.promote(p, default, dtype)


def _require_fit(p: Program, name: str, term: Term, dtype: DType) -> None:
    if np.can_cast(term.dtype, dtype):
        return
    fits = numbers.ufunc(p, "equal", term, numbers.astype(p, term, dtype))
    p.require([fits.name], "overflow", f"{name} does not fit {dtype}", type=fits.type)


def _require_strings(p: Program, name: str, term: Term) -> None:
    if not term.holds_strings:
        p.fail(ElementTypeError, f"{name} must hold strings, not {term.dtype}")


def _require_integers(p: Program, name: str, term: Term) -> None:
    if term.dtype.kind not in "iu":
        found = "strings" if term.holds_strings else term.dtype
        p.fail(ElementTypeError, f"{name} must hold integers, not {found}")

"""What compiled code knows of each argument, and how the argument enters it."""

from typing import Any, NamedTuple, cast

import numpy as np

from tweeze import _arrays
from tweeze._arrays import Array
from tweeze._ir import DYNAMIC, STRING, tensor_type
from tweeze._spans import Spans
from tweeze._tracing import ops
from tweeze._tracing.captures import Capture, Snapshot
from tweeze._tracing.program import Program, quote
from tweeze._tracing.terms import (
    BYTES,
    INT64,
    TEXT,
    DType,
    Extent,
    Term,
    declared_type,
    element_type,
)

PYTHON_DTYPES: dict[type, DType] = {
    type: np.dtype(type) for type in (bool, int, float, complex)
}
Number = bool | int | float | complex | np.number[Any] | np.bool_
Value = Array | Spans | Number
_NUMBER_TYPES = (*PYTHON_DTYPES, np.number, np.bool_)


class ScalarKind(NamedTuple):
    dtype: DType
    is_weak: bool

    def declare(self, p: Program, position: int | None) -> Term:
        type, signless = declared_type(self.dtype), element_type(self.dtype)
        if type != signless:
            # Only a tensor can lose its sign.
            tensor = ArrayKind(self.dtype, (), False).declare(p, None)
            name = p.op(f"tensor.extract {tensor.name}[] : {tensor.type}")
        else:
            name = p.argument(type)
        if position is not None:
            p.origins[name] = position
        return Term(name, self.dtype, is_scalar=True, is_weak=self.is_weak)


class ArrayKind(NamedTuple):
    dtype: DType
    shape: tuple[int, ...]
    is_strided: bool

    def declare(self, p: Program, position: int | None) -> Term:
        type = tensor_type(self.shape, declared_type(self.dtype))
        name = p.argument(type, self.is_strided)
        shape: list[Extent] = list(self.shape)
        for axis, extent in enumerate(self.shape):
            if extent == DYNAMIC:
                shape[axis] = measured = p.measure(name, type, axis)
                if position is not None:
                    p.origins[measured] = position
        return p.without_sign(Term(name, self.dtype, tuple(shape)))


class StringsKind(NamedTuple):
    spans: ArrayKind
    is_text: bool
    is_cut: bool

    def declare(self, p: Program, position: int | None) -> Term:
        dtype = TEXT if self.is_text else BYTES
        if p.is_portable:
            return ArrayKind(dtype, self.spans.shape, False).declare(p, position)
        begins, ends = self.spans.declare(p, position), self.spans.declare(p, None)
        data = ArrayKind(np.dtype(np.uint8), (DYNAMIC,), False).declare(p, None)
        # Strings were checked when they were made.
        text = "from_spans {}, {}, {} out_of_bounds(zero)"
        strings = ops.emit(p, text, [begins, ends, data], dtype, begins.shape)
        if not self.is_cut:
            return strings
        pos, len = (ArrayKind(INT64, (), False).declare(p, None) for _ in range(2))
        return ops.substr(p, strings, pos, len, "byte", "clamp")


Kind = ScalarKind | ArrayKind | StringsKind


def read(value: Any) -> Value:
    if type(value) is not np.ndarray and isinstance(value, _NUMBER_TYPES):
        return _read_number(value)
    array = _arrays.read(value)
    if isinstance(array, np.ndarray) and array.dtype.kind in _arrays.STRING_KINDS:
        return _arrays.read_strings(array, "an argument")
    if isinstance(value, list | tuple) and 0 in array.shape:
        # An empty list has no type, and is most often one of indices.
        return np.empty(array.shape, np.int64)
    return array


def _read_number(value: Any) -> Number:
    """Takes a subclass, such as an IntEnum, for its base."""
    if isinstance(value, np.generic):
        return cast(Number, value)
    number: Number = next(t for t in PYTHON_DTYPES if isinstance(value, t))(value)
    return number


def describe(value: Value, num_dynamic: int | None) -> Kind:
    """Leaves the first `num_dynamic` extents to run time, or for None all of them.

    A negative number counts from the end, as in a slice.
    """
    if isinstance(value, Spans):
        is_strided = value.kind.is_strided
        spans = ArrayKind(value.begins.dtype, _blur(value, num_dynamic), is_strided)
        return StringsKind(spans, value.is_text, bool(value.cut))
    if isinstance(value, np.generic):
        return ScalarKind(value.dtype, False)
    if isinstance(value, int | float | complex):
        return ScalarKind(PYTHON_DTYPES[type(value)], not isinstance(value, bool))
    is_strided = isinstance(value, np.ndarray) and not value.flags.c_contiguous
    dtype = value.dtype if value.dtype.isnative else value.dtype.newbyteorder()
    return ArrayKind(dtype, _blur(value, num_dynamic), is_strided)


def _blur(value: Array | Spans, num_dynamic: int | None) -> tuple[int, ...]:
    count = len(value.shape[:num_dynamic])
    return (DYNAMIC,) * count + value.shape[count:]


def flatten(value: Value) -> tuple[Array, ...]:
    """Returns the arrays that a compiled function takes for `value`."""
    if isinstance(value, Spans):
        return value.arguments
    if isinstance(value, np.generic):
        return (np.asarray(value),)
    if isinstance(value, int | float | complex):
        return (np.asarray(value, PYTHON_DTYPES[type(value)]),)
    return (value,)


def capture(p: Program, source: Any) -> Term:
    """Returns a term for a value that is not traced.

    A scalar becomes a constant. An array becomes a further argument, uncopied.
    """
    if isinstance(source, str | bytes):
        data = source.encode() if isinstance(source, str) else source
        name = p.op(f"tweeze.constant dense<{quote(data)}> : tensor<{STRING}>")
        return Term(name, TEXT if isinstance(source, str) else BYTES)
    value = read(source)
    kind = describe(value, 0)
    if isinstance(kind, ScalarKind):
        return Term("", kind.dtype, (), True, kind.is_weak, value)
    arrays = flatten(value)
    if earlier := p.captures.get(id(source)):
        if earlier.matches(kind, arrays):
            return earlier.term
        _settle(p, earlier)
    with p.prologue():
        term = kind.declare(p, None)
    snapshots = [Snapshot(array) for array in arrays]
    p.captures[id(source)] = Capture(source, kind, term, len(p.captured), snapshots)
    p.captured += arrays
    return term


def settle_captures(p: Program) -> None:
    """Ends the trace's watch over what it has captured."""
    for capture in p.captures.values():
        _settle(p, capture)
    p.captures.clear()


def _settle(p: Program, capture: Capture) -> None:
    """Gives the uses so far what they saw, if that has changed since."""
    for position, snapshot in enumerate(capture.snapshots, capture.first_argument):
        if snapshot.is_current():
            continue
        if snapshot.copy is None:
            p.fail(
                ValueError,
                f"an array of shape {snapshot.array.shape} changed after the function "
                "had used it, and is too large for tw.jit to keep a copy",
            )
        p.captured[position] = snapshot.copy

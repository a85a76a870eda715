"""NumPy's functions that `jit` can trace. Outside a trace, they are NumPy's own."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from tweeze._errors import ElementTypeError
from tweeze._ir import extents, inference, numbers, ops, traced, views
from tweeze._ir.terms import BYTES, TEXT
from tweeze._ir.text import join
from tweeze._ir.traced import Traced, is_any_traced, to_term


def arange(start: Any, stop: Any = None, step: Any = 1, dtype: Any = None) -> Any:
    """Counts from `start`, or from 0 if that is the only bound, up to `stop`."""
    if stop is None:
        start, stop = 0, start
    p = traced.current.get()
    has_floats = any(isinstance(x, float | np.floating) for x in (start, stop, step))
    if not is_any_traced(start, stop, step) and (p is None or has_floats):
        return np.arange(start, stop, step, dtype=dtype)
    p = traced.get_program()
    first = traced.to_extent(start, "arange: start")
    end = traced.to_extent(stop, "arange: stop")
    stride = traced.to_static(step, "arange: step")
    result = Traced(p, numbers.arange(p, first, end, stride))
    return result if dtype is None else result.astype(dtype)


def stack(arrays: Iterable[Any], axis: int = 0) -> Any:
    """Joins arrays of one shape along a new dimension."""
    arrays = list(arrays)
    if not is_any_traced(*arrays, axis):
        return np.stack(arrays, axis)
    p, terms = traced.get_program(), [to_term(array) for array in arrays]
    return Traced(p, numbers.stack(p, terms, traced.to_static(axis, "stack: axis")))


def broadcast_to(array: Any, shape: Any) -> Any:
    """Stretches `array` to `shape`."""
    if traced.current.get() is None:
        return np.broadcast_to(array, shape)
    wanted = traced.to_shape(shape, "broadcast_to")
    return traced.apply(numbers.broadcast_to, (array,), shape=wanted)


def clip(a: Any, min: Any = None, max: Any = None) -> Any:
    """Moves each element into [min, max]. A bound of None is no bound."""
    if not is_any_traced(a, min, max):
        return np.clip(a, min, max)
    p = traced.get_program()
    low, high = (None if bound is None else to_term(bound) for bound in (min, max))
    return Traced(p, numbers.clip(p, to_term(a), low, high))


def floor(x: Any) -> Any:
    """Rounds each element down, and keeps its type."""
    return np.floor(x)


def where(condition: Any, x: Any, y: Any) -> Any:
    """Picks from `x` where `condition` holds, and from `y` elsewhere."""
    if not is_any_traced(condition, x, y):
        return np.where(condition, x, y)
    return traced.apply(numbers.where, (condition, x, y))


def _argwhere(a: Any) -> Traced:
    return traced.apply(ops.nonzero, (a,))


def _nonzero(a: Any) -> tuple[Traced, ...]:
    if not a.ndim:
        traced.get_program().fail(ValueError, "nonzero: expected rank 1 or more")
    found = _argwhere(a)
    return tuple(found[:, axis] for axis in range(a.ndim))


def _where(condition: Any, *choices: Any) -> Any:
    return where(condition, *choices) if choices else _nonzero(condition)


def _concatenate(
    arrays: Iterable[Any], /, axis: Any = 0, *, dtype: Any = None
) -> Traced:
    p, terms = traced.get_program(), [to_term(array) for array in arrays]
    if axis is None:
        terms, axis = [views.reshape(p, term, (-1,)) for term in terms], 0
    if any(term.holds_strings for term in terms):
        if dtype is not None or not all(term.holds_strings for term in terms):
            p.fail(ElementTypeError, "concatenate: cannot join strings and numbers")
        common = TEXT if all(term.dtype == TEXT for term in terms) else BYTES
        terms = [term._replace(dtype=common) for term in terms]
    else:
        # NumPy chooses the type, or refuses the cast.
        samples = [np.empty(0, term.dtype) for term in terms]
        common = traced.to_dtype(np.concatenate(samples, dtype=dtype).dtype)
        terms = [numbers.astype(p, x, common) for x in terms]
    given = traced.to_static(axis, "concatenate: axis")
    dimension = extents.normalize_axis(p, given, terms[0].rank, "concatenate")
    text = f"concat {join(['{}'] * len(terms))} axis({dimension})"
    return Traced(p, inference.emit(p, text, *terms))


traced.NUMPY_FUNCTIONS.update(
    {
        np.argwhere: _argwhere,
        np.concatenate: _concatenate,
        np.nonzero: _nonzero,
        np.where: _where,
    }
)

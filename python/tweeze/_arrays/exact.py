"""Conversions of numbers that change no value, or else are refused."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tweeze import _core, _errors
from tweeze._arrays.nullable import Mask

_INTEGER_TYPES = (int, np.integer, np.bool_)
_PYTHON_NUMBERS = (int, float, complex)
# A float64 holds every integer below this.
_EXACT_LIMIT = 2**53


def _find_changed(array: NDArray[Any], converted: NDArray[Any]) -> Mask:
    """Compares exactly, where NumPy would first round an integer to a float."""
    kind = array.dtype.kind
    if kind in "mM":
        return np.asarray(converted.astype(array.dtype).view("i8") != array.view("i8"))
    if kind in "iu" and converted.dtype.kind not in "iu":
        # A long double holds every integer of 64 bits.
        wide = converted.real.astype(np.float64).astype(np.longdouble)
        return np.asarray(wide != array.astype(np.longdouble))
    return np.asarray((converted != array) & (array == array))


def _choose_integer_type(low: int, high: int) -> np.dtype[Any] | None:
    for dtype in map(np.dtype, ("i8", "u8")):
        if np.iinfo(dtype).min <= low and high <= np.iinfo(dtype).max:
            return dtype
    return None


def from_scalars(nested: Any, types: set[type]) -> NDArray[Any]:
    """Reads lists of numbers. Integers that share no type stay objects."""
    array = np.asarray(nested)
    integer_types = {type for type in types if issubclass(type, _INTEGER_TYPES)}
    if not integer_types or array.dtype.kind in "biu":
        return array
    if integer_types == types:
        integers = [int(x) for x in np.array(nested, object).flat]
        dtype = _choose_integer_type(min(integers), max(integers)) or object
        return np.array(integers, dtype).reshape(array.shape)
    suspects = np.flatnonzero(abs(array) >= _EXACT_LIMIT)
    objects = np.array(nested, object) if suspects.size else array
    for position in suspects:
        item, result = objects.flat[position], array.item(position)
        if isinstance(item, _INTEGER_TYPES) and (
            array.dtype.kind == "O" or int(item) != result
        ):
            others = "the floats beside it"
            raise _errors.inexact("the list", position, array.shape, item, others)
    return array


def refuse_huge_integers(values: object) -> None:
    """Says why `from_scalars` has left integers as objects."""
    if not (isinstance(values, np.ndarray) and values.dtype.kind == "O"):
        return
    if not values.size or not all(type(x) is int for x in values.flat):
        return
    low, high = min(values.flat), max(values.flat)
    if _choose_integer_type(low, high) is None:
        raise _errors.ElementTypeError(
            f"no type of integer holds both {_errors.show(low)} and "
            + _errors.show(high)
            if low != high
            else f"no type of integer holds {_errors.show(low)}"
        )


def promote(
    arrays: Sequence[NDArray[Any]], get_name: Callable[[int], str]
) -> Sequence[NDArray[Any]]:
    """Returns the arrays in one type."""
    dtypes = {array.dtype for array in arrays}
    if len(dtypes) == 1:
        return arrays
    kinds = {dtype.kind for dtype in dtypes}
    if not kinds <= set("biufc") and kinds not in ({"m"}, {"M"}):
        other = next(i for i, x in enumerate(arrays) if x.dtype != arrays[0].dtype)
        raise _errors.ElementTypeError(
            f"{get_name(0)} holds {arrays[0].dtype} and {get_name(other)} holds "
            f"{arrays[other].dtype}, but an array has one type"
        )
    common = np.result_type(*dtypes)
    if kinds <= set("biu") and common.kind == "f":
        is_high = any(x.size and int(x.max()) >= 2**63 for x in arrays)
        common = np.dtype("u8" if is_high else "i8")

    promoted = [array.astype(common, copy=False) for array in arrays]
    for number, (array, converted) in enumerate(zip(arrays, promoted, strict=True)):
        # NumPy's rules widen all smaller numbers exactly.
        if converted is array or (array.itemsize < 8 and common.kind != "u"):
            continue
        if (changed := _find_changed(array, converted)).any():
            position = int(changed.argmax())
            raise _errors.inexact(
                get_name(number),
                position,
                array.shape,
                array.flat[position],
                f"the common type {common}",
            )
    return promoted


def convert_argument(
    value: Any, array: NDArray[Any], dtype: np.dtype[Any], name: str
) -> NDArray[Any]:
    """Converts `array`, which was read from `value`, within its kind of number."""
    is_list = isinstance(value, list | tuple)
    types = _core.find_leaf_types(value) if is_list else {type(value)}
    is_python = is_list or type(value) in _PYTHON_NUMBERS
    if not _can_convert(array, dtype, is_python):
        raise _errors.wrong_dtype(name, dtype, array.dtype)
    if array.size == 0 or (not is_python and np.can_cast(array.dtype, dtype)):
        return array.astype(dtype)

    with np.errstate(all="ignore"):
        converted = array.astype(dtype)
    changed = _find_changed(array, converted)
    if array.dtype.kind in "fc" and all(issubclass(x, _PYTHON_NUMBERS) for x in types):
        # A decimal such as 0.1 has no exact value in any type.
        is_integer = np.zeros_like(changed)
        if int in types:
            is_integer[changed] = [
                type(x) is int for x in np.array(value, object)[changed]
            ]
        changed &= is_integer | (np.isfinite(array) & ~np.isfinite(converted))
    if changed.any():
        position = int(changed.argmax())
        raise _errors.inexact(name, position, array.shape, array.flat[position], dtype)
    return converted


def _can_convert(array: NDArray[Any], dtype: np.dtype[Any], is_python: bool) -> bool:
    kind = array.dtype.kind
    if is_python and array.size == 0:
        return True
    if dtype.kind in "iu":
        return kind in "iu"
    if is_python and dtype.kind != "b":
        return kind in ("iufc" if dtype.kind == "c" else "iuf")
    return kind == dtype.kind and np.can_cast(array.dtype, dtype)

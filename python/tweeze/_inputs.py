"""Reads what users pass, without a copy where its layout allows."""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tweeze import _core, _errors
from tweeze._core import DeviceArray
from tweeze._dtypes import is_tensorflow_dtype
from tweeze._spans import Spans, from_offsets

Array = NDArray[Any] | DeviceArray

# NumPy's kinds for bytes, str, StringDType and objects.
STRING_KINDS = "SUTO"

# By DLPack's device type: plain and pinned memory; then CUDA, managed, simulated.
_HOST_TYPES = (1, 3)
_GPU_TYPES = (2, 13, 12)
_CUDA_DEFAULT_STREAM = 1
_MAX_RANK = 64


def read(value: Any, fill: bytes | None = None) -> Array | Spans:
    """Returns Spans, or an array that may still be of one of the STRING_KINDS.

    `fill` stands in for the nulls of an Arrow column of strings.
    """
    if type(value) is np.ndarray or isinstance(value, DeviceArray):
        return value
    if isinstance(value, np.ndarray):
        return _read_subclass(value)
    if value is None or isinstance(value, list | tuple | str | bytes | int | float):
        return _read_python(value)
    if isinstance(spans := getattr(value, "_spans", None), Spans):
        return spans
    if hasattr(value, "as_py"):  # a scalar of pyarrow's
        return _read_python(value.as_py())
    if _is_arrow_column(value):
        return _read_arrow(value, fill)
    if _is_tensorflow_string(value):
        # On its own, a scalar variable would become an S array, and lose its NULs.
        return np.asarray(value, object)
    if hasattr(value, "__dlpack__"):
        return _read_dlpack(value)
    if "/device:GPU:" in str(getattr(value, "device", "")):
        return _read_tensorflow_gpu(value)
    return np.asarray(value)


def read_numbers(value: Any, name: str) -> Array:
    array = read(value)
    if isinstance(array, Spans) or array.dtype.kind in "SUT":
        raise _errors.wrong_dtype(name, "numbers", "strings")
    if isinstance(value, list | tuple) and 0 in array.shape:
        return np.empty(array.shape, np.int64)
    return array


def read_strings(value: Any, name: str, fill: bytes | None = None) -> Spans:
    array = read(value, fill)
    if isinstance(array, Spans):
        return array
    if isinstance(value, list | tuple) and array.dtype.kind not in STRING_KINDS:
        # It may be empty, or hold nothing but NaN for null.
        array = np.array(value, dtype=object)
    if isinstance(array, DeviceArray) or array.dtype.kind not in STRING_KINDS:
        raise _errors.wrong_dtype(name, "strings", array.dtype)
    return to_spans(array, fill)


def to_spans(array: NDArray[Any], fill: bytes | None = None) -> Spans:
    if array.dtype.kind == "S":
        return _share_records(array)
    null = getattr(array.dtype, "na_object", None)
    packed = _core.encode(array.astype(object, copy=False), fill, null)
    return from_offsets(*packed).reshape(array.shape)


def to_host(array: Array) -> NDArray[Any]:
    return array.to_numpy() if isinstance(array, DeviceArray) else array


def choose_device(device: str | None, *inputs: Array | Spans) -> str:
    """Returns `device`, or for None the one that the inputs are on."""
    if device is not None:
        _errors.check_device(device)
        return device
    return next((x.device for x in inputs if isinstance(x, DeviceArray)), "cpu")


def _read_subclass(array: NDArray[Any]) -> NDArray[Any]:
    """Takes a masked element for a null."""
    mask = getattr(array, "mask", None)
    plain = np.asarray(array)
    if mask is None or mask.dtype != bool or not mask.any():
        return plain
    if array.dtype.kind not in STRING_KINDS:
        raise _errors.null_number(int(mask.argmax()), array.shape)
    objects = plain.astype(object)
    objects[mask] = None
    return objects


def _read_python(value: Any) -> NDArray[Any]:
    first = value
    for _ in range(_MAX_RANK):
        if not (isinstance(first, list | tuple) and first):
            break
        first = first[0]
    if not isinstance(first, str | bytes):
        array = np.asarray(value)
        if array.dtype.kind not in STRING_KINDS:
            return array
        _refuse_null_numbers(array)
    # NumPy's own strings would drop trailing NULs and turn numbers into text.
    return np.array(value, dtype=object)


def _refuse_null_numbers(objects: NDArray[Any]) -> None:
    """Otherwise a None among numbers would have them taken for bad strings."""
    if not all(x is None or isinstance(x, int | float) for x in objects.flat):
        return
    is_null = np.equal(objects, np.array(None))
    # NaN is a null among strings.
    if is_null.any() and not all(x != x for x in objects[~is_null]):
        raise _errors.null_number(int(is_null.argmax()), objects.shape)


def _is_arrow_column(value: Any) -> bool:
    # pandas would copy a column that is a NumPy array, and a table is no column.
    return (
        (hasattr(value, "__arrow_c_array__") or hasattr(value, "__arrow_c_stream__"))
        and not isinstance(getattr(value, "dtype", None), np.dtype)
        and not hasattr(value, "columns")
    )


def _read_arrow(value: Any, fill: bytes | None) -> NDArray[Any] | Spans:
    if type(value).__module__.startswith("pyarrow") and hasattr(value, "validate"):
        # Only the producer knows the sizes of its buffers.
        value.validate()
    try:
        column = _core.ArrowColumn(value)
    except ImportError:  # pandas, without pyarrow
        return np.asarray(value)
    if column.holds_strings:
        return from_offsets(*column.read_strings(fill), column.is_text)
    if (row := column.find_null()) is not None:
        raise _errors.null_number(row, (row + 1,))
    return np.asarray(value)


def _read_dlpack(value: Any) -> Array:
    # PyTorch exports a lazily negated tensor without its sign.
    for resolve in ("resolve_conj", "resolve_neg"):
        if hasattr(value, resolve):
            value = getattr(value, resolve)()
    try:
        device_type, _ = value.__dlpack_device__()
    except (BufferError, RuntimeError, ValueError):  # sharded, or on a TPU
        return np.asarray(value)
    if device_type in _GPU_TYPES:
        return _core.from_dlpack(_export(value, stream=_CUDA_DEFAULT_STREAM))
    if device_type in _HOST_TYPES:
        return _core.from_dlpack(_export(value))
    return np.asarray(value)


def _is_tensorflow_string(value: Any) -> bool:
    dtype: Any = getattr(value, "dtype", None)
    return is_tensorflow_dtype(dtype) and dtype.name == "string"


def _read_tensorflow_gpu(value: Any) -> Array:
    """TensorFlow 2.19 has no __dlpack__; its own export waits for the GPU."""
    tf = sys.modules["tensorflow"]
    capsule = tf.experimental.dlpack.to_dlpack(tf.convert_to_tensor(value))
    return _core.from_dlpack(capsule)


def _export(value: Any, **options: int) -> object:
    try:
        # Only this version of DLPack can carry a read-only tensor.
        return value.__dlpack__(max_version=(1, 1), **options)
    except (TypeError, RuntimeError):
        return value.__dlpack__(**options)


def _share_records(records: NDArray[np.bytes_]) -> Spans:
    flat = np.ascontiguousarray(records).reshape(-1)
    span = "i4" if flat.nbytes < 2**31 else "i8"
    begins = np.arange(flat.size, dtype=span) * flat.itemsize
    ends = np.add(begins, np.strings.str_len(flat), dtype=span)
    data = np.frombuffer(flat, np.uint8) if flat.nbytes else np.empty(0, np.uint8)
    return Spans(begins, ends, data, is_text=False).reshape(records.shape)

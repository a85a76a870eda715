"""Small MLIR functions behind the eager calls, compiled once per kind of input."""

import functools
import os
import threading
import weakref
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

from numpy.typing import NDArray

from tweeze import _core
from tweeze._dtypes import mlir_name
from tweeze._errors import check_device
from tweeze._ir import DYNAMIC, FunctionText, join, tensor_type

MAX_KERNELS = 256


class TensorType(NamedTuple):
    element: str
    shape: tuple[int, ...]

    def __str__(self) -> str:
        return tensor_type(self.shape, self.element)


def dynamic(element: str, rank: int) -> TensorType:
    return TensorType(element, (DYNAMIC,) * rank)


def type_of(array: NDArray[Any] | _core.DeviceArray) -> TensorType:
    return dynamic(mlir_name(array.dtype), array.ndim)


class Value(NamedTuple):
    name: str
    type: TensorType

    def __str__(self) -> str:
        return self.name


class Builder:
    """Adds ops whose dynamic extents, unlike the tracer's, are left to the compiler."""

    def __init__(self) -> None:
        self.text = FunctionText()

    def argument(self, type: TensorType, is_strided: bool = False) -> Value:
        return Value(self.text.argument(str(type), is_strided), type)

    def op(
        self, text: str, operands: Sequence[Value], *types: TensorType
    ) -> list[Value]:
        """Adds an op whose `text`, with a {} per operand, precedes a function type."""
        results = [Value(self.text.fresh_name(), type) for type in types]
        self.text.statement(
            f"{join(results)} = {text.format(*operands)} : "
            f"({join(value.type for value in operands)}) -> ({join(types)})"
        )
        return results

    def column(self, matrix: Value, number: int) -> Value:
        return self._slice(matrix, f"[0, {number}] [{self._length(matrix)}, 1] [1, 1]")

    def as_long_as(self, other: Value, vector: Value) -> Value:
        """Returns `vector`, which must be as long as `other`, and is known to be."""
        return self._slice(vector, f"[0] [{self._length(other)}] [1]")

    def _length(self, tensor: Value) -> str:
        zero, size = self.text.fresh_name(), self.text.fresh_name()
        self.text.statement(
            f"{zero} = arith.constant 0 : index\n"
            f"{size} = tensor.dim {tensor}, {zero} : {tensor.type}"
        )
        return size

    def _slice(self, tensor: Value, ranges: str) -> Value:
        vector = Value(self.text.fresh_name(), dynamic(tensor.type.element, 1))
        self.text.statement(
            f"{vector} = tensor.extract_slice {tensor}{ranges} : "
            f"{tensor.type} to {vector.type}"
        )
        return vector


# A fork waits for the compiler, or the child would inherit LLVM's locks in the
# hands of a thread that it does not have.
_compiling = threading.RLock()
os.register_at_fork(
    before=_compiling.acquire,
    after_in_parent=_compiling.release,
    after_in_child=_compiling.release,
)


def compile_module(source: bytes, name: str, device: str) -> dict[str, _core.Function]:
    check_device(device)
    with _compiling:
        return _core.compile(source, name, device)


# Lets the threads that miss a cache together share one compilation.
_live: weakref.WeakValueDictionary[tuple[str, str], _core.Function]
_live = weakref.WeakValueDictionary()


def compile_main(source: str, device: str) -> _core.Function:
    """Compiles what a FunctionText gave. Callers keep the result in a cache."""
    with _compiling:
        kernel = _live.get((source, device))
        if kernel is None:
            kernel = compile_module(source.encode(), "<tweeze>", device)["main"]
            _live[source, device] = kernel
    return kernel


@functools.lru_cache(maxsize=MAX_KERNELS)
def get_kernel(
    emit: Callable[..., Sequence[Value]], device: str, *kind: Hashable
) -> _core.Function:
    """Returns the function whose body and results `emit(builder, *kind)` gives."""
    builder = Builder()
    return compile_main(builder.text.format(emit(builder, *kind)), device)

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
from tweeze._errors import show

DYNAMIC = -1
STRING = "!tweeze.string"
MAX_KERNELS = 256


class TensorType(NamedTuple):
    element: str
    shape: tuple[int, ...]

    def __str__(self) -> str:
        extents = "".join("?x" if n == DYNAMIC else f"{n}x" for n in self.shape)
        return f"tensor<{extents}{self.element}>"


def dynamic(element: str, rank: int) -> TensorType:
    return TensorType(element, (DYNAMIC,) * rank)


def type_of(array: NDArray[Any] | _core.DeviceArray) -> TensorType:
    return dynamic(mlir_name(array.dtype), array.ndim)


class Value(NamedTuple):
    name: str
    type: TensorType

    def __str__(self) -> str:
        return self.name


def _join(items: Sequence[object]) -> str:
    return ", ".join(map(str, items))


class Builder:
    """Collects the text of one function."""

    def __init__(self) -> None:
        self._arguments: list[str] = []
        self._body: list[str] = []

    def argument(self, type: TensorType, strided: bool = False) -> Value:
        value = Value(f"%arg{len(self._arguments)}", type)
        self._arguments.append(f"{value}: {type}" + " {tweeze.strided}" * strided)
        return value

    def op(
        self, text: str, operands: Sequence[Value], *types: TensorType
    ) -> list[Value]:
        """Adds an op whose `text`, with a {} per operand, precedes a function type."""
        results = [Value(f"%v{len(self._body)}_{i}", t) for i, t in enumerate(types)]
        self._body.append(
            f"  {_join(results)} = {text.format(*operands)} : "
            f"({_join([value.type for value in operands])}) -> ({_join(types)})\n"
        )
        return results

    def column(self, matrix: Value, number: int) -> Value:
        type = dynamic(matrix.type.element, 1)
        result = Value(f"%v{len(self._body)}", type)
        self._body.append(
            f"  {result}_dim = arith.constant 0 : index\n"
            f"  {result}_size = tensor.dim {matrix}, {result}_dim : {matrix.type}\n"
            f"  {result} = tensor.extract_slice {matrix}[0, {number}] "
            f"[{result}_size, 1] [1, 1] : {matrix.type} to {type}\n"
        )
        return result

    def finish(self, results: Sequence[Value]) -> str:
        types = _join([value.type for value in results])
        operands = f" {_join(results)} : {types}" if results else ""
        return (
            f"func.func @main({_join(self._arguments)}) -> ({types}) {{\n"
            f"{''.join(self._body)}  return{operands}\n}}\n"
        )


# A fork waits for the compiler, or the child would inherit LLVM's locks in the
# hands of a thread that it does not have.
_compiling = threading.RLock()
os.register_at_fork(
    before=_compiling.acquire,
    after_in_parent=_compiling.release,
    after_in_child=_compiling.release,
)


def compile_module(source: bytes, name: str, device: str) -> dict[str, _core.Function]:
    if not isinstance(device, str):
        raise TypeError(f"device must be a name such as 'cpu', not {show(device)}")
    with _compiling:
        return _core.compile(source, name, device)


# Lets the threads that miss the cache together share one compilation.
_live: weakref.WeakValueDictionary[tuple[str, str], _core.Function]
_live = weakref.WeakValueDictionary()


@functools.lru_cache(maxsize=MAX_KERNELS)
def get_kernel(
    emit: Callable[..., Sequence[Value]], device: str, *kind: Hashable
) -> _core.Function:
    """Returns the function whose body and results `emit(builder, *kind)` gives."""
    builder = Builder()
    source = builder.finish(emit(builder, *kind))
    with _compiling:
        kernel = _live.get((source, device))
        if kernel is None:
            kernel = compile_module(source.encode(), "<tweeze>", device)["main"]
            _live[source, device] = kernel
    return kernel


def check_choice(name: str, value: object, choices: Sequence[str]) -> None:
    if value not in choices:
        listed = ", ".join(map(repr, choices))
        raise ValueError(f"{name} must be one of {listed}, not {show(value)}")

"""Compiling MLIR, and calling its functions."""

import functools
from collections.abc import Iterator, Mapping
from types import MappingProxyType
from typing import Any

import numpy as np

from tweeze import _arrays, _core, _errors
from tweeze._arrays.spans import from_parts
from tweeze._dispatch.compiler import compile_module
from tweeze._strings import Strings

_PICKLE_VERSION = 1


def compile(mlir_text: str | bytes, device: str = "cpu") -> "CompiledModule":
    """Compiles MLIR text or bytecode for "cpu", "cuda" or "cuda-sim".

    Raises:
        CompileError: The IR is invalid. The message holds MLIR's diagnostics.
    """
    if not isinstance(mlir_text, str | bytes):
        raise TypeError(f"expected MLIR as str or bytes, not {type(mlir_text)}")
    module = object.__new__(CompiledModule)
    module._load(mlir_text, device, _compile(mlir_text, device))
    return module


def _compile(source: str | bytes, device: str) -> dict[str, _core.Function]:
    encoded = source.encode() if isinstance(source, str) else source
    return compile_module(encoded, "<source>", device)


# A worker in a cluster unpickles the same function for task after task.
_recompile = functools.lru_cache(maxsize=32)(_compile)


class CompiledModule:
    """What `compile` returns. Each public function is an attribute and an item.

    It pickles as its MLIR, and is compiled again where it is loaded.
    """

    # Unpickling looks up attributes before there are any functions.
    _functions: Mapping[str, "CompiledFunction"] = MappingProxyType({})

    def __init__(self) -> None:
        raise TypeError("a CompiledModule comes from tweeze.compile")

    def _load(
        self, source: str | bytes, device: str, functions: dict[str, _core.Function]
    ) -> None:
        self._source = source
        self._device = device
        self._functions = {name: object.__new__(CompiledFunction) for name in functions}
        for name, function in functions.items():
            self._functions[name]._load(source, device, name, function)

    def __getitem__(self, name: str) -> "CompiledFunction":
        return self._functions[name]

    def __getattr__(self, name: str) -> "CompiledFunction":
        if name not in self._functions:
            raise AttributeError(
                f"the module has no public function {_errors.show(name)}; "
                f"it has {_errors.show(list(self))}"
            )
        return self._functions[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._functions)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]

    def __repr__(self) -> str:
        return f"<tweeze.CompiledModule for {self._device}: {', '.join(self)}>"

    def __getstate__(self) -> tuple[Any, ...]:
        return (_PICKLE_VERSION, self._source, self._device)

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        _errors.check_pickle_version(state[0], _PICKLE_VERSION)
        _, source, device = state
        self._load(source, device, _recompile(source, device))


class CompiledFunction:
    """A public function of a CompiledModule. It pickles as the module does.

    A call returns one result bare and several as a tuple. Strings come back as
    text unless an argument held bytes.
    """

    def __init__(self) -> None:
        raise TypeError("a CompiledFunction comes from tweeze.compile")

    def _load(
        self, source: str | bytes, device: str, name: str, function: _core.Function
    ) -> None:
        self.__name__ = name
        self._source = source
        self._device = device
        self._function = function
        self._dtypes: list[Any] | None = None

    def __call__(self, *arguments: Any) -> Any:
        # They may need ml_dtypes. cached_property has a lock that a fork could copy.
        if self._dtypes is None:
            self._dtypes = self._function.get_argument_dtypes()
        if len(arguments) != len(self._dtypes):
            raise TypeError(
                f"{self.__name__}() takes {len(self._dtypes)} "
                f"argument{'s' * (len(self._dtypes) != 1)}, not {len(arguments)}"
            )
        is_text = True
        converted: list[object] = []
        for value, dtype in zip(arguments, self._dtypes, strict=True):
            name = f"{self.__name__}: argument {len(converted)}"
            if dtype is not None:
                converted.append(_arrays.read_as(value, dtype, name))
                continue
            spans = _arrays.read_strings(value, name).apply_cut()
            is_text &= spans.is_text
            wide = [x.astype(np.int64, copy=False) for x in (spans.begins, spans.ends)]
            converted.append((*wide, spans.data))

        results = tuple(
            Strings._wrap(from_parts(result, is_text))
            if isinstance(result, tuple)
            else result
            for result in self._function(*converted)
        )
        return results[0] if len(results) == 1 else results or None

    def __repr__(self) -> str:
        return f"<tweeze.CompiledFunction {self.__name__} for {self._device}>"

    def __getstate__(self) -> tuple[Any, ...]:
        return (_PICKLE_VERSION, self._source, self._device, self.__name__)

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        _errors.check_pickle_version(state[0], _PICKLE_VERSION)
        _, source, device, name = state
        self._load(source, device, name, _recompile(source, device)[name])

"""Tracing a Python function, and calling what was compiled from it."""

import functools
import sys
from collections.abc import Callable, Sequence
from types import MethodType
from typing import Any, NamedTuple, overload

import numpy as np

from tweeze import _arrays, _core
from tweeze._dtypes import is_tensorflow_dtype
from tweeze._errors import show
from tweeze._kernels import compile_main
from tweeze._spans import from_parts
from tweeze._strings import Strings
from tweeze._tracing import arguments, kernels, traced
from tweeze._tracing.captures import Snapshot
from tweeze._tracing.program import NeedsConstants, Program
from tweeze._tracing.terms import TEXT
from tweeze._vocabulary import Vocabulary

MAX_TRACES = 64
# Reading a larger argument twice would take longer than compiling.
_MAX_WATCHED_BYTES = 256 << 20
# Arguments that are no arrays. The function gets them as they are.
_STATIC_TYPES = (type(None), Vocabulary, np.dtype, type)


class _Static(NamedTuple):
    value: Any
    # Keeps 1 apart from 1.0, and 0.0 from -0.0.
    text: str = ""


_Kinds = tuple[arguments.Kind | _Static, ...]


class _Arguments:
    """Takes a call's values past the cache of traces, to which all are equal."""

    def __init__(self, values: Sequence[Any]) -> None:
        self.values = values

    def __hash__(self) -> int:
        return 0

    def __eq__(self, other: object) -> bool:
        return True


class _Trace(NamedTuple):
    source: str
    captured: tuple[object, ...]
    are_text: tuple[bool, ...]
    # Puts the results into what the Python function returned them in.
    assemble: Callable[[Sequence[Any]], Any]


@overload
def jit(function: Callable[..., Any], device: str | None = None) -> "JitFunction": ...
@overload
def jit(
    *, device: str | None = None
) -> Callable[[Callable[..., Any]], "JitFunction"]: ...
def jit(function: Callable[..., Any] | None = None, device: str | None = None) -> Any:
    """Compiles all that `function` does with its arguments into one fused function.

    It is traced on the first call with each kind of arguments. The first extent of
    each array and the value of each scalar may change without a new trace.

    Args:
        device: "cpu", "cuda", "cuda-sim", or None for where the inputs are.
    """
    if function is None:
        return functools.partial(JitFunction, device=device)
    return JitFunction(function, device)


class JitFunction:
    """What `jit` returns."""

    def __init__(self, function: Callable[..., Any], device: str | None = None) -> None:
        if not callable(function):
            raise TypeError(f"jit takes a function, not {show(function)}")
        functools.update_wrapper(self, function, updated=())
        self._function = function
        self._device = device
        self._get_compiled = functools.lru_cache(MAX_TRACES)(
            functools.partial(_trace_and_compile, function)
        )
        self._bind = functools.lru_cache(MAX_TRACES)(
            functools.partial(JitFunction, device=device)
        )

    def __get__(self, instance: object, owner: object = None) -> "JitFunction":
        """As a method, it is traced for each object, which it captures."""
        if instance is None:
            return self
        return self._bind(MethodType(self._function, instance))

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        if traced.current.get() is not None:
            return self._function(*args, **kwargs)
        values = [_read(value) for value in (*args, *kwargs.values())]
        device = _arrays.choose_device(self._device, *values)
        given = _Arguments(values)
        try:
            kinds, (trace, kernel) = _specialize(
                values,
                lambda kinds: self._get_compiled(kinds, tuple(kwargs), device, given),
            )
        finally:
            given.values = ()
        arrays = [
            array
            for value, kind in zip(values, kinds, strict=True)
            if type(kind) is not _Static
            for array in arguments.flatten(value)
        ]
        results = zip(kernel(*arrays, *trace.captured), trace.are_text, strict=True)
        return trace.assemble(
            [
                Strings._wrap(from_parts(x, is_text)) if type(x) is tuple else x
                for x, is_text in results
            ]
        )

    def mlir(self, /, *args: Any, **kwargs: Any) -> str:
        """Returns the IR for arguments like these, as a function named `main`.

        The arrays and vocabularies that it captures are further arguments.
        """
        values = [_read(value) for value in (*args, *kwargs.values())]
        _, trace = _specialize(
            values, lambda kinds: _trace(self._function, kinds, tuple(kwargs), True)
        )
        source: str = trace.source
        return source

    def __repr__(self) -> str:
        return f"<tweeze.jit of {self._function!r}>"

    def __reduce__(self) -> str | tuple[Any, ...]:
        # A decorator has taken the name by which pickle would find the function.
        name = getattr(self._function, "__qualname__", "")
        found: object = sys.modules.get(self.__module__)
        for part in name.split("."):
            found = getattr(found, part, None)
        if found is self:
            return name
        return jit, (self._function, self._device)


def _read(value: Any) -> Any:
    if isinstance(value, _STATIC_TYPES) or is_tensorflow_dtype(value):
        return _Static(value)
    return arguments.read(value)


def _specialize(values: Sequence[Any], attempt: Callable[[_Kinds], Any]) -> Any:
    """Makes arguments static until `attempt` stops naming their positions."""
    kinds = [x if type(x) is _Static else arguments.describe(x, 1) for x in values]
    while isinstance(outcome := attempt(tuple(kinds)), frozenset):
        for position in outcome:
            value = values[position]
            if isinstance(kinds[position], arguments.ScalarKind):
                kinds[position] = _Static(value, repr(value))
            else:
                kinds[position] = arguments.describe(value, 0)
    return kinds, outcome


def _trace(
    function: Callable[..., Any],
    kinds: _Kinds,
    keywords: tuple[str, ...],
    is_portable: bool,
) -> _Trace | frozenset[int]:
    p = Program(has_locations=True, is_portable=is_portable)
    with p.prologue():
        values = [
            kind.value
            if isinstance(kind, _Static)
            else traced.Traced(p, kind.declare(p, position))
            for position, kind in enumerate(kinds)
        ]
    count = len(values) - len(keywords)
    token = traced.current.set(p)
    try:
        named = dict(zip(keywords, values[count:], strict=True))
        results, assemble = _take_apart(function(*values[:count], **named))
        terms = [kernels.as_tensor(p, traced.to_term(result)) for result in results]
    except NeedsConstants as demand:
        return demand.positions
    finally:
        traced.current.reset(token)
    arguments.settle_captures(p)
    are_text = tuple(term.dtype == TEXT for term in terms)
    return _Trace(p.finish(terms), tuple(p.captured), are_text, assemble)


def _take_apart(returned: Any) -> tuple[Sequence[Any], Callable[[Sequence[Any]], Any]]:
    is_sequence = isinstance(returned, list | tuple)
    results = returned if is_sequence else [returned]
    for result in results or [returned]:
        if result is None or isinstance(result, list | tuple | dict):
            raise TypeError(
                "tw.jit takes a function that returns an array, or a tuple or a list "
                f"of arrays, but it returned {show(returned)}"
            )
    if not is_sequence:
        return results, lambda values: values[0]
    return results, getattr(type(returned), "_make", type(returned))


def _trace_and_compile(
    function: Callable[..., Any],
    kinds: _Kinds,
    keywords: tuple[str, ...],
    device: str,
    given: _Arguments,
) -> tuple[_Trace, _core.Function] | frozenset[int]:
    # The function may also reach an argument by another name, and write to it.
    snapshots = [
        Snapshot(value, needs_copy=False)
        for value in given.values
        if isinstance(value, np.ndarray) and value.nbytes <= _MAX_WATCHED_BYTES
    ]
    trace = _trace(function, kinds, keywords, False)
    if not all(snapshot.is_current() for snapshot in snapshots):
        raise ValueError("an argument changed while tw.jit was tracing the function")
    if isinstance(trace, frozenset):
        return trace
    return trace, _compile(trace.source, device)


# A function that is wrapped anew for each call still compiles only once.
_compile = functools.lru_cache(maxsize=MAX_TRACES)(compile_main)

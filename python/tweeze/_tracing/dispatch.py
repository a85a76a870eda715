"""Runs an op at once, or adds it to the trace that one of its operands is in."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

from tweeze import _arrays, _core
from tweeze._kernels import MAX_KERNELS, compile_main
from tweeze._tracing import arguments, traced
from tweeze._tracing.program import Program
from tweeze._tracing.terms import Term


def call(
    op: Callable[..., Term],
    operands: tuple[Any, ...],
    device: str | None,
    *,
    of_tuples: Sequence[int] = (),
    **options: Any,
) -> Any:
    """Returns the numbers that `op(program, *operands, **options)` stands for.

    An eager call compiles once for all shapes, except that the last extent is
    static for the operands at the positions `of_tuples`.
    """
    if traced.is_any_traced(*operands):
        return traced.apply(op, operands, **options)
    values = [arguments.read(operand) for operand in operands]
    kinds = [arguments.describe(value, None) for value in values]
    for position in of_tuples:
        kinds[position] = arguments.describe(values[position], -1)
    arrays = [array for value in values for array in arguments.flatten(value)]
    device = _arrays.choose_device(device, *arrays)
    return _get_kernel(op, device, *kinds, **options)(*arrays)[0]


@functools.lru_cache(maxsize=MAX_KERNELS)
def _get_kernel(
    op: Callable[..., Term], device: str, *kinds: arguments.Kind, **options: Any
) -> _core.Function:
    p = Program(has_locations=False)
    with p.prologue():
        terms = [kind.declare(p, None) for kind in kinds]
    return compile_main(p.finish([op(p, *terms, **options)]), device)

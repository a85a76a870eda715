"""The text of an MLIR function."""

import itertools
from collections.abc import Iterable, Sequence

DYNAMIC = -1
STRING = "!tweeze.string"


def join(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))


def tensor_type(shape: Iterable[int | str], element: str) -> str:
    """A dynamic extent is DYNAMIC, or the name of the value that holds it."""
    extents = ("?x" if isinstance(n, str) or n == DYNAMIC else f"{n}x" for n in shape)
    return f"tensor<{''.join(extents)}{element}>"


class FunctionText:
    """Collects the arguments and the body of a function named `main`."""

    def __init__(self) -> None:
        self._counter = itertools.count()
        self._arguments: list[str] = []
        self._lines: list[str] = []

    def argument(self, type: str, is_strided: bool = False) -> str:
        name = f"%arg{len(self._arguments)}"
        self._arguments.append(f"{name}: {type}" + " {tweeze.strided}" * is_strided)
        return name

    @property
    def num_arguments(self) -> int:
        return len(self._arguments)

    def fresh_name(self) -> str:
        return f"%{next(self._counter)}"

    def statement(self, text: str) -> None:
        self._lines.extend(text.split("\n"))

    def format(self, results: Sequence[tuple[str, object]]) -> str:
        """Returns the whole function, given the name and type of each result."""
        names, types = join(x for x, _ in results), join(x for _, x in results)
        last = f"return {names} : {types}" if results else "return"
        return (
            f"func.func @main({join(self._arguments)}) -> ({types}) {{\n"
            + "".join(f"  {line}\n" for line in [*self._lines, last])
            + "}\n"
        )

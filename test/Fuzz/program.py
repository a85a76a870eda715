"""A program under construction: its IR, and beside each op what it means.

A shape is a tuple of extents, and an extent is a product of one number and any
symbols. Each input gives the symbols sizes of its own, so one compiled program
meets many shapes, all of which fit together.
"""

import contextlib
import dataclasses
import math

import data
import numpy as np
import reference


class FailureError(Exception):
    """The failure that a program has to report."""

    def __init__(self, kind, position=-1):
        self.kind, self.position = kind, position
        self.op = self.line = None


@contextlib.contextmanager
def as_failures():
    """Restates what the reference raises."""
    try:
        yield
    except reference.ShapeError:
        raise FailureError("invalid_shape") from None
    except reference.OutOfBoundsError as error:
        raise FailureError("out_of_range", error.position) from None


class UndefinedError(Exception):
    """The input would reach an upstream op with shapes that it leaves undefined."""


@dataclasses.dataclass(frozen=True)
class Extent:
    factor: int = 1
    symbols: str = ""

    def __mul__(self, other):
        symbols = "".join(sorted(self.symbols + other.symbols))
        return Extent(self.factor * other.factor, symbols)

    def size(self, sizes):
        return self.factor * math.prod(sizes[symbol] for symbol in self.symbols)


ONE = Extent()
SYMBOLS = "mnk"


def product(shape):
    return math.prod(shape, start=ONE)


def concrete(shape, sizes):
    return tuple(extent.size(sizes) for extent in shape)


@dataclasses.dataclass(eq=False)
class Value:
    name: str
    dtype: str
    # None for a scalar, and for a vector whose size depends on the data.
    shape: tuple | None
    type: str

    def __str__(self):
        return self.name

    def is_static(self, dim):
        return self.type.removeprefix("tensor<").split("x")[dim] != "?"


@dataclasses.dataclass
class Block:
    lines: list = dataclasses.field(default_factory=list)
    steps: list = dataclasses.field(default_factory=list)
    defined: list = dataclasses.field(default_factory=list)
    used: list = dataclasses.field(default_factory=list)

    def run(self, state):
        for step in self.steps:
            step(state)

    def get_captures(self):
        return [v for v in dict.fromkeys(self.used) if v not in self.defined]

    def __str__(self):
        return "\n".join(self.lines)


def join(values):
    return ", ".join(map(str, values))


def types(values):
    return join(value.type for value in values)


def signature(operands, results):
    return f"({types(operands)}) -> ({types(results)})"


class Program:
    def __init__(self, rng):
        self.rng = rng
        self.arguments = {}
        self.strided = set()
        self.results = []
        self.functions = []
        self.blocks = [Block()]
        # What later ops may take as operands.
        self.pool = []
        self.values = []
        self.num_ops = 0
        # What `out_of_bounds(default)` means on the device that runs the program.
        self.default_mode = "error"
        self.dynamic_rate = rng.choice([0, 0.3, 0.6, 1])

    def chance(self, probability):
        return self.rng.random() < probability

    def extent(self):
        if self.chance(self.dynamic_rate * 0.7):
            return Extent(1, self.rng.choice(SYMBOLS))
        return Extent(self.rng.choice([0, *[1, 2, 2, 3, 3, 4, 5] * 3, 8, 17, 33]))

    def shape(self, low=0, high=3):
        return tuple(self.extent() for _ in range(self.rng.randint(low, high)))

    def value(self, dtype, shape, static=None):
        """`static` says which extents the type states; by default, some."""
        if static is None:
            static = [not self.chance(self.dynamic_rate) for _ in shape]
        extents = "".join(
            f"{extent.factor}x" if known and not extent.symbols else "?x"
            for extent, known in zip(shape, static, strict=True)
        )
        return self.typed(f"tensor<{extents}{dtype}>", dtype, tuple(shape))

    def typed(self, type, dtype=None, shape=None):
        self.values.append(Value(f"%v{len(self.values)}", dtype or type, shape, type))
        return self.values[-1]

    def retyped(self, value, dtype=None):
        """Returns a new value whose type has the same extents."""
        static = [value.is_static(dim) for dim in range(len(value.shape))]
        return self.value(dtype or value.dtype, value.shape, static)

    def input(self, dtype, shape, fill=None, fragile=(), static=None):
        """Returns an argument or a constant, which `fill(draw, shape)` fills.

        A bad input may get the extents in `fragile` wrong.
        """
        fill = fill or (lambda draw, shape: draw.elements(dtype, shape))
        size = product(shape)
        if (
            static is None
            and not any(extent.symbols for extent in shape)
            and 0 < size.factor < 50
            and self.chance(0.2)
        ):
            draw = data.Draw(self.rng.getrandbits(32), dict.fromkeys(SYMBOLS, 1), 0.02)
            return self.constant(dtype, fill(draw, concrete(shape, {})))

        value = self.value(dtype, shape, static)
        if dtype != data.STRING and self.chance(0.15):
            self.strided.add(value)
        fragile = [dim for dim in fragile if not value.is_static(dim)]
        self.arguments[value] = lambda draw: fill(
            draw, draw.spoil(concrete(shape, draw.sizes), fragile)
        )
        return value

    def constant(self, dtype, array):
        value = self.value(dtype, [Extent(n) for n in array.shape], [True] * array.ndim)
        op = "tweeze" if dtype[0] in "u!c" or self.chance(0.5) else "arith"
        text = f"{op}.constant dense<{data.format_elements(array)}> : {value.type}"
        return self.emit([value], text, [], lambda: array)

    def index(self, number):
        return self.emit(
            [self.typed("index")],
            f"arith.constant {number} : index",
            [],
            lambda: number,
        )

    def scalar(self, dtype, fill):
        source = self.input(dtype, (), fill)
        text = f"tensor.extract {source}[] : {source.type}"
        return self.emit([self.typed(dtype)], text, [source], lambda x: x.item())

    def pick(self, accept, create):
        """Returns a value that is there already, most often a recent one."""
        candidates = [value for value in self.pool if accept(value)]
        if candidates and self.chance(0.85):
            return candidates[-1] if self.chance(0.6) else self.rng.choice(candidates)
        self.pool.append(create())
        return self.pool[-1]

    def operand(self, dtypes=data.DTYPES, low=0, high=4):
        return self.pick(
            lambda v: v.dtype in dtypes and low <= len(v.shape) <= high,
            lambda: self.input(self.rng.choice(dtypes), self.shape(low, min(high, 3))),
        )

    def like(self, model, dtype=None):
        """Returns a value with the shape and the type of `model`."""
        dtype = dtype or model.dtype
        source = self.pick(
            lambda v: (v.dtype, v.shape) == (dtype, model.shape),
            lambda: self.input(dtype, model.shape),
        )
        return self.cast(source, self.retyped(model, dtype))

    def cast(self, source, result):
        if source.type == result.type:
            return source
        text = f"tensor.cast {source} : {source.type} to {result.type}"
        return self.emit([result], text, [source], lambda x: x)

    @contextlib.contextmanager
    def block(self, arguments=()):
        outside = len(self.pool)
        self.blocks.append(Block(defined=list(arguments)))
        self.pool += [value for value in arguments if value.shape is not None]
        yield self.blocks[-1]
        self.blocks.pop()
        del self.pool[outside:]

    def emit(self, results, text, operands, compute):
        """Adds an op whose results `compute` gives from those of its operands."""

        def run(state):
            computed = compute(*(state[operand] for operand in operands))
            return [computed] if len(results) == 1 else computed

        self.emit_stateful(results, text, operands, run)
        return results[0] if len(results) == 1 else results

    def emit_stateful(self, results, text, operands, run):
        self.num_ops += 1
        line, name = self.num_ops, text.split()[0].removeprefix("tweeze.")

        def step(state):
            try:
                with as_failures():
                    computed = run(state)
            except FailureError as failure:
                if failure.op is None:
                    failure.op, failure.line = name, line
                raise
            for result, array in zip(results, computed, strict=True):
                if result.shape is not None:
                    array = np.asarray(array, data.to_numpy(result.dtype))
                    if array.shape != concrete(result.shape, state["sizes"]):
                        raise UndefinedError
                state[result] = array

        block = self.blocks[-1]
        block.lines.append(f'{join(results)} = {text} loc("op":{line}:1)')
        block.steps.append(step)
        block.defined += results
        block.used += operands

    def count_elements(self, sizes):
        """Bounds the work, which extents of 0 would hide."""
        return max(
            math.prod(max(n, 1) for n in concrete(value.shape or (), sizes))
            for value in self.values
        )

    def evaluate(self, arguments, sizes):
        state = {"sizes": sizes, **dict(zip(self.arguments, arguments, strict=True))}
        with np.errstate(all="ignore"):
            self.blocks[0].run(state)
        return [state[result] for result in self.results]

    def __str__(self):
        main = format_function(
            "@main", self.arguments, self.blocks[0], self.results, self.strided
        )
        return "\n".join([*self.functions, main])


def format_function(name, arguments, body, results, strided=()):
    parameters = join(
        f"{value}: {value.type}" + " {tweeze.strided}" * (value in strided)
        for value in arguments
    )
    return (
        f"func.func {name}({parameters}) -> ({types(results)}) {{\n{body}\n"
        f"func.return {join(results)} : {types(results)}\n}}"
    )

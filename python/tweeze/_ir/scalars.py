"""NumPy's meaning of each operation on single numbers. No operand gives poison."""

from collections.abc import Callable
from typing import Any

import numpy as np

from tweeze._ir.program import Program
from tweeze._ir.terms import FLOAT32, INT32, INT64, DType, category, element_type
from tweeze._ir.text import join

# For each of NumPy's ufuncs: the signed, unsigned and floating-point predicates.
PREDICATES = {
    "equal": ("eq", "eq", "oeq"),
    "not_equal": ("ne", "ne", "une"),
    "less": ("slt", "ult", "olt"),
    "less_equal": ("sle", "ule", "ole"),
    "greater": ("sgt", "ugt", "ogt"),
    "greater_equal": ("sge", "uge", "oge"),
}


class Arithmetic:
    """Builds ops on numbers of one type."""

    def __init__(self, program: Program, dtype: DType) -> None:
        self.program = program
        self.dtype = dtype
        self.category = category(dtype)
        self.type = element_type(dtype)
        self.bits = 1 if self.category == "b" else dtype.itemsize * 8

    def __call__(self, op: str, *operands: str) -> str:
        return self.program.op(f"{op} {join(operands)} : {self.type}")

    def number(self, value: Any) -> str:
        return self.program.constant(value, self.dtype)

    def known(self, name: str) -> Any:
        """Returns the value of a constant, or else None."""
        return self.program.constants.get(name)

    def select(self, condition: str, then: str, otherwise: str) -> str:
        return self("arith.select", condition, then, otherwise)

    def test(self, ufunc: str, left: str, right: str) -> str:
        signed, unsigned, ordered = PREDICATES[ufunc]
        if self.category == "c":
            return self(f"complex.{'eq' if ufunc == 'equal' else 'neq'}", left, right)
        if self.category == "f":
            return self("arith.cmpf", ordered, left, right)
        predicate = signed if self.category == "i" else unsigned
        return self("arith.cmpi", predicate, left, right)

    def sign_test(self, ufunc: str, x: str) -> str:
        return self.test(ufunc, x, self.number(0))

    def convert(self, x: str, dtype: DType) -> str:
        """Does as `astype` does."""
        target = Arithmetic(self.program, dtype)
        source_is_float = self.category == "f"
        if dtype == self.dtype:
            return x
        if target.category == "b":
            return self.sign_test("not_equal", x)
        if "c" in (self.category, target.category):
            return self._convert_complex(x, target)
        if FLOAT32 not in (self.dtype, dtype) and (self.is_half or target.is_half):
            single = Arithmetic(self.program, FLOAT32)
            if (self.type, target.type) == ("f64", "f16"):
                return single.convert(self._round_to_odd(x, single), dtype)
            return single.convert(self.convert(x, FLOAT32), dtype)
        if source_is_float and target.category != "f":
            return self._truncate(x, target)
        if source_is_float:
            op = "extf" if target.bits > self.bits else "truncf"
        elif target.category == "f":
            op = "sitofp" if self.category == "i" else "uitofp"
        elif target.bits == self.bits:
            return x
        else:
            op = self.extension if target.bits > self.bits else "trunci"
        return self.cast(op, x, target.type)

    @property
    def is_half(self) -> bool:
        return self.category == "f" and self.bits == 16

    @property
    def extension(self) -> str:
        return "extsi" if self.category == "i" else "extui"

    def cast(self, op: str, x: str, type: str) -> str:
        return self.program.op(f"arith.{op} {x} : {self.type} to {type}")

    def _convert_complex(self, x: str, target: "Arithmetic") -> str:
        part, parts = self, [x, self.number(0)]
        if self.category == "c":
            part = Arithmetic(self.program, np.finfo(self.dtype).dtype)
            parts = [self("complex.re", x), self("complex.im", x)]
        if target.category != "c":
            return part.convert(parts[0], target.dtype)
        dtype = np.finfo(target.dtype).dtype
        return target("complex.create", *(part.convert(y, dtype) for y in parts))

    def _round_to_odd(self, x: str, single: "Arithmetic") -> str:
        """Returns a float32 that rounds to float16 as `x` does. Few CPUs do both."""
        word = Arithmetic(self.program, INT32)
        near = self.convert(x, FLOAT32)
        back = single.convert(near, self.dtype)
        is_beyond = self.test("greater", self("math.absf", back), self("math.absf", x))
        bits = single.cast("bitcast", near, word.type)
        bits = word.select(is_beyond, word("arith.subi", bits, word.number(1)), bits)
        odd = word("arith.ori", bits, word.number(1))
        bits = word.select(self.test("equal", back, x), bits, odd)
        return word.cast("bitcast", bits, single.type)

    def _truncate(self, x: str, target: "Arithmetic") -> str:
        """NumPy leaves a value out of range to the CPU. This does as x86-64 does."""
        wide = Arithmetic(
            self.program, INT32 if np.can_cast(target.dtype, INT32) else INT64
        )
        limit = 2 ** (wide.bits - 1)
        fits = self.test("less", self("math.absf", x), self.number(limit))
        result = wide.select(
            fits, self.cast("fptosi", x, wide.type), wide.number(-limit)
        )
        if target.dtype == np.uint64:
            above = self.test("greater_equal", x, self.number(limit))
            below = self.test("less", x, self.number(2.0 * limit))
            is_large = self.program.combine("andi", [above, below])
            return wide.select(is_large, self.cast("fptoui", x, wide.type), result)
        return wide.convert(result, target.dtype)


def _divide_integers(a: Arithmetic, x: str, y: str) -> tuple[str, str]:
    """Rounds down. The result for a divisor of 0, which has a check, is arbitrary."""
    known = a.known(y)
    if known is not None and known > 0 and known.bit_count() == 1:
        shift = _right_shift(a, x, a.number(known.bit_length() - 1))
        return shift, a("arith.andi", x, a.number(known - 1))
    divisor = y
    if known is None or known in (0, -1):
        divisor = a.select(a.sign_test("equal", y), a.number(1), y)
    if a.category == "u":
        return a("arith.divui", x, divisor), a("arith.remui", x, divisor)

    # The lowest integer over -1 would trap. It wraps, as in NumPy.
    if known is None or known == -1:
        negates = a.test("equal", y, a.number(-1))
        x = a.select(negates, a("arith.subi", a.number(0), x), x)
        divisor = a.select(negates, a.number(1), divisor)
    quotient, rest = a("arith.divsi", x, divisor), a("arith.remsi", x, divisor)
    signs_differ = a.sign_test("less", a("arith.xori", rest, y))
    is_high = a.program.combine("andi", [a.sign_test("not_equal", rest), signs_differ])
    return (
        a.select(is_high, a("arith.subi", quotient, a.number(1)), quotient),
        a.select(is_high, a("arith.addi", rest, y), rest),
    )


def _divide_floats(a: Arithmetic, x: str, y: str) -> tuple[str, str]:
    zero, one = a.number(0), a.number(1)
    rest = a("arith.remf", x, y)
    is_inexact = a.sign_test("not_equal", rest)
    signs = [a.sign_test("less", y), a.sign_test("less", rest)]
    is_high = a.program.combine("andi", [is_inexact, a.program.combine("xori", signs)])

    # This is an integer but for rounding, so it snaps to the nearest.
    near = a("arith.divf", a("arith.subf", x, rest), y)
    near = a.select(is_high, a("arith.subf", near, one), near)
    whole = a("math.floor", near)
    is_low = a.test("greater", a("arith.subf", near, whole), a.number(0.5))
    whole = a.select(is_low, a("arith.addf", whole, one), whole)
    ratio = a("arith.divf", x, y)
    whole = a.select(a.sign_test("equal", near), a("math.copysign", zero, ratio), whole)

    rest = a.select(is_high, a("arith.addf", rest, y), rest)
    return (
        a.select(a.sign_test("equal", y), ratio, whole),
        a.select(is_inexact, rest, a("math.copysign", zero, y)),
    )


def _integer_power(a: Arithmetic, x: str, y: str) -> str:
    """Squares and multiplies. A negative exponent has a check."""
    known = a.known(y)
    result = a.number(1)
    for bit in range(a.bits if known is None else known.bit_length()):
        if known is None:
            is_set = a.cast("trunci", a("arith.shrui", y, a.number(bit)), "i1")
            result = a.select(is_set, a("arith.muli", result, x), result)
        elif known >> bit & 1:
            result = a("arith.muli", result, x)
        x = a("arith.muli", x, x)
    return result


def _float_power(a: Arithmetic, x: str, y: str) -> str:
    match a.known(y):
        case 2:
            return a("arith.mulf", x, x)
        case 0.5:
            return a("math.sqrt", x)
        case -1:
            return a("arith.divf", a.number(1), x)
    return a("math.powf", x, y)


def _shift_out(a: Arithmetic, op: str, x: str, y: str) -> str:
    fits = a("arith.cmpi", "ult", y, a.number(a.bits))
    return a.select(fits, a(op, x, y), a.number(0))


def _right_shift(a: Arithmetic, x: str, y: str) -> str:
    if a.category == "u":
        return _shift_out(a, "arith.shrui", x, y)
    return a("arith.shrsi", x, a("arith.minui", y, a.number(a.bits - 1)))


def _float_extreme(a: Arithmetic, ufunc: str, x: str, y: str) -> str:
    """Keeps a NaN. Against a constant, this is one instruction."""
    y_wins = [a.test(ufunc, y, x), a.test("not_equal", y, y)]
    return a.select(a.program.combine("ori", y_wins), y, x)


# For each of NumPy's ufuncs, by the categories of its operands: an op or a builder.
_UFUNCS: dict[str, dict[str, str | Callable[..., str]]] = {
    "add": {
        "b": "arith.ori",
        "iu": "arith.addi",
        "f": "arith.addf",
        "c": "complex.add",
    },
    "subtract": {"iu": "arith.subi", "f": "arith.subf", "c": "complex.sub"},
    "multiply": {"biu": "arith.muli", "f": "arith.mulf", "c": "complex.mul"},
    "divide": {"f": "arith.divf", "c": "complex.div"},
    "floor_divide": {
        "iu": lambda a, x, y: _divide_integers(a, x, y)[0],
        "f": lambda a, x, y: _divide_floats(a, x, y)[0],
    },
    "remainder": {
        "iu": lambda a, x, y: _divide_integers(a, x, y)[1],
        "f": lambda a, x, y: _divide_floats(a, x, y)[1],
    },
    "power": {"iu": _integer_power, "f": _float_power},
    "negative": {
        "iu": lambda a, x: a("arith.subi", a.number(0), x),
        "f": "arith.negf",
        "c": "complex.neg",
    },
    "positive": {"iufc": lambda a, x: x},
    "absolute": {
        "bu": lambda a, x: x,
        "i": lambda a, x: a("arith.maxsi", x, a("arith.subi", a.number(0), x)),
        "f": "math.absf",
    },
    "floor": {"biu": lambda a, x: x, "f": "math.floor"},
    "minimum": {
        "bu": "arith.minui",
        "i": "arith.minsi",
        "f": lambda a, x, y: _float_extreme(a, "less", x, y),
    },
    "maximum": {
        "bu": "arith.maxui",
        "i": "arith.maxsi",
        "f": lambda a, x, y: _float_extreme(a, "greater", x, y),
    },
    "bitwise_and": {"biu": "arith.andi"},
    "bitwise_or": {"biu": "arith.ori"},
    "bitwise_xor": {"biu": "arith.xori"},
    "invert": {"biu": lambda a, x: a("arith.xori", x, a.number(~a.dtype.type(0)))},
    "left_shift": {"iu": lambda a, x, y: _shift_out(a, "arith.shli", x, y)},
    "right_shift": {"iu": _right_shift},
}
SUPPORTED = frozenset(_UFUNCS) | frozenset(PREDICATES)


def apply(a: Arithmetic, ufunc: str, *operands: str) -> str:
    """Applies a ufunc to operands of `a`'s type."""
    if ufunc in PREDICATES and (a.category != "c" or ufunc in ("equal", "not_equal")):
        return a.test(ufunc, *operands)
    if a.is_half:
        single = Arithmetic(a.program, FLOAT32)
        widened = [a.convert(x, FLOAT32) for x in operands]
        return single.convert(apply(single, ufunc, *widened), a.dtype)
    for categories, build in _UFUNCS.get(ufunc, {}).items():
        if a.category in categories:
            return (
                a(build, *operands) if isinstance(build, str) else build(a, *operands)
            )
    a.program.fail(TypeError, f"tw.jit does not support {ufunc} on {a.dtype}")

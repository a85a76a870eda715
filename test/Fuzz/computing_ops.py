"""Makers of the ops that compute new elements or bytes. Each returns its results."""

import math
import re

import numpy as np
import reference
from data import NUMBERS, POSITIONS, SIGNLESS, STRING, UNSIGNED, to_numpy
from program import Extent, FailureError, concrete, signature
from tweeze_ops import emit, make_broadcast, make_indices, make_mode


def map_strings(function, strings, dtype):
    mapped = [function(position, s) for position, s in enumerate(strings.flat)]
    return np.array(mapped, to_numpy(dtype)).reshape(strings.shape)


def length(p):
    strings, dtype = p.operand([STRING]), p.rng.choice(POSITIONS)
    unit = p.rng.choice(["byte", "utf8"])

    def compute(array):
        return map_strings(lambda _, s: len(reference.split(s, unit)), array, dtype)

    result = p.value(dtype, strings.shape)
    return [emit(p, "length", [strings], f"unit({unit})", result, compute)]


def equal(p):
    lhs = p.operand([STRING])
    other, shape = make_broadcast(p, lhs.shape, may_grow=True)
    rhs = p.pick(
        lambda v: (v.dtype, v.shape) == (STRING, other),
        lambda: p.input(STRING, other),
    )
    return [emit(p, "equal", [lhs, rhs], "", p.value("i1", shape), np.equal)]


def emit_with_default(p, name, operands, result, compute):
    text = f"tweeze.{name} {', '.join(map(str, operands))}"
    if p.chance(0.6):
        operands = [*operands, p.input(result.dtype, ())]
        text += f" default({operands[-1]})"
    text += f" : {signature(operands, [result])}"
    return p.emit([result], text, operands, compute)


def to_number(p):
    dtype = p.rng.choice([*SIGNLESS, *UNSIGNED, "f64"])
    good = [b"0", b"7", b" 42\t", b"+127", b"0000000000000000000000099"]
    odd = [b"", b"-0", b"-128", b"256", b"1e3", b"2.5", b"1 1", b"9" * 19, b"-", b"1\0"]

    def fill(draw, shape):
        return np.where(
            draw.is_bad(shape), draw.among(odd, shape), draw.among(good, shape)
        )

    strings = p.input(STRING, p.shape(), fill) if p.chance(0.5) else p.operand([STRING])

    def parse(string):
        if dtype == "f64":
            is_number = re.fullmatch(rb"\s*[-+]?\d+(\.\d+|e\d)?\s*", string)
            return float(string) if is_number else None
        sign = rb"\+?" if dtype in UNSIGNED else rb"[-+]?"
        if not re.fullmatch(rb"\s*" + sign + rb"\d+\s*", string):
            return None
        limits = np.iinfo(to_numpy(dtype))
        return int(string) if limits.min <= int(string) <= limits.max else None

    def compute(array, default=None):
        def convert(position, string):
            number = parse(string)
            if number is None and default is None:
                raise FailureError("invalid_value", position)
            return default.item() if number is None else number

        return map_strings(convert, array, dtype)

    result = p.value(dtype, strings.shape)
    return [emit_with_default(p, "to_number", [strings], result, compute)]


def decode_raw(p):
    dtype = p.rng.choice(SIGNLESS + UNSIGNED)
    order, count = p.rng.choice(["little", "big"]), p.extent()
    stored = to_numpy(dtype).newbyteorder(order)

    def fill(draw, shape):
        size = count.size(draw.sizes) * stored.itemsize
        good = draw.among([draw.rng.bytes(size) for _ in range(4)], shape)
        return np.where(draw.is_bad(shape), draw.elements(STRING, shape), good)

    strings = p.input(STRING, p.shape(0, 2), fill)
    result = p.value(dtype, (*strings.shape, count))
    is_static = result.is_static(len(strings.shape))

    def compute(array):
        first = len(array.flat[0]) // stored.itemsize if array.size else 0
        extent = count.factor if is_static else first
        for position, string in enumerate(array.flat):
            if len(string) != extent * stored.itemsize:
                raise FailureError("invalid_value", position)
        numbers = np.frombuffer(b"".join(array.flat), stored)
        return numbers.reshape((*array.shape, extent))

    return [emit(p, "decode_raw", [strings], f"byte_order({order})", result, compute)]


def lookup(p):
    strings, keys = p.operand([STRING]), p.operand([STRING], 1, 1)

    def compute(array, table, default=-1):
        table = table.tolist()
        return map_strings(
            lambda _, s: table.index(s) if s in table else default, array, "i64"
        )

    result = p.value("i64", strings.shape)
    return [emit_with_default(p, "lookup", [strings, keys], result, compute)]


def scatter_nd(p):
    # Sums of floats depend on their order, which a GPU does not keep.
    updates = p.operand([d for d in NUMBERS if "f" not in d], high=3)
    split = p.rng.randint(0, len(updates.shape))
    batch = p.rng.randint(0, split) if p.chance(0.3) else 0
    indexed = p.shape(0 if split < len(updates.shape) else 1, 2)
    shape = (*updates.shape[:batch], *indexed, *updates.shape[split:])
    indices = make_indices(p, shape, batch, updates.shape[batch:split], len(indexed))
    dtype = p.rng.choice([*POSITIONS, "index"])
    extents = p.input(
        dtype,
        [Extent(len(shape))],
        lambda draw, _: np.array(concrete(shape, draw.sizes), to_numpy(dtype)),
        static=[True],
    )
    clause, get_mode = make_mode(p)

    def compute(tuples, slices, sizes):
        targets = reference.locate(sizes, tuples, batch, get_mode(), len(indexed))
        # The last element takes what is outside.
        total = np.zeros(math.prod(sizes.tolist()) + 1, slices.dtype)
        np.add.at(total, targets.ravel(), slices.ravel())
        return total[:-1].reshape(sizes)

    operands, result = [indices, updates, extents], p.value(updates.dtype, shape)
    clauses = f"batch_dims({batch}) {clause}"
    return [emit(p, "scatter_nd", operands, clauses, result, compute)]


def concat(p):
    first = p.operand(low=1)
    axis = p.rng.randrange(len(first.shape))
    pieces = [first, *(p.like(first) for _ in range(p.rng.randint(0, 2)))]
    shape = list(first.shape)
    shape[axis] *= Extent(len(pieces))
    result = p.value(first.dtype, shape)

    def compute(*arrays):
        return np.concatenate(arrays, axis)

    return [emit(p, "concat", pieces, f"axis({axis})", result, compute)]


def nonzero(p):
    """Its result has no symbolic shape, so it can only leave the program."""
    mask = p.operand(["i1"])
    found = p.typed(f"tensor<?x{len(mask.shape)}xi64>", "i64")
    emit(p, "nonzero", [mask], "", found, np.argwhere)
    if len(p.blocks) == 1:
        p.results.append(found)
    return [mask]


MAKERS = [
    concat,
    decode_raw,
    equal,
    length,
    lookup,
    nonzero,
    scatter_nd,
    scatter_nd,
    to_number,
]

"""Makers of the ops of `tensor`, `arith` and `linalg`. Each returns its results."""

import itertools
import math

import numpy as np
from data import FLOATS, SIGNLESS, STRING, to_numpy, to_strings
from program import ONE, Extent, FailureError, concrete, join, product, signature

BINARY = {
    "addi": np.add,
    "muli": np.multiply,
    "xori": np.bitwise_xor,
    "minsi": np.minimum,
    "maxsi": np.maximum,
    "addf": np.add,
    "mulf": np.multiply,
}


def get_extent(p, source, dim):
    """Returns the extent as an op spells it: a number, or a value."""
    if source.is_static(dim):
        return source.shape[dim].factor
    index = p.index(dim)
    text = f"tensor.dim {source}, {index} : {source.type}"
    return p.emit([p.typed("index")], text, [source, index], lambda x, i: x.shape[i])


def get_values(mixed):
    return [item for item in mixed if not isinstance(item, int)]


def make_number(p, source, get_number):
    """Returns an index from an argument. Only for strings may it be wrong."""

    def fill(draw, shape):
        number = get_number(draw.sizes)
        if source.dtype == STRING and draw.may_spoil_shapes:
            return draw.within("index", shape, number, number)
        return np.array(number, np.int64)

    holder = p.input("index", (), fill, static=[])
    text = f"tensor.extract {holder}[] : {holder.type}"
    return p.emit([p.typed("index")], text, [holder], lambda x: x.item())


def cast(p):
    source = p.operand()
    return [p.cast(source, p.value(source.dtype, source.shape))]


def empty(p):
    result = p.value(STRING, p.shape())
    dynamic = [dim for dim in range(len(result.shape)) if not result.is_static(dim)]
    model = p.input("i8", result.shape, static=[False] * len(result.shape))
    extents = [get_extent(p, model, dim) for dim in dynamic]
    text = f"tensor.empty({join(extents)}) : {result.type}"

    def compute(model, *_):
        return to_strings([b""] * model.size, model.shape)

    return [p.emit([result], text, [model, *extents], compute)]


def collapse_shape(p):
    source = p.operand(low=2)
    rank = len(source.shape)
    cuts = [0, *sorted(p.rng.sample(range(1, rank), p.rng.randrange(rank - 1))), rank]
    groups = [list(range(*pair)) for pair in itertools.pairwise(cuts)]
    result = p.value(
        source.dtype,
        [product(source.shape[dim] for dim in group) for group in groups],
        [all(map(source.is_static, group)) for group in groups],
    )
    text = f"tensor.collapse_shape {source} {groups} : {source.type} into {result.type}"

    def compute(x):
        return x.reshape([math.prod(x.shape[dim] for dim in group) for group in groups])

    return [p.emit([result], text, [source], compute)]


def split(p, extent):
    factor = p.rng.choice([n for n in range(1, 9) if extent.factor % n == 0])
    cut = p.rng.randint(0, len(extent.symbols))
    halves = [
        Extent(factor, extent.symbols[:cut]),
        Extent(extent.factor // factor, extent.symbols[cut:]),
    ]
    return p.rng.sample(halves, 2)


def reshape_checked(array, shape):
    if min(shape, default=0) < 0 or math.prod(shape) != array.size:
        raise FailureError("invalid_shape")
    # A bad input may ask for an empty shape that is too large for NumPy.
    return array.reshape([min(extent, 2**15) for extent in shape])


def expand_shape(p):
    source = p.operand(low=1, high=3)
    rank = len(source.shape)
    dim = p.rng.randrange(rank)
    halves = split(p, source.shape[dim])
    origins = [*range(dim + 1), *range(dim, rank)]
    result = p.value(
        source.dtype,
        [*source.shape[:dim], *halves, *source.shape[dim + 1 :]],
        list(map(source.is_static, origins)),
    )
    extents = [
        extent.factor if result.is_static(i) else make_number(p, source, extent.size)
        for i, extent in enumerate(result.shape)
    ]
    groups = [[i for i, at in enumerate(origins) if at == d] for d in range(rank)]
    text = (
        f"tensor.expand_shape {source} {groups} output_shape [{join(extents)}] : "
        f"{source.type} into {result.type}"
    )

    def compute(x, *numbers):
        shape = substitute(extents, numbers)
        for size, group in zip(x.shape, groups, strict=True):
            reshape_checked(np.empty(size), [shape[i] for i in group])
        return reshape_checked(x, shape)

    return [p.emit([result], text, [source, *get_values(extents)], compute)]


def substitute(mixed, numbers):
    numbers = iter(numbers)
    return [item if isinstance(item, int) else next(numbers) for item in mixed]


def reshape(p):
    source = p.operand()
    shape = split(p, product(source.shape)) if p.chance(0.5) else source.shape[::-1]
    shape = [*shape, ONE] if len(shape) < 4 and p.chance(0.3) else shape
    result = p.value(source.dtype, shape)
    dtype = p.rng.choice(["i32", "i64", "index"])

    def fill(draw, list_shape):
        extents = np.array(concrete(shape, draw.sizes), int)
        if source.dtype == STRING and draw.may_spoil_shapes:
            return draw.within(dtype, list_shape, extents, extents)
        return extents.astype(to_numpy(dtype))

    def compute(x, extents):
        array = reshape_checked(x, extents.tolist())
        for dim, extent in enumerate(shape):
            if result.is_static(dim) and array.shape[dim] != extent.factor:
                raise FailureError("invalid_shape")
        return array

    is_constant = shape and not any(extent.symbols for extent in shape)
    if is_constant and p.chance(0.5):
        extents = p.constant(dtype, np.array(concrete(shape, {}), to_numpy(dtype)))
    else:
        extents = p.input(dtype, [Extent(len(shape))], fill, static=[True])
    text = (
        f"tensor.reshape {source}({extents}) : {signature([source, extents], [result])}"
    )
    return [p.emit([result], text, [source, extents], compute)]


def extract_slice(p):
    source = p.operand(low=1)

    def spell(get_number, is_known):
        if is_known and not p.chance(p.dynamic_rate):
            return get_number({})
        return make_number(p, source, get_number)

    def cut(extent):
        """Returns the slice's extent, its offset and its stride."""
        if extent.symbols or extent.factor == 0:
            return extent, 0, 1
        stride = p.rng.choice([1, 1, 2, 3])
        offset = p.rng.randrange(extent.factor)
        most = len(range(offset, extent.factor, stride))
        return Extent(p.rng.randint(1, most)), offset, stride

    cuts = list(map(cut, source.shape))
    # Upstream's verifier refuses a static offset of 0 into an extent of 0.
    offsets = [spell(lambda _, n=n: n, size.factor != 0) for size, n, _ in cuts]
    sizes = [spell(size.size, not size.symbols) for size, _, _ in cuts]
    strides = [spell(lambda _, n=n: n, True) for _, _, n in cuts]
    kept = [dim for dim, size in enumerate(sizes) if size != 1 or p.chance(0.5)]
    result = p.value(
        source.dtype,
        [cuts[dim][0] for dim in kept],
        [isinstance(sizes[dim], int) for dim in kept],
    )
    mixed, rank = offsets + sizes + strides, len(cuts)

    def compute(x, *numbers):
        numbers = substitute(mixed, numbers)
        for dim, extent in enumerate(x.shape):
            offset, size, stride = numbers[dim::rank]
            ends = [offset, offset + (size - 1) * stride]
            fits = size > 0 and all(0 <= end < extent for end in ends)
            if not (fits or (size == 0 and 0 <= offset <= extent)):
                raise FailureError("out_of_range")
        for dim in range(rank):
            offset, size, stride = numbers[dim::rank]
            x = x.take([offset + i * stride for i in range(min(size, 999))], dim)
        return x.reshape([x.shape[dim] for dim in kept])

    text = (
        f"tensor.extract_slice {source}[{join(offsets)}] [{join(sizes)}] "
        f"[{join(strides)}] : {source.type} to {result.type}"
    )
    return [p.emit([result], text, [source, *get_values(mixed)], compute)]


def binary(p, lhs=None):
    lhs = lhs or p.operand(SIGNLESS + FLOATS)
    rhs = p.like(lhs)
    suffix = "f" if lhs.dtype in FLOATS else "i"
    name = p.rng.choice([name for name in BINARY if name.endswith(suffix)])
    text = f"arith.{name} {lhs}, {rhs} : {lhs.type}"
    return [p.emit([p.retyped(lhs)], text, [lhs, rhs], BINARY[name])]


def convert(p):
    source = p.operand(SIGNLESS)
    dtype = p.rng.choice([d for d in [*SIGNLESS, "index"] if d != source.dtype])
    is_wider = to_numpy(dtype).itemsize > to_numpy(source.dtype).itemsize
    name = "index_cast" if dtype == "index" else "extsi" if is_wider else "trunci"
    result = p.retyped(source, dtype)
    text = f"arith.{name} {source} : {source.type} to {result.type}"
    return [p.emit([result], text, [source], lambda x: x.astype(to_numpy(dtype)))]


def select(p):
    lhs = p.operand()
    rhs = p.like(lhs)
    if lhs.dtype == STRING or p.chance(0.5):
        condition = p.scalar("i1", None)
    else:
        condition = p.like(lhs, "i1")
    text = f"arith.select {condition}, {lhs}, {rhs} : {condition.type}, {lhs.type}"
    return [p.emit([p.retyped(lhs)], text, [condition, lhs, rhs], np.where)]


def reduce(p):
    source = p.operand(SIGNLESS, low=1)
    rank = len(source.shape)
    dims = sorted(p.rng.sample(range(rank), p.rng.randint(1, rank)))
    kept = [dim for dim in range(rank) if dim not in dims]
    result = p.value(
        source.dtype, [source.shape[d] for d in kept], list(map(source.is_static, kept))
    )
    initial = p.like(result)
    name = p.rng.choice(["addi", "maxsi", "minsi"])
    text = (
        f"linalg.reduce {{ arith.{name} }} ins({source} : {source.type}) "
        f"outs({initial} : {initial.type}) dimensions = {dims}"
    )

    def compute(x, total):
        moved = np.moveaxis(x, dims, range(len(dims)))
        for at in np.ndindex(moved.shape[: len(dims)]):
            total = BINARY[name](total, moved[at])
        return total

    return [p.emit([result], text, [source, initial], compute)]


def transpose(p):
    source = p.operand(SIGNLESS + FLOATS, low=2)
    order = p.rng.sample(range(len(source.shape)), len(source.shape))
    result = p.value(
        source.dtype,
        [source.shape[d] for d in order],
        list(map(source.is_static, order)),
    )
    initial = p.like(result)
    text = (
        f"linalg.transpose ins({source} : {source.type}) "
        f"outs({initial} : {initial.type}) permutation = {order}"
    )
    return [p.emit([result], text, [source, initial], lambda x, _: x.transpose(order))]


MAKERS = [
    *[binary, reduce] * 2,
    *[cast, collapse_shape, convert, empty, expand_shape, extract_slice, reshape],
    *[select, transpose],
]

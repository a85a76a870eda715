"""gather_nd and substr in plain Python, step by step from their rules.

The generated cases, the random programs and the Python suite all compare with it.
Run with a file of cases, it checks itself against their expectations.
"""

import itertools
import json
import math
import sys

import numpy as np


class ShapeError(Exception):
    pass


class OutOfBoundsError(Exception):
    def __init__(self, position):
        self.position = position


def require_shape(condition):
    if not condition:
        raise ShapeError


def adjust(index, extent, mode):
    if mode == "clamp":
        return max(0, min(index, extent - 1))
    return index + extent if mode == "wrap" and index < 0 else index


def gather_nd(params, indices, batch_dims=0, out_of_bounds="error", zero=0):
    b = batch_dims
    require_shape(0 <= b < min(params.ndim, indices.ndim))
    outer, depth = indices.shape[:-1], indices.shape[-1]
    require_shape(b + depth <= params.ndim and params.shape[:b] == outer[:b])
    extents = params.shape[b : b + depth]

    result = np.full(outer + params.shape[b + depth :], zero, params.dtype)
    for position, at in enumerate(np.ndindex(outer)):
        pairs = zip(indices[at].tolist(), extents, strict=True)
        index = [adjust(i, extent, out_of_bounds) for i, extent in pairs]
        if all(0 <= i < extent for i, extent in zip(index, extents, strict=True)):
            result[at] = params[(*at[:b], *index)]
        elif out_of_bounds != "zero":
            raise OutOfBoundsError(position)
    return result


def locate(shape, indices, batch_dims, out_of_bounds, declared_depth=None):
    """Gathers the flat positions in an array of `shape`, with -1 for a zero."""
    require_shape(declared_depth is None or indices.shape[-1] == declared_depth)
    positions = np.arange(math.prod(shape)).reshape(shape)
    return gather_nd(positions, indices, batch_dims, out_of_bounds, zero=-1)


def split(string, unit):
    """Returns the units of bytes, or the characters of a str."""
    if isinstance(string, str):
        return list(string)
    starts = [
        i
        for i, byte in enumerate(string)
        if unit == "byte" or i == 0 or byte & 0xC0 != 0x80
    ]
    return [string[i:j] for i, j in itertools.pairwise([*starts, len(string)])]


def substr_array(strings, pos, length, out_of_bounds="error", unit="byte"):
    require_shape(np.shape(pos) == np.shape(length))
    strings = np.array(strings, object)
    try:
        strings, pos, length = np.broadcast_arrays(strings, pos, length)
    except ValueError:
        raise ShapeError from None

    result = np.empty(strings.shape, object)
    for position, at in enumerate(np.ndindex(strings.shape)):
        units, first, count = split(strings[at], unit), int(pos[at]), int(length[at])
        if abs(first) > len(units) and out_of_bounds == "error":
            raise OutOfBoundsError(position)
        # A slice counts from the end, and clamps, as the rules do.
        rest = units[first:]
        result[at] = strings[at][:0].join(rest if count < 0 else rest[:count])
    return result


def substr(*arguments, **options):
    """As `substr_array`, but gives nested lists."""
    return substr_array(*arguments, **options).tolist()


def to_array(tensor):
    """Takes a case's integers or strings."""
    data = tensor["data"]
    if tensor["dtype"] == "string":
        data = [
            x.encode() if isinstance(x, str) else bytes.fromhex(x["hex"]) for x in data
        ]
    return np.array(data, object).reshape(tensor["shape"])


def spell(string):
    try:
        return string.decode()
    except UnicodeDecodeError:
        return {"hex": string.hex()}


def evaluate(case):
    """Returns what `case` should expect."""
    first, *others = case["inputs"]
    others, attrs = map(to_array, others), case["attrs"]
    try:
        if case["op"] == "substr":
            result = substr_array(to_array(first), *others, **attrs)
            data = list(map(spell, result.flat))
        else:
            depth = case.get("declared_depth")
            result = locate(first["shape"], *others, **attrs, declared_depth=depth)
            zeros = {"string": "", "bool": False, "c64": [0, 0], "c128": [0, 0]}
            elements = [*first["data"], zeros.get(first["dtype"], 0)]
            data = [elements[position] for position in result.flat]
    except ShapeError:
        return {"error": "invalid_shape"}
    except OutOfBoundsError as error:
        return {"error": "out_of_range", "at": error.position}
    return {"dtype": first["dtype"], "shape": list(result.shape), "data": data}


if __name__ == "__main__":
    with open(sys.argv[1], encoding="utf-8") as lines:
        cases = [json.loads(line) for line in lines]
    wrong = [case["name"] for case in cases if evaluate(case) != case["expect"]]
    print(f"{len(cases)} cases, disagreeing on {wrong}")

"""gather_nd and substr in plain Python, step by step from their rules.

Run with a file of cases, it checks itself against their expectations.
"""

import itertools
import json
import math
import sys


class CaseError(Exception):
    """Holds what a failing case expects."""


def require_shape(condition):
    if not condition:
        raise CaseError({"error": "invalid_shape"})


def out_of_range(position):
    return CaseError({"error": "out_of_range", "at": position})


def positions(shape):
    return itertools.product(*map(range, shape))


def element(tensor, position):
    """Reads with broadcasting."""
    flat = 0
    shape = tensor["shape"]
    for extent, index in zip(
        shape, position[len(position) - len(shape) :], strict=True
    ):
        flat = flat * extent + (0 if extent == 1 else index)
    return tensor["data"][flat]


def adjust(index, extent, mode):
    if mode == "clamp":
        return max(0, min(index, extent - 1))
    return index + extent if mode == "wrap" and index < 0 else index


def gather_nd(params, indices, batch_dims, out_of_bounds, declared_depth=None):
    b, shape = batch_dims, params["shape"]
    require_shape(0 <= b < min(len(shape), len(indices["shape"])))
    *outer, depth = indices["shape"]
    require_shape(b + depth <= len(shape) and shape[:b] == outer[:b])
    require_shape(declared_depth in (None, depth))
    bounds, inner = shape[b : b + depth], shape[b + depth :]
    zeros = {"string": "", "bool": False, "c64": [0, 0], "c128": [0, 0]}

    data = []
    for flat, position in enumerate(positions(outer)):
        index = [
            adjust(element(indices, (*position, k)), extent, out_of_bounds)
            for k, extent in enumerate(bounds)
        ]
        if all(0 <= i < extent for i, extent in zip(index, bounds, strict=True)):
            start = (*position[:b], *index)
            data += [element(params, start + rest) for rest in positions(inner)]
        elif out_of_bounds == "zero":
            data += [zeros.get(params["dtype"], 0)] * math.prod(inner)
        else:
            raise out_of_range(flat)
    return {"dtype": params["dtype"], "shape": outer + inner, "data": data}


def to_bytes(string):
    return string.encode() if isinstance(string, str) else bytes.fromhex(string["hex"])


def from_bytes(data):
    try:
        return data.decode()
    except UnicodeDecodeError:
        return {"hex": data.hex()}


def broadcast(left, right):
    pairs = list(itertools.zip_longest(left[::-1], right[::-1], fillvalue=1))[::-1]
    require_shape(all(a == b or 1 in (a, b) for a, b in pairs))
    return [b if a == 1 else a for a, b in pairs]


def substr(strings, pos, length, unit, out_of_bounds="error"):
    require_shape(pos["shape"] == length["shape"])
    shape = broadcast(strings["shape"], pos["shape"])

    data = []
    for flat, position in enumerate(positions(shape)):
        string = to_bytes(element(strings, position))
        starts = [
            i
            for i, byte in enumerate(string)
            if unit == "byte" or i == 0 or byte & 0xC0 != 0x80
        ]
        n = len(starts)
        first, count = element(pos, position), element(length, position)
        if out_of_bounds == "clamp":
            first = max(-n, min(first, n))
        if not -n <= first <= n:
            raise out_of_range(flat)
        first += n if first < 0 else 0
        last = n if count < 0 else min(first + count, n)
        starts.append(len(string))
        data.append(from_bytes(string[starts[first] : starts[last]]))
    return {"dtype": "string", "shape": shape, "data": data}


def evaluate(case):
    """Returns what `case` should expect."""
    op = {"gather_nd": gather_nd, "substr": substr}[case["op"]]
    depth = {key: case[key] for key in ["declared_depth"] if key in case}
    try:
        return op(*case["inputs"], **case["attrs"], **depth)
    except CaseError as error:
        return error.args[0]


if __name__ == "__main__":
    with open(sys.argv[1], encoding="utf-8") as lines:
        cases = [json.loads(line) for line in lines]
    wrong = [case["name"] for case in cases if evaluate(case) != case["expect"]]
    print(f"{len(cases)} cases, disagreeing on {wrong}")

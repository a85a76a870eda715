"""Prints generated.jsonl: what cases.jsonl leaves out.

Cases in a family share their types, and so their compiled code.
"""

import itertools
import json
import math

import reference

MODES = ["error", "zero", "clamp", "wrap"]
INDEX_RANGES = {
    **{f"i{n}": (-(2 ** (n - 1)), 2 ** (n - 1) - 1) for n in (8, 16, 32, 64)},
    **{f"u{n}": (0, 2**n - 1) for n in (8, 16, 32, 64)},
    "index": (-(2**63), 2**63 - 1),
}


def tensor(dtype, shape, data):
    assert len(data) == math.prod(shape)
    return {"dtype": dtype, "shape": shape, "data": data}


def table(dtype, shape):
    """Returns a tensor whose elements all differ, and none of which is zero."""
    values = range(1, math.prod(shape) + 1)
    return tensor(dtype, shape, [f"é{i}" if dtype == "string" else i for i in values])


def gather(name, params, indices, mode, batch_dims=0, **extra):
    return {
        "name": f"gather_nd/{name}-{mode}",
        "op": "gather_nd",
        "attrs": {"batch_dims": batch_dims, "out_of_bounds": mode},
        "inputs": [params, indices],
        **extra,
    }


def index_type_cases():
    """Each type's limits, and values that go wrong if truncated or sign-extended."""
    for (dtype, (low, high)), mode in itertools.product(INDEX_RANGES.items(), MODES):
        # An 8-bit type cannot hold this extent.
        n = 260 if high < 256 else 5
        near = [0, n - 1, -1, -n, 127, 128, 255, n, -n - 1]
        far = [2**16 + 1, 2**32 + 1, 1 - 2**32, (high + 1) // 2, high, low]
        values = [v for v in dict.fromkeys(near + far) if low <= v <= high]
        # These modes never fail, so one case can hold every value.
        groups = [values] if mode in ("zero", "clamp") else [[1, v, v] for v in values]
        for group in groups:
            label = "all" if group is values else group[1]
            indices = tensor(dtype, [len(group), 1], group)
            yield gather(f"{dtype}[{label}]", table("i16", [n]), indices, mode)


def coordinate_cases():
    """Each coordinate is clamped or wrapped by its own extent."""
    tuples = {
        "inside": [0, 0, 1, 2, 1, 0, 0, 2],
        "negative": [-1, -1, -2, 2, 0, -3, -2, -3],
        "past-first": [0, 0, 1, 2, 2, 0, 9, 9],
        "below-second": [-2, 0, 0, -4, 1, 1, -3, 0],
    }
    layouts = {
        "points": ("f32", [2, 3], 0),
        "rows": ("f64", [2, 3, 5], 0),
        "strings": ("string", [2, 3, 2], 0),
        "batched": ("index", [2, 2, 3, 2], 1),
    }
    for mode, layout, label in itertools.product(MODES[2:], layouts, tuples):
        dtype, shape, batch_dims = layouts[layout]
        indices = tensor("i32", [2, 2, 2], tuples[label])
        yield gather(
            f"{layout}-{label}", table(dtype, shape), indices, mode, batch_dims
        )


def empty_cases():
    for mode in MODES[2:]:
        for label, shape, rows in [
            ("no-valid-index", [0, 2], [0, -1]),
            ("nothing-from-nothing", [0, 2], []),
            ("empty-slices", [3, 0], [-3, 3]),
        ]:
            indices = tensor("i64", [len(rows), 1], rows)
            yield gather(label, table("f32", shape), indices, mode)


def dynamic_depth_cases():
    """The depth that the ranks imply, and its neighbours, which are invalid."""
    for declared, mode, dtype, batch_dims in [
        (0, "error", "i32", 0),
        (1, "error", "string", 0),
        (1, "clamp", "f32", 1),
        (2, "zero", "string", 1),
        (3, "wrap", "i32", 0),
    ]:
        for depth, last in itertools.product(range(5), [1, -1, 7]):
            if abs(depth - declared) <= 1 and (last == 1 or 0 < depth == declared):
                data = [*[0] * depth, *[last] * depth]
                yield gather(
                    f"depth-{depth}-of-{declared}[{last}]",
                    table(dtype, [2, 3, 4]),
                    tensor("i64", [2, depth], data),
                    mode,
                    batch_dims,
                    declared_depth=declared,
                )


def substr_clamp_cases():
    strings = ["", "a", "añ語😀z", "ж" * 20 + "x", {"hex": "8080e282"}]
    for unit, dtype in itertools.product(["byte", "utf8"], ["i32", "i64"]):
        low, high = INDEX_RANGES[dtype]
        starts = [low, -42, -22, -12, -6, -5, -1, 0, 2, 5, 6, 12, 22, 42, high]
        for count in [low, -1, 0, 2, high]:
            yield {
                "name": f"substr/clamp-{unit}-{dtype}[{count}]",
                "op": "substr",
                "attrs": {"unit": unit, "out_of_bounds": "clamp"},
                "inputs": [
                    tensor("string", [len(strings), 1], strings),
                    tensor(dtype, [len(starts)], starts),
                    tensor(dtype, [len(starts)], [count] * len(starts)),
                ],
            }


if __name__ == "__main__":
    for case in itertools.chain(
        index_type_cases(),
        coordinate_cases(),
        empty_cases(),
        dynamic_depth_cases(),
        substr_clamp_cases(),
    ):
        case |= {"expect": reference.evaluate(case), "source": "reference"}
        print(json.dumps(case, separators=(",", ":")))

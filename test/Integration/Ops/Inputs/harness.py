"""Runs one-off functions through tweeze-run, on the device that argv names."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

DEVICE = sys.argv[1]


class FailureError(Exception):
    pass


def strings(items):
    return np.array(items, object)


def element_type(dtype):
    if dtype == "bf16":
        return dtype
    dtype = np.dtype(dtype)
    bits = 8 * dtype.itemsize
    return {
        "O": "!tweeze.string",
        "b": "i1",
        "i": f"i{bits}",
        "u": f"ui{bits}",
        "f": f"f{bits}",
        "c": f"complex<f{bits // 2}>",
    }[dtype.kind]


def tensor_type(rank, dtype):
    return f"tensor<{'?x' * rank}{element_type(dtype)}>"


def save(array, stem):
    if array.dtype != object:
        np.save(f"{stem}.npy", array)
        return f"{stem}.npy"
    text = json.dumps(array.tolist(), default=lambda string: {"hex": string.hex()})
    Path(f"{stem}.json").write_text(text)
    return f"{stem}.json"


def run_source(source, arguments, num_results, threads=None):
    with tempfile.TemporaryDirectory() as folder:
        outputs = [f"{folder}/{i}.npy" for i in range(num_results)]
        inputs = [save(x, f"{folder}/input{i}") for i, x in enumerate(arguments)]
        done = subprocess.run(
            ["tweeze-run", "-", f"--device={DEVICE}"]
            + [f"--input={path}" for path in inputs]
            + [f"--output={path}" for path in outputs],
            input=source,
            env=os.environ | ({"TWEEZE_NUM_THREADS": str(threads)} if threads else {}),
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode in (0, 1), done.stderr
        if done.returncode:
            raise FailureError(done.stderr)
        return [np.load(path) for path in outputs]


def run(ops, arguments, threads=None):
    """Returns the result of each op, given as its text, its operands and its type.

    The arguments are a dictionary by name. One called `shape` has a static length.
    """
    types = {name: tensor_type(x.ndim, x.dtype) for name, x in arguments.items()}
    if "shape" in types:
        types["shape"] = types["shape"].replace("?", str(len(arguments["shape"])))
    results = ", ".join(result for _, _, result in ops)
    lines = [f"func.func @f({', '.join(f'%{n}: {t}' for n, t in types.items())})"]
    lines.append(f"-> ({results}) {{")
    for i, (text, operands, result) in enumerate(ops):
        operand_types = ", ".join(types[name] for name in operands.split())
        lines.append(f"%{i} = tweeze.{text} : ({operand_types}) -> {result}")
    lines.append(f"return {', '.join(f'%{i}' for i in range(len(ops)))} : {results} }}")
    return run_source("\n".join(lines), arguments.values(), len(ops), threads)


def assert_fails(message, ops, arguments):
    try:
        found = f"no failure, but {run(ops, arguments)}"
    except FailureError as failure:
        found = str(failure)
    assert message in found, found


def assert_same(found, expected):
    """Compares bits, so that the sign of a zero counts."""
    assert (found.dtype, found.shape) == (expected.dtype, expected.shape), found
    assert found.tobytes() == expected.tobytes(), (found, expected)


def parse(texts, dtypes):
    """Returns for each type the bits of each number, or None for bad text."""
    ops = [
        (
            f"to_number %texts default(%default{i})",
            f"texts default{i}",
            tensor_type(1, t),
        )
        for i, t in enumerate(dtypes)
    ]
    # A string is bad if it follows the default.
    answers = []
    for default in 0, 1:
        defaults = {f"default{i}": np.array(default, t) for i, t in enumerate(dtypes)}
        results = run(ops, {"texts": strings(texts), **defaults})
        answers.append([x.view(f"u{x.itemsize}").tolist() for x in results])
    return [
        [x if x == y else None for x, y in zip(first, second, strict=True)]
        for first, second in zip(*answers, strict=True)
    ]

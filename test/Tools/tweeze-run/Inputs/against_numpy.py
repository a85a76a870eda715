"""Passes files that NumPy wrote through tweeze-run, and has NumPy read them back."""

import itertools
import json
import subprocess
from pathlib import Path

import numpy as np

NUMBERS = {
    "?": "i1",
    **{f"i{n}": f"i{8 * n}" for n in (1, 2, 4, 8)},
    **{f"u{n}": f"ui{8 * n}" for n in (1, 2, 4, 8)},
    **{f"f{n}": f"f{8 * n}" for n in (2, 4, 8)},
    "c8": "complex<f32>",
    "c16": "complex<f64>",
}
STRING = "!tweeze.string"


def tensor_type(rank, element):
    return f"tensor<{'?x' * rank}{element}>"


def run_identity(types, inputs, outputs=()):
    arguments = ", ".join(f"%a{i}: {type_}" for i, type_ in enumerate(types))
    values = ", ".join(f"%a{i}" for i in range(len(types)))
    results = ", ".join(types)
    return subprocess.run(
        ["tweeze-run", "-", "--input", *inputs, *(f"--output={o}" for o in outputs)],
        input=f"func.func @f({arguments}) -> ({results}) {{"
        f"return {values} : {results} }}",
        capture_output=True,
        encoding="utf-8",
        check=False,
    )


def sample_arrays():
    """Yields an array, its MLIR element type and what should come back."""
    random = np.random.default_rng(0)
    for code, element in NUMBERS.items():
        array = np.frombuffer(random.bytes(24 * np.dtype(code).itemsize), code)
        array = (array.view("u1") > 127 if code == "?" else array).reshape(2, 3, 4)
        swapped = array.byteswap().view(array.dtype.newbyteorder())
        yield array, element, array
        yield np.asfortranarray(swapped), element, array
    for array in np.array(1.5), np.empty((0, 3)), np.empty((2, 0)).T:
        yield array, "f64", array

    text = np.array([["a\0b", "", "語😀"], ["é", "\ufeff", "x\n"]])
    yield text, STRING, text
    yield np.asfortranarray(text.astype(">U9")), STRING, text
    yield np.asfortranarray(np.char.encode(text)), STRING, text
    yield (raw := np.array([b"\xff", b"ab"])), STRING, raw
    yield (raw := np.array([1.5], "f4").view("V2")), "bf16", raw


def test_arrays_come_back_unchanged():
    samples = list(sample_arrays())
    versions = itertools.cycle([(1, 0), (2, 0), (3, 0)])
    for i, (array, _, _) in enumerate(samples):
        with open(f"in{i}.npy", "wb") as file:
            np.lib.format.write_array(file, array, next(versions))
    process = run_identity(
        [tensor_type(array.ndim, element) for array, element, _ in samples],
        [f"in{i}.npy" for i in range(len(samples))],
        [f"out{i}.npy" for i in range(len(samples))],
    )
    assert process.returncode == 0, process.stderr
    for i, (_, _, expected) in enumerate(samples):
        actual = np.load(f"out{i}.npy")
        assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape), i
        assert actual.tobytes() == expected.tobytes(), i


def test_every_f16_prints_as_in_numpy():
    values = np.arange(0x7C00, dtype="u2").view("f2")
    np.save("f16.npy", values)
    process = run_identity([tensor_type(1, "f16")], ["f16.npy"])
    assert json.loads(process.stdout) == [float(str(value)) for value in values]


def test_savetxt_is_read():
    np.savetxt("ids.txt", [[1, -2], [3, 2**40]], header="row column")
    process = run_identity([tensor_type(2, "i64")], ["ids.txt"])
    assert json.loads(process.stdout) == [[1, -2], [3, 2**40]]


def test_wrong_files_are_named_with_the_cause():
    np.save("type.npy", np.zeros(2, "i8"))
    np.save("shape.npy", np.zeros((2, 3), "i4"))
    np.save("objects.npy", np.array([1, "a"], object))
    np.save("records.npy", np.zeros(2, [("x", "i4")]))
    np.zeros(2).dump("dumped.npy")
    with open("archive.npy", "wb") as file:
        np.savez(file, np.zeros(2))
    np.save("cut.npy", np.zeros(2, "i4"))
    Path("cut.npy").write_bytes(Path("cut.npy").read_bytes()[:-1])
    for name, cause in {
        "type.npy": "holds int64, but the function takes tensor<?xi32>",
        "shape.npy": "has shape [2, 3], but the function takes tensor<?xi32>",
        "objects.npy": "holds pickled Python objects",
        "records.npy": "holds a structured array",
        "dumped.npy": "is a pickle",
        "archive.npy": "is a zip archive",
        "cut.npy": "is truncated: its header promises 8 bytes of elements, but 7",
    }.items():
        process = run_identity([tensor_type(1, "i32")], [name])
        assert process.returncode == 1, name
        assert f"{name}: {cause}" in process.stderr, process.stderr


test_arrays_come_back_unchanged()
test_every_f16_prints_as_in_numpy()
test_savetxt_is_read()
test_wrong_files_are_named_with_the_cause()

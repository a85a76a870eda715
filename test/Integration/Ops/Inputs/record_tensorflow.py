"""Prints tensorflow.jsonl. It needs TensorFlow, and the file is from 2.19.1.

A string is stored as Latin-1, and a number that to_number gives as its bits.
"""

import json

import numpy as np
import tensorflow as tf

words = str.split
NUMBER_TYPES = ["int32", "int64", "uint32", "uint64", "float32", "float64"]
TEXTS = [
    *["", " ", " 1", "1 ", "\t1\n", "\v\f\r1", "1 2", "- 1", "\xa01", "1\0", "\x001"],
    *words("1 +1 -1 -0 +0 --1 +-1 - + 007 -007 1_0 1,0 1f 1L : / 12345678 123456789"),
    *words("1. .5 . -. 1.2.3 1e3 1E+3 1e-3 1.e1 .e1 1e 1e+ e3 1e1.0 0e999999999999"),
    *words("1e38 1e39 1e308 1e309 -1e400 1e-45 7e-46 5e-324 2e-324 -1e-400"),
    *words("0x10 0X1p4 -0x1.8p1 0x.8 0x 0x. 0x1p 0x1e1 1p1 0xg 0x-1 0x1p-1074"),
    *words("inf -Inf +INFINITY infinit infinityy in 0xinf nan -NaN nan1"),
    *words("nan() nan(_x) nan( nan(-) nan(x)x"),
    *[
        str(s * (2**n + d))
        for n in (31, 32, 63, 64)
        for d in (-1, 0, 1)
        for s in (1, -1)
    ],
    *["0" * 40 + "1", "1." + "0" * 40, "9" * 40, "16777217", "9007199254740993"],
]
UNITS = [
    "",
    "a",
    "a\0b",
    "fj\xc3\xa4ril",
    "\xf0\x9f\x98\x80",
    "a\x80",
    "\xe2\x82",
    "\xff",
]
FIELDS = [
    (["\x01\x02\x03\x04", "\xff\xfe\xfd\xfc"], "int16"),
    ("\x3f\x80\x00\x00\x40\x00\x00\x00", "complex64"),
    (["\0\1\2"], "bool"),
    (["", ""], "int16"),
    ([], "int16"),
    (["abc"], "int16"),
    (["ab", "abcd"], "int16"),
    (["", "ab"], "int16"),
]
SCATTERS = [
    ([[2], [0], [2]], [1, 2, 4], [4]),
    ([[1, 0], [1, 0]], [[1, 2], [3, 4]], [2, 1, 2]),
    ([[0], [0]], [True, True], [2]),
    ([[0]], [-0.0], [1]),
    ([[0], [0]], [2**63 - 1, 1], [1]),
    ([[0], [4]], [1, 2], [4]),
    ([[-1]], [1], [4]),
    ([[0], [1]], [1], [4]),
    ([[0]], [1], [-1]),
    ([[0]], [1], [0]),
]


def encode(texts):
    if isinstance(texts, str):
        return tf.constant(texts.encode("latin-1"))
    return tf.constant([text.encode("latin-1") for text in texts], tf.string)


def attempt(function, *arguments, **options):
    try:
        return np.asarray(function(*arguments, **options))
    # The second is from a message that quotes a string which is not UTF-8.
    except (tf.errors.InvalidArgumentError, UnicodeDecodeError):
        return None


def record(op, result, **inputs):
    if isinstance(result, np.ndarray):
        data = result.tobytes().hex()
        result = {"dtype": result.dtype.name, "shape": result.shape, "hex": data}
    print(json.dumps({"op": op, **inputs, "result": result}))


for text in TEXTS:
    numbers = {t: attempt(tf.strings.to_number, encode(text), t) for t in NUMBER_TYPES}
    bits = {
        t: int(x.view(f"u{x.itemsize}")) for t, x in numbers.items() if x is not None
    }
    record("to_number", bits, text=text)
for unit, name in ("byte", "BYTE"), ("utf8", "UTF8_CHAR"):
    lengths = attempt(tf.strings.length, encode(UNITS), name)
    record("length", lengths, texts=UNITS, unit=unit)
for lhs, rhs in (
    (["", "a", "a\0", "A"], "a"),
    (["a"], ["a", "b"]),
    (["a"] * 2, ["a"] * 3),
):
    record("equal", attempt(tf.equal, encode(lhs), encode(rhs)), lhs=lhs, rhs=rhs)
for texts, dtype in FIELDS:
    numbers = attempt(tf.io.decode_raw, encode(texts), dtype, little_endian=False)
    record("decode_raw", numbers, texts=texts, dtype=dtype)
keys = UNITS[::2]
pairs = tf.lookup.KeyValueTensorInitializer(encode(keys), np.arange(len(keys)))
positions = attempt(tf.lookup.StaticHashTable(pairs, -1).lookup, encode(UNITS))
record("lookup", positions, texts=UNITS, keys=keys)
for indices, updates, shape in SCATTERS:
    sums = attempt(tf.scatter_nd, indices, np.array(updates), shape)
    record("scatter_nd", sums, indices=indices, updates=updates, shape=shape)

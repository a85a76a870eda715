"""Checks length, equal, decode_raw and lookup on random strings."""

import numpy as np
from harness import assert_fails, assert_same, run, strings, tensor_type

random = np.random.default_rng(0)


def similar_strings(count):
    """Returns strings of many sizes, which differ in few bytes and often repeat."""
    texts = []
    for size in random.integers(0, 41, count):
        text = np.zeros(size + 1, "u1")
        text[random.integers(0, size + 1, 2)] = random.choice([0, 1, 0x80, 0xFF], 2)
        texts.append(text[:size].tobytes())
    return strings(texts)


def check_length():
    texts = similar_strings(600).reshape(2, -1)
    ops = [
        ("length %texts", "texts", tensor_type(2, "i8")),
        ("length %texts unit(utf8)", "texts", tensor_type(2, "i4")),
    ]
    sizes, units = run(ops, {"texts": texts})
    assert_same(sizes, np.vectorize(len, "l")(texts))
    count_units = np.vectorize(lambda text: len(text) - text[1:].count(0x80), "i")
    assert_same(units, count_units(texts))


def check_equal():
    lhs, rhs = similar_strings(400).reshape(-1, 1), similar_strings(300)
    ops = [("equal %lhs, %rhs", "lhs rhs", tensor_type(2, "?"))]
    assert_same(run(ops, {"lhs": lhs, "rhs": rhs})[0], lhs == rhs)
    message = "rhs shape [300] does not broadcast with lhs shape [200, 2]"
    assert_fails(message, ops, {"lhs": lhs.reshape(-1, 2), "rhs": rhs})


def check_decode_raw():
    data = random.bytes(300 * 32)
    texts = strings([data[i : i + 32] for i in range(0, len(data), 32)]).reshape(3, -1)
    codes = ["i1", "u2", "i4", "u8", "f2", "f4", "f8", "c8", "c16"]
    for order, mark in ("little", "<"), ("big", ">"):
        text = f"decode_raw %texts byte_order({order})"
        ops = [(text, "texts", tensor_type(3, code)) for code in codes]
        ops.append((text, "texts", "tensor<?x?x16xbf16>"))
        results = run(ops, {"texts": texts})
        results[-1] = results[-1].view("u2")
        for code, found in zip([*codes, "u2"], results, strict=True):
            expected = np.frombuffer(data, mark + code).astype(code)
            assert_same(found, expected.reshape(3, 100, -1))

    texts[2, 5] = texts[2, 99] = b"abc"
    for result in "tensor<?x?x?xi64>", "tensor<?x?x4xi64>":
        ops = [("decode_raw %texts", "texts", result)]
        assert_fails(
            "string [2, 5] has 3 bytes, but expected 32", ops, {"texts": texts}
        )


def check_lookup():
    texts = similar_strings(4000).reshape(2, -1)
    ops = [
        ("lookup %texts, %keys", "texts keys", tensor_type(2, "i8")),
        ("lookup %texts, %keys default(%no)", "texts keys no", tensor_type(2, "i8")),
    ]
    for count in 0, 1, 5000:
        keys = similar_strings(count)
        positions = {key: i for i, key in reversed(list(enumerate(keys)))}
        results = run(ops, {"texts": texts, "keys": keys, "no": np.array(7)})
        for found, default in zip(results, (-1, 7), strict=True):
            assert_same(found, np.vectorize(positions.get, "l")(texts, default))


check_length()
check_equal()
check_decode_raw()
check_lookup()

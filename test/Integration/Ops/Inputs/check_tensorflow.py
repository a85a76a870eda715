"""Runs the cases that record_tensorflow.py wrote."""

import json
from pathlib import Path

import numpy as np
from harness import assert_fails, assert_same, parse, run, strings, tensor_type


def encode(texts):
    if isinstance(texts, str):
        return strings(texts.encode("latin-1"))
    return strings([text.encode("latin-1") for text in texts])


def translate(case):
    """Returns an op's text, its arguments, and its result's rank and type."""
    arguments = {
        n: encode(case[n]) for n in ("texts", "keys", "lhs", "rhs") if n in case
    }
    match case["op"]:
        case "length":
            return f"length %texts unit({case['unit']})", arguments, 1, "int32"
        case "equal":
            return "equal %lhs, %rhs", arguments, 1, "bool"
        case "lookup":
            return "lookup %texts, %keys", arguments, 1, "int64"
        case "decode_raw":
            rank = arguments["texts"].ndim + 1
            return "decode_raw %texts byte_order(big)", arguments, rank, case["dtype"]
    arguments = {name: np.array(case[name]) for name in ("indices", "updates", "shape")}
    text = "scatter_nd %indices, %updates, %shape out_of_bounds(error)"
    return text, arguments, len(case["shape"]), arguments["updates"].dtype


lines = Path(__file__).with_name("tensorflow.jsonl").read_text().splitlines()
cases = [json.loads(line) for line in lines]

numbers = [case for case in cases if case["op"] == "to_number"]
dtypes = ["int32", "int64", "uint32", "uint64", "float32", "float64"]
texts = [case["text"].encode("latin-1") for case in numbers]
for dtype, answers in zip(dtypes, parse(texts, dtypes), strict=True):
    for case, bits in zip(numbers, answers, strict=True):
        assert bits == case["result"].get(dtype), (case, dtype, bits)

for case in cases:
    if case["op"] == "to_number":
        continue
    text, arguments, rank, dtype = translate(case)
    ops = [(text, " ".join(arguments), tensor_type(rank, dtype))]
    if result := case["result"]:
        expected = np.frombuffer(bytes.fromhex(result["hex"]), result["dtype"])
        if expected.dtype == bool:  # TensorFlow keeps whatever byte it decoded.
            expected = expected.view("u1") != 0
        assert_same(run(ops, arguments)[0], expected.reshape(result["shape"]))
    else:
        assert_fails(f": {case['op']}: ", ops, arguments)

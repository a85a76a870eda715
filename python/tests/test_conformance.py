"""The conformance cases, through the eager functions."""

import json
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
import reference
import tweeze as tw

FOLDER = Path(__file__).parents[2] / "test/Conformance"
CASES = [
    json.loads(line) for line in (FOLDER / "cases.jsonl").read_bytes().splitlines()
]
DTYPES = {"bool": np.bool_, "bf16": ml_dtypes.bfloat16}


def to_array(tensor):
    name, data = tensor["dtype"], tensor["data"]
    if name == "string":
        return reference.to_array(tensor)
    if name[0] == "c":
        data = [complex(*pair) for pair in data]
    dtype = DTYPES.get(name) or f"{name[0]}{int(name[1:]) // 8}"
    return np.array(data, dtype).reshape(tensor["shape"])


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case, device):
    def run():
        inputs = map(to_array, case["inputs"])
        return getattr(tw, case["op"])(*inputs, **case["attrs"], device=device)

    expect = case["expect"]
    if expect.get("error") == "invalid_shape":
        with pytest.raises(ValueError, match="shape"):
            run()
    elif expect.get("error") == "out_of_range":
        with pytest.raises(tw.InvalidArgumentError) as caught:
            run()
        assert caught.value.position == expect["at"]
    else:
        result, expected = run(), to_array(expect)
        assert result.shape == expected.shape
        if expect["dtype"] == "string":
            assert result.tolist() == expected.tolist()
        else:
            assert result.dtype == expected.dtype
            assert result.tobytes() == expected.tobytes()

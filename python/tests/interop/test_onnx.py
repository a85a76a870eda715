"""The GatherND node tests that ship in the onnx package."""

from pathlib import Path

import numpy as np
import onnx
import pytest
import tweeze as tw
from onnx import numpy_helper

CASES = sorted(
    Path(onnx.__file__).parent.glob("backend/test/data/node/test_gathernd_*")
)


def mlir_type(array):
    element = f"{array.dtype.kind}{array.dtype.itemsize * 8}"
    return f"tensor<{'x'.join([*map(str, array.shape), element])}>"


def test_the_package_has_cases():
    assert len(CASES) >= 3


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_node(case):
    (node,) = onnx.load(case / "model.onnx").graph.node
    data, indices, expected = arrays = [
        numpy_helper.to_array(onnx.load_tensor(case / "test_data_set_0" / name))
        for name in ("input_0.pb", "input_1.pb", "output_0.pb")
    ]
    attributes = ", ".join(f"{a.name} = {a.i} : si64" for a in node.attribute)
    first, second, result = map(mlir_type, arrays)
    module = tw.compile(f"""
        func.func @main(%data: {first}, %indices: {second}) -> {result} {{
          %0 = "onnx.{node.op_type}"(%data, %indices) {{{attributes}}}
              : ({first}, {second}) -> {result}
          return %0 : {result}
        }}""")
    np.testing.assert_array_equal(module.main(data, indices), expected, strict=True)

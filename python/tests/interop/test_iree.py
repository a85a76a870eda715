"""Real IREE compiles and runs the output of --convert-tweeze-to-linalg."""

import subprocess
from pathlib import Path

import iree.compiler
import iree.runtime
import numpy as np
import pytest

TWEEZE_OPT = Path(__file__).parents[3] / "build" / "bin" / "tweeze-opt"

ROWS = """
func.func @main(%table: tensor<?x2xf32>, %ids: tensor<?x1xi64>) -> tensor<?x2xf32> {
  %rows = tweeze.gather_nd %table[%ids]
      : (tensor<?x2xf32>, tensor<?x1xi64>) -> tensor<?x2xf32>
  return %rows : tensor<?x2xf32>
}"""

PREFIXES = """
!strings = tensor<?x!tweeze.string>
func.func @main(%words: !strings, %ids: tensor<?x1xi64>, %pos: tensor<i32>,
                %len: tensor<i32>) -> !strings {
  %picked = tweeze.gather_nd %words[%ids] : (!strings, tensor<?x1xi64>) -> !strings
  %cut = tweeze.substr %picked, %pos, %len unit(UNIT)
      : (!strings, tensor<i32>, tensor<i32>) -> !strings
  return %cut : !strings
}"""


def compile_with_iree(source):
    lowered = subprocess.check_output(
        [TWEEZE_OPT, "--convert-tweeze-to-linalg", "--canonicalize"],
        input=source,
        text=True,
    )
    binary = iree.compiler.compile_str(
        lowered,
        target_backends=["llvm-cpu"],
        extra_args=["--iree-llvmcpu-target-cpu=generic"],
    )
    module = iree.runtime.load_vm_flatbuffer(binary, driver="local-sync")
    return lambda *arguments: [x.to_host() for x in module.main(*arguments)]


def test_numbers():
    run = compile_with_iree(ROWS)
    table = np.arange(6, dtype=np.float32).reshape(3, 2)
    rows, status = run(table, np.array([[2], [0]]))
    assert (rows.tolist(), status[0]) == ([[4, 5], [0, 1]], 0)
    _, status = run(table, np.array([[2], [3], [-1]]))
    assert (status[0], status[2]) == (1, 1)


@pytest.mark.parametrize(
    ("unit", "expected"), [("byte", ["jä", "el"]), ("utf8", ["jär", "el"])]
)
def test_strings(unit, expected):
    run = compile_with_iree(PREFIXES.replace("UNIT", unit))
    text = np.frombuffer("Helfjäril".encode(), np.int8).copy()
    words = np.array([0, 3]), np.array([3, 10]), text
    ids = np.array([[1], [0]])
    length = np.array(3, np.int32)
    begins, ends, data, status = run(*words, ids, np.array(1, np.int32), length)
    cut = [data[b:e].tobytes().decode() for b, e in zip(begins, ends, strict=True)]
    assert (cut, status[0]) == (expected, 0)
    *_, status = run(*words, ids, np.array(4, np.int32), length)
    assert (status[0], status[2]) == (1, 1)

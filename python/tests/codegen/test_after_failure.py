"""What runs between a failure and its report does no harm."""

import numpy as np
import pytest
import tweeze as tw
from checks import run


@pytest.mark.parametrize("op", ["remsi", "remui", "floordivsi", "divsi"])
def test_nothing_divides_by_what_a_bad_index_gives(op, device):
    types = "(tensor<?xi64>, tensor<?x1xi64>) -> tensor<?xi64>"
    bodies = [
        f"""%0 = arith.{op} %a, %b : tensor<?xi64>
            %1 = tweeze.gather_nd %0[%i] out_of_bounds(error) : {types}""",
        f"""%0 = tweeze.gather_nd %b[%i] out_of_bounds(error) : {types}
            %1 = arith.{op} %a, %0 : tensor<?xi64>""",
    ]
    numbers, indices = np.full(40, 3), np.arange(40)[:, None]
    indices[5] = 40
    for body in bodies:
        source = f"""
        func.func @f(%a: tensor<?xi64>, %b: tensor<?xi64>, %i: tensor<?x1xi64>)
            -> tensor<?xi64> {{
          {body}
          return %1 : tensor<?xi64>
        }}"""
        with pytest.raises(tw.InvalidArgumentError, match=r"indices\[5\]"):
            run(source, device, numbers, numbers, indices)


def test_a_reshape_that_upstream_would_fold_is_checked(device):
    source = """
    !s = tensor<?x!tweeze.string>
    func.func @f(%s: !s, %shape: tensor<1xi64>) -> !s {
      %0 = tensor.reshape %s(%shape) : (!s, tensor<1xi64>) -> !s
      return %0 : !s
    }"""
    with pytest.raises(ValueError, match=r"tensor\.reshape"):
        run(source, device, ["a", "b"], [3])


def test_nothing_reads_the_results_of_a_failed_call(run_python, monkeypatch):
    monkeypatch.setenv("TWEEZE_INTERNAL_GUARD", "back")
    code = """
        import numpy as np, tweeze as tw
        add = tw.compile('''
          !t = tensor<?xi64>
          func.func private @pick(%x: !t, %i: tensor<?x?xi64>) -> !t
              attributes {no_inline} {
            %0 = tweeze.gather_nd %x[%i] : (!t, tensor<?x?xi64>) -> !t
            return %0 : !t
          }
          func.func @f(%x: !t, %i: tensor<?x?xi64>) -> !t {
            %0 = call @pick(%x, %i) : (!t, tensor<?x?xi64>) -> !t
            %1 = arith.addi %x, %0 : !t
            return %1 : !t
          }''').f
        try:
            add(np.arange(9), np.zeros((9, 2), np.int64))
        except ValueError as error:
            print(error)"""
    assert "the last extent of indices is 2" in run_python(code)

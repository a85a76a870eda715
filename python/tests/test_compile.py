import gc

import ml_dtypes
import numpy as np
import pytest
import tweeze as tw

SOURCE = """\
func.func @rows(%table: tensor<?x2xf32>, %ids: tensor<?x1xi32>) -> tensor<?x2xf32> {
  %rows = tweeze.gather_nd %table[%ids] out_of_bounds(error)
      : (tensor<?x2xf32>, tensor<?x1xi32>) -> tensor<?x2xf32>
  return %rows : tensor<?x2xf32>
}
func.func @cut(%text: tensor<?x!tweeze.string>, %pos: tensor<i32>, %len: tensor<i32>)
    -> tensor<?x!tweeze.string> {
  %cut = tweeze.substr %text, %pos, %len
      : (tensor<?x!tweeze.string>, tensor<i32>, tensor<i32>) -> tensor<?x!tweeze.string>
  return %cut : tensor<?x!tweeze.string>
}
func.func @constants() -> (tensor<2x!tweeze.string>, tensor<2xi64>) {
  %words = tweeze.constant dense<["Hello", "World"]> : tensor<2x!tweeze.string>
  %numbers = arith.constant dense<[1, 2]> : tensor<2xi64>
  return %words, %numbers : tensor<2x!tweeze.string>, tensor<2xi64>
}
func.func @swap(%a: tensor<?xbf16>, %b: i64) -> (i64, tensor<?xbf16>) {
  return %b, %a : i64, tensor<?xbf16>
}
func.func @"does.nothing"() {
  return
}
func.func private @hidden() {
  return
}
"""
TABLE = np.arange(6, dtype=np.float32).reshape(3, 2)


@pytest.fixture(scope="module")
def module():
    return tw.compile(SOURCE)


def test_call(device):
    module = tw.compile(SOURCE, device=device)
    result = module.rows(TABLE[::-1], [[0], [2]])
    assert (result.dtype, result.tolist()) == (np.float32, [[4, 5], [0, 1]])
    assert module.cut(["Hello"], 1, 3).tolist() == ["ell"]
    assert module.cut(tw.substr([b"Hello"], 1, 4), 1, 3).tolist() == [b"llo"]


def test_functions_are_attributes_and_items(module):
    assert list(module) == ["rows", "cut", "constants", "swap", "does.nothing"]
    assert "rows" in dir(module)
    assert module["does.nothing"]() is None
    with pytest.raises(AttributeError, match=r"no public function 'hidden'.*'rows'"):
        module.hidden()


def test_results_are_the_callers_own(module):
    argument = np.ones(2, ml_dtypes.bfloat16)
    number, same = module.swap(argument, 7)
    assert (number.shape, number.item(), same.dtype) == ((), 7, argument.dtype)
    same[0] = 5
    module.constants()[1][0] = 5
    assert argument.tolist() == [1, 1]
    assert module.constants()[1].tolist() == [1, 2]


def test_results_outlive_the_module():
    words, _ = tw.compile(SOURCE).constants()
    gc.collect()
    assert words.tolist() == ["Hello", "World"]


def test_numbers_convert_only_without_loss(module):
    assert module.rows([[0.5, 1]], np.array([[0]], ">u8")).tolist() == [[0.5, 1]]
    assert module.rows(TABLE.astype(">f2"), [[1]]).tolist() == [[2, 3]]
    with pytest.raises(ValueError, match="argument 0 must hold float32, not float64"):
        module.rows(TABLE.astype(np.float64), [[0]])
    with pytest.raises(ValueError, match="argument 1 must hold int32, not float64"):
        module.rows(TABLE, [[0.0]])
    with pytest.raises(ValueError, match=r"argument 1 .* does not fit int32"):
        module.rows(TABLE, [[2**32]])


def test_bad_calls(module):
    with pytest.raises(TypeError, match=r"rows\(\) takes 2 arguments, not 1"):
        module.rows(TABLE)
    with pytest.raises(ValueError, match=r"tensor<\?x2xf32>"):
        module.rows(TABLE.T, [[0]])
    with pytest.raises(ValueError, match="argument 0 must hold strings"):
        module.cut(TABLE, 0, 1)


def test_failure_has_its_location(module):
    with pytest.raises(tw.InvalidArgumentError, match=r"^<source>:2:\d+: ") as caught:
        module.rows(TABLE, [[0], [3]])
    assert caught.value.position == 1


def test_eager_failures_are_worded_as_compiled_ones(module):
    def message(function, *arguments):
        with pytest.raises(tw.InvalidArgumentError) as caught:
            function(*arguments)
        return str(caught.value)

    for compiled, eager, arguments in [
        (module.rows, tw.gather_nd, (TABLE, [[0], [-3]])),
        (module.cut, tw.substr, (["abc", "a"], -2, 1)),
    ]:
        _, unlocated = message(compiled, *arguments).split(": ", 1)
        assert message(eager, *arguments) == unlocated


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("func.func @f( {", r"<source>:1:\d+: error: expected"),
        (SOURCE.replace("x1xi32", "x3xi32"), "<source>:2:.*last extent"),
        (b"\xff", "<source>:1:1: error"),
    ],
    ids=["syntax", "verifier", "binary"],
)
def test_bad_ir(source, message):
    with pytest.raises(tw.CompileError, match=message):
        tw.compile(source)


@pytest.mark.parametrize("kind", [tw.CompiledModule, tw.CompiledFunction])
def test_only_compile_makes_these(kind):
    with pytest.raises(TypeError, match=r"comes from tweeze\.compile"):
        kind()

"""Valid programs that upstream's passes, or Tweeze's, need help with."""

import ml_dtypes
import numpy as np
import pytest
import tweeze as tw


def run(source, device, *arguments):
    return tw.compile(source, device).f(*arguments)


def test_scatter_into_rows_known_to_be_empty(device):
    source = """
    func.func @f(%i: tensor<1x1xi32>, %u: tensor<1x0xi64>) -> tensor<2x0xi64> {
      %shape = arith.constant dense<[2, 0]> : tensor<2xindex>
      %0 = tweeze.scatter_nd %i, %u, %shape
          : (tensor<1x1xi32>, tensor<1x0xi64>, tensor<2xindex>) -> tensor<2x0xi64>
      return %0 : tensor<2x0xi64>
    }"""
    assert run(source, device, [[1]], np.zeros((1, 0), np.int64)).shape == (2, 0)


def test_a_dynamic_extent_is_joined_with_a_zero(device):
    source = """
    func.func @f(%x: tensor<?x0x3xi8>) -> tensor<?x3xi8> {
      %0 = tensor.collapse_shape %x [[0, 1], [2]] : tensor<?x0x3xi8> into tensor<?x3xi8>
      return %0 : tensor<?x3xi8>
    }"""
    assert run(source, device, np.zeros((5, 0, 3), np.int8)).shape == (0, 3)


def test_scatter_into_no_rows_of_a_dynamic_width(device):
    source = """
    !result = tensor<1x0x?xi16>
    func.func @f(%i: tensor<2xi32>, %u: tensor<?xi16>, %s: tensor<3xi32>) -> !result {
      %0 = tweeze.scatter_nd %i, %u, %s out_of_bounds(zero)
          : (tensor<2xi32>, tensor<?xi16>, tensor<3xi32>) -> !result
      return %0 : !result
    }"""
    assert run(source, device, [0, 0], [1, 2], [1, 0, 2]).shape == (1, 0, 2)


def test_the_bytes_of_strings_are_strided(device):
    source = """
    !s = tensor<?x!tweeze.string>
    func.func @f(%o: tensor<?xi64>, %b: tensor<?xui8> {tweeze.strided})
        -> (tensor<?xui8>, tensor<?xi32>, tensor<?xi64>) {
      %s = tweeze.from_offsets %o, %b : (tensor<?xi64>, tensor<?xui8>) -> !s
      %offsets, %bytes = tweeze.pack %s : (!s) -> (tensor<?xi32>, tensor<?xui8>)
      %numbers = tweeze.to_number %s : (!s) -> tensor<?xi32>
      %lengths = tweeze.length %s unit(utf8) : (!s) -> tensor<?xi64>
      return %bytes, %numbers, %lengths : tensor<?xui8>, tensor<?xi32>, tensor<?xi64>
    }"""
    data = np.frombuffer(b"1x2x3x4x" * 30, np.uint8)[::2]
    packed, numbers, lengths = run(source, device, np.arange(0, 121, 4), data)
    assert packed.tobytes() == b"1234" * 30
    assert (numbers.tolist(), lengths.tolist()) == ([1234] * 30, [4] * 30)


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


def kernel(body, before="", after="", rank=1):
    """Returns a function of %x and %t whose kernel yields %y for each of %x."""
    type = f"tensor<{'?x' * rank}index>"
    loops = ", ".join("ij"[:rank])
    iterators = ", ".join(['"parallel"'] * rank)
    return f"""
    func.func @f(%x: {type}, %t: tensor<?xindex>) -> {type} {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      {before}
      %0 = linalg.generic {{indexing_maps = [affine_map<({loops}) -> ({loops})>],
                            iterator_types = [{iterators}]}} outs(%x : {type}) {{
      ^bb0(%old: index):
        %i = linalg.index 0 : index
        {body}
        linalg.yield %y : index
      }} -> {type}
      {after}
      %1 = arith.addi %0, %0 : {type}
      return %1 : {type}
    }}"""


def test_a_prefetch_does_not_divide_by_zero():
    source = kernel("""
        %d = tensor.extract %x[%i] : tensor<?xindex>
        %divides = arith.cmpi ne, %d, %c0 : index
        %y = scf.if %divides -> index {
          %at = arith.remsi %i, %d : index
          %found = tensor.extract %t[%at] : tensor<?xindex>
          scf.yield %found : index
        } else {
          scf.yield %c0 : index
        }""")
    found = run(source, "cpu", np.tile([2, 0], 500), np.arange(2**21) + 1)
    assert found.tolist() == [2, 0] * 500


def test_an_address_follows_the_old_value():
    source = kernel("""
        %at = arith.addi %i, %old : index
        %next = tensor.extract %t[%at] : tensor<?xindex>
        %y = tensor.extract %t[%next] : tensor<?xindex>""")
    assert run(source, "cpu", [1, 0, -2], [2, 0, 1]).tolist() == [4, 4, 2]


def test_a_loop_for_each_row():
    source = kernel(
        """
        %j = linalg.index 1 : index
        %power = scf.for %k = %c0 to %i step %c1 iter_args(%p = %c1) -> index {
          %twice = arith.addi %p, %p : index
          scf.yield %twice : index
        }
        %term = tensor.extract %t[%j] : tensor<?xindex>
        %y = arith.addi %term, %power : index""",
        rank=2,
    )
    found = run(source, "cpu", np.zeros((3, 11), np.int64), np.arange(11))
    np.testing.assert_array_equal(found, 2 * np.add.outer([1, 2, 4], np.arange(11)))


def test_a_kernel_is_not_fused_past_a_store():
    source = kernel(
        "%y = memref.load %cell[] : memref<index>",
        before="""%cell = memref.alloc() : memref<index>
                  memref.store %c1, %cell[] : memref<index>""",
        after="memref.store %c0, %cell[] : memref<index>",
    )
    assert run(source, "cpu", [0, 0], [0]).tolist() == [2, 2]


def test_a_kernel_chooses_its_table():
    source = kernel("""
        %table, %at = scf.index_switch %i -> tensor<?xindex>, index
        case 0 {
          %first = tensor.extract %x[%i] : tensor<?xindex>
          scf.yield %t, %first : tensor<?xindex>, index
        } default {
          scf.yield %x, %c0 : tensor<?xindex>, index
        }
        %y = tensor.extract %table[%at] : tensor<?xindex>""")
    assert run(source, "cpu", [1, 0], [5, 7]).tolist() == [14, 2]


def test_the_simulator_reads_no_more_than_a_narrow_element(run_python, monkeypatch):
    monkeypatch.setenv("TWEEZE_INTERNAL_GUARD", "back")
    code = """
        import numpy as np, tweeze as tw
        total = tw.compile('''
          func.func @f(%x: tensor<3xi16>, %start: tensor<i16>) -> tensor<i16> {
            %0 = linalg.reduce { arith.minsi } ins(%x : tensor<3xi16>)
                outs(%start : tensor<i16>) dimensions = [0]
            return %0 : tensor<i16>
          }''', "cuda-sim").f
        print(total([5, 2, 7], 4))"""
    assert run_python(code) == "2"


def test_a_reshape_that_upstream_would_fold_is_checked(device):
    source = """
    !s = tensor<?x!tweeze.string>
    func.func @f(%s: !s, %shape: tensor<1xi64>) -> !s {
      %0 = tensor.reshape %s(%shape) : (!s, tensor<1xi64>) -> !s
      return %0 : !s
    }"""
    with pytest.raises(ValueError, match=r"tensor\.reshape"):
        run(source, device, ["a", "b"], [3])


def test_a_loop_changes_the_bytes_that_it_carries(device):
    source = """
    !s = tensor<?x!tweeze.string>
    func.func @f(%o: tensor<?xi64>, %b: tensor<2xi8>, %n: index)
        -> tensor<?xi8> {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %first = tweeze.from_offsets %o, %b : (tensor<?xi64>, tensor<2xi8>) -> !s
      %last = scf.for %i = %c0 to %n step %c1 iter_args(%s = %first) -> !s {
        %new = tweeze.constant dense<"longer"> : tensor<1x!tweeze.string>
        %cast = tensor.cast %new : tensor<1x!tweeze.string> to !s
        scf.yield %cast : !s
      }
      %offsets, %bytes = tweeze.pack %last : (!s) -> (tensor<?xi64>, tensor<?xi8>)
      return %bytes : tensor<?xi8>
    }"""
    f = tw.compile(source, device).f
    assert [f([0, 2], [97, 98], n).tobytes() for n in (0, 2)] == [b"ab", b"longer"]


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


@pytest.mark.parametrize("dtype", [ml_dtypes.bfloat16, np.float16])
@pytest.mark.parametrize("width", [17, 31, 49])
def test_odd_rows_of_narrow_floats(dtype, width):
    x = (np.arange(6 * width) % 11).reshape(2, 3, width).astype(dtype)
    doubled, summed = tw.jit(lambda x: (x + x, x.sum(axis=1)))(x)
    np.testing.assert_array_equal(doubled, x + x)
    np.testing.assert_array_equal(summed, x.sum(axis=1))

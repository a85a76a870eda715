"""No read or division moves ahead of what it depends on."""

import numpy as np
import tweeze as tw
from checks import run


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

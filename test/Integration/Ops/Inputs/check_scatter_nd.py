"""Checks scatter_nd on random tuples with many duplicates."""

import numpy as np
from harness import DEVICE, assert_fails, assert_same, run, tensor_type

random = np.random.default_rng(0)


def scatter(updates, rank, dtype, batch_dims=0, mode="error"):
    text = f"scatter_nd %indices, %{updates}, %shape batch_dims({batch_dims})"
    operands = f"indices {updates} shape"
    return f"{text} out_of_bounds({mode})", operands, tensor_type(rank, dtype)


def reference(indices, updates, shape, batch_dims=0, mode="error"):
    result = np.zeros(shape, updates.dtype)
    extents = np.array(shape[batch_dims:][: indices.shape[-1]], int)
    for at in np.ndindex(indices.shape[:-1]):
        row = indices[at].clip(0, extents - 1) if mode == "clamp" else indices[at]
        if mode != "zero" or ((row >= 0) & (row < extents)).all():
            result[(*at[:batch_dims], *row)] += updates[at]
    return result


def check_layouts():
    for shape, indices_shape, batch_dims in [
        ((5,), (1,), 0),
        ((5, 4), (3, 30, 2), 0),
        ((7, 3, 19), (50, 1), 0),
        ((2, 3), (4, 0), 0),
        ((70, 3, 17), (70, 5, 1), 1),
        ((2, 3, 5, 40), (2, 3, 1), 2),
        ((0, 3), (0, 2, 1), 1),
        ((3, 0), (4, 1), 0),
    ]:
        depth = indices_shape[-1]
        indices = random.integers(-3, 3, indices_shape)
        updates = random.integers(
            -9, 9, indices_shape[:-1] + shape[batch_dims + depth :]
        )
        modes = ["wrap", "zero", "clamp"]
        ops = [scatter("updates", len(shape), "i8", batch_dims, m) for m in modes]
        arguments = {"indices": indices, "updates": updates, "shape": np.array(shape)}
        for mode, found in zip(modes, run(ops, arguments), strict=True):
            assert_same(found, reference(indices, updates, shape, batch_dims, mode))


def check_types():
    indices = random.integers(0, 9, (40, 1), "u1")
    values = random.integers(-9, 9, (40, 3))
    codes = ["?", "i1", "u2", "i4", "f2", "f4", "f8", "c8"]
    updates = {f"x{i}": values.astype(code) for i, code in enumerate(codes)}
    ops = [scatter(name, 2, x.dtype) for name, x in updates.items()]
    results = run(
        ops, {"indices": indices, "shape": np.array([11, 3], "i4"), **updates}
    )
    for found, x in zip(results, updates.values(), strict=True):
        assert_same(found, reference(indices, x, (11, 3)))


def check_order():
    shape = (3000, 100)
    indices = random.integers(0, 300, (5000, 1)) * 10
    updates = random.standard_normal((5000, 100), "f4")
    arguments = {"indices": indices, "updates": updates, "shape": np.array(shape)}
    expected = reference(indices, updates, shape)
    for threads in 1, 5:
        (found,) = run([scatter("updates", 2, "f4")], arguments, threads)
        assert_same(found, expected)


def check_failures():
    indices = np.array([[0], [4], [-1]])
    for shape, message in [
        ([4, 2], "indices[1] = [4] is outside result shape [4, 2]"),
        ([4, 3], "updates has shape [3, 2], but indices and shape need [3, 3]"),
        ([-1, 0], "shape [-1, 0] has a negative extent"),
        ([2**62, 4], "overflows 64 bits"),
    ]:
        arguments = {
            "indices": indices,
            "updates": np.ones((3, 2)),
            "shape": np.array(shape),
        }
        assert_fails(message, [scatter("updates", 2, "f8")], arguments)

    ops = [scatter("updates", 1, "f8", mode="default")]
    arguments = {"indices": indices, "updates": np.ones(3), "shape": np.array([2])}
    if DEVICE == "cpu":
        assert_fails("indices[1] = [4]", ops, arguments)
    else:
        assert_same(run(ops, arguments)[0], np.array([1.0, 0.0]))


check_layouts()
check_types()
check_failures()
if DEVICE == "cpu":
    check_order()

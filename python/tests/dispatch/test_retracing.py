"""When tw.jit traces again, and how a user can see and steer that."""

import pickle
import warnings

import numpy as np
import pytest
import tweeze as tw
from checks import assert_same

BEAMS = np.array([[[1], [1]]])


def follow_beams(cache, beams):
    return tw.gather_nd(cache["keys"], beams, batch_dims=1).sum(2)


def test_an_extent_that_changes_compiles_twice(compilations):
    step = tw.jit(follow_beams)
    caches = [{"keys": np.arange(8 * n).reshape(1, 2, n, 4)} for n in range(1, 71)]
    results = [step(cache, BEAMS) for cache in caches * 2]
    assert len(compilations) == 2
    assert b"tensor<?x2x?x4xi64>" in compilations[1]
    assert_same(results, [follow_beams(cache, BEAMS) for cache in caches * 2])


def test_an_extent_of_strings_changes(compilations):
    count = tw.jit(lambda x: tw.length(x).sum(1))
    assert [count([["ab"] * n]).item() for n in range(1, 6)] == [2, 4, 6, 8, 10]
    assert len(compilations) == 2


def swallow(x):
    try:
        return x + int(x.shape[1])
    except Exception:
        return x


@pytest.mark.parametrize(
    "function",
    [
        lambda x: sum(x[:, i] for i in range(x.shape[1])),
        lambda x: x if x.shape[1] > 2 else -x,
        lambda x: x + np.arange(x.shape[1]),
        lambda x: x + len(x[0]),
        lambda x: x * {1: 5, 2: 6, 3: 7}[x.shape[1]],
        lambda x: x / np.sqrt(x.shape[1]),
        lambda x: tw.gather_nd(np.arange(8).reshape(2, 2, 2), x),
        swallow,
    ],
)
def test_code_that_needs_a_static_extent_keeps_it(function):
    fused = tw.jit(function)
    for width in 1, 2, 3:
        x = np.ones((2, width), int)
        assert_same(fused(x), function(x))


def test_only_the_extent_that_is_needed_stays_static(compilations):
    fused = tw.jit(lambda x: x + len(x[0]))
    for shape in [(1, 1, 1), (1, 2, 2), (1, 2, 3), (1, 2, 4)]:
        assert (fused(np.zeros(shape)) == shape[1]).all()
    assert len(compilations) == 2


def test_compiling_again_and_again_warns_once():
    fused = tw.jit(lambda steady, restless: steady + len(restless[0]))
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for width in range(12):
            assert fused(0, np.zeros((1, width))) == width
    [warning] = caught
    assert "argument 'restless'" in str(warning.message)
    assert warning.filename == __file__


def cut(text, unit="byte", *, sizes=(1,)):
    return [tw.substr(text, 0, size, unit) for size in sizes]


def test_static_arguments_arrive_as_they_are():
    fused = pickle.loads(pickle.dumps(tw.jit(cut, static_argnames=["unit", "sizes"])))
    for unit in "byte", "utf8", "byte":
        assert_same(fused(["é"], unit), cut(["é"], unit))
        assert_same(
            fused(["éa"], unit=unit, sizes=(1, 2)), cut(["éa"], unit, sizes=(1, 2))
        )


def test_static_values_that_are_equal_but_behave_apart():
    fused = tw.jit(static_argnames="c")(lambda x, c: x * c[0])
    for c in 0, 0.0, -0.0, False:
        assert_same(fused(np.int8([1]), (c,)), np.int8([1]) * c)


def test_bad_static_arguments():
    with pytest.raises(ValueError, match="'units', but the function has no such"):
        tw.jit(cut, static_argnames="units")
    with pytest.raises(ValueError, match="'sizes' must be hashable"):
        tw.jit(cut, static_argnames="sizes")(["a"], sizes=[1])


def test_clear_cache_traces_again():
    step = 1
    fused = tw.jit(lambda x: x + step)
    assert fused(0) == 1
    step = 2
    assert fused(0) == 1
    fused.clear_cache()
    assert fused(0) == 2


def test_disable_jit_runs_on_real_values():
    seen = []

    @tw.jit
    def function(batch):
        seen.append(type(batch["ids"]))
        return tw.gather_nd(batch["text"], batch["ids"][:, None])

    batch = {"text": tw.Strings(["a", "b"]), "ids": np.array([1])}
    assert function(batch).tolist() == ["b"]
    with tw.disable_jit():
        assert function(batch).tolist() == ["b"]
        assert function({"text": ["c"], "ids": [0]}).tolist() == ["c"]
        with tw.disable_jit(False):
            function(batch)
    function(batch)
    assert seen[1:] == [np.ndarray] * 2

"""The cache, threads, fork and memory."""

import platform
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa
import pytest
import tweeze as tw


def test_batch_size_and_dtype_share_a_kernel(compilations):
    for count, dtype in [(1, "f4"), (500, "i4"), (70_000, "u4"), (0, ">f4")]:
        table = np.arange(count + 2, dtype=dtype)
        assert (tw.gather_nd(table, np.ones((count, 1), int)) == 1).all()
    assert tw.gather_nd(table, np.ones((200, 3, 100, 1), int)).shape == (200, 3, 100)
    assert len(compilations) == 1


def test_string_shapes_share_kernels(compilations):
    for shape in [(1,), (500,), (20, 30, 40)]:
        cut = tw.substr(np.full(shape, "abc"), 1, 1)
        assert set(pa.array(cut.reshape(-1)).to_pylist()) == {"b"}
    assert len(compilations) == 2


def test_row_widths_need_few_kernels(compilations):
    for width in range(17, 400):
        table = np.arange(2 * width).reshape(2, width)
        assert tw.gather_nd(table, [[1]]).tolist() == table[1:].tolist()
    assert len(compilations) == 4


def test_plans_are_bounded(compilations):
    words, keys = tw.Strings(["a"]), tw.Vocabulary(["b"])
    compilations.clear()
    limit = tw._dispatch.eager.MAX_PLANS
    for default in range(limit + 10):
        assert tw.lookup(words, keys, default) == default
    assert (tw.lookup._count_plans(), len(compilations)) == (limit, 1)


def test_many_threads(compilations):
    table = np.arange(1000, dtype=np.int64)
    words = tw.Strings(table.astype(str))
    barrier = threading.Barrier(8)

    def work(seed):
        barrier.wait()
        for count in [10, 300_000] * 5:
            picks = np.random.default_rng(seed).integers(0, 1000, (count, 1))
            assert (tw.gather_nd(table, picks) == picks[:, 0]).all()
            assert tw.gather_nd(words, picks)[-1] == str(picks[-1, 0])
            picks[seed] = -1
            with pytest.raises(tw.InvalidArgumentError) as caught:
                tw.gather_nd(table, picks)
            assert caught.value.position == seed

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, range(8)))
    assert len(compilations) == len(set(compilations))


def test_long_calls_release_the_gil(run_python):
    # With so long a switch interval, the other thread runs only if a call lets it.
    code = """
    import sys, threading, numpy as np, tweeze as tw
    table, picks = np.zeros(8), np.zeros((10**6, 1), int)
    words = tw.gather_nd(["abc"], picks)
    for call in (lambda: tw.gather_nd(table, picks), lambda: tw.substr(words, 1, 1)):
        call()
        sys.setswitchinterval(1000)
        go, ran = threading.Event(), []
        threading.Thread(target=lambda: (go.wait(), ran.append(True))).start()
        go.set()
        print(any((call(), ran)[1] for _ in range(1000)))
    """
    assert run_python(code).split() == ["True", "True"]


def test_fork_while_other_threads_compile_and_run(run_python):
    code = """
    import os, signal, threading, numpy as np, tweeze as tw
    table, picks = np.arange(8), np.ones((10**6, 1), int)
    tw.gather_nd(table, picks)
    stop = threading.Event()
    def repeat(call):
        while not stop.wait(0.001):
            call()
    for call in (lambda: tw.gather_nd(table, picks), lambda: tw.compile("module {}")):
        threading.Thread(target=repeat, args=[call]).start()
    for _ in range(4):
        if (child := os.fork()) == 0:
            signal.alarm(120)
            cached = tw.gather_nd(table, picks).sum() == 10**6
            fresh = tw.substr("abc", 1, 1, "utf8").tolist() == "b"
            os._exit(0 if cached and fresh else 1)
        print(os.waitpid(child, 0)[1], flush=True)
    stop.set()
    """
    assert run_python(code).split() == ["0"] * 4


def test_fork_during_the_first_call(run_python):
    code = """
    import os, signal, threading, time, numpy as np, tweeze as tw
    call = lambda: tw.jit(lambda x: x * 2)(np.ones(10**6))
    first, children = threading.Thread(target=call), 0
    first.start()
    while first.is_alive() and children < 10:
        if not os.fork():
            signal.alarm(120)
            os._exit(int(call()[0]) - 2)
        children += 1
        time.sleep(0.001)
    print(any([os.wait()[1] for _ in range(children)]))
    """
    assert run_python(code) == "False"


def test_a_first_call_imports_nothing(run_python):
    """A child that was forked meanwhile would wait for that module's lock."""
    code = """
    import sys, numpy as np, tweeze as tw
    before = set(sys.modules)
    words, table = tw.Strings(np.array(["12", "3"])), np.ones(3)
    keys = tw.Vocabulary(["3"])
    tw.jit(lambda x: (tw.lookup(words, keys), x[x > 0].sum(), x + table))(table)
    repr(tw.gather_nd(tw.substr(words, 0, 1), [[1]]).pack())
    tw.scatter_nd([[0], [1]], tw.to_number(words), [2])
    print(sorted(set(sys.modules) - before))
    """
    assert run_python(code) == "[]"


@pytest.mark.skipif(platform.machine() != "x86_64", reason="sets x86's control word")
def test_results_do_not_follow_the_floating_point_mode(run_python):
    code = """
    import ctypes, numpy as np, tweeze as tw
    libm = ctypes.CDLL("libm.so.6")
    def swap_mode(mode):
        state = (ctypes.c_uint32 * 8)()
        libm.fegetenv(state)
        old, state[7] = state[7], mode
        libm.fesetenv(state)
        return old & ~0x3F
    function = tw.jit(lambda x: x / 3)
    x = np.tile(np.float32([1e-40, 1]), 2_000_000)
    expected = (x / 3).tobytes()
    flush_and_truncate = 0xFFC0
    default = swap_mode(flush_and_truncate)
    during = function(x)
    print(swap_mode(default) == flush_and_truncate)
    print(during.tobytes() == function(x).tobytes() == expected)
    """
    assert run_python(code).split() == ["True", "True"]


def test_idle_memory_goes_back_to_the_system(run_python):
    code = """
    import time, numpy as np, tweeze as tw
    def get_resident_pages():
        with open("/proc/self/statm") as file:
            return int(file.read().split()[1])
    table, picks = np.ones((2, 1 << 14)), np.zeros((2_000, 1), int)
    tw.gather_nd(table, picks[:2])
    before = get_resident_pages()
    result = tw.gather_nd(table, picks)
    halfway = (before + get_resident_pages()) / 2
    del result
    print(get_resident_pages() > halfway)
    time.sleep(10)
    print(get_resident_pages() < halfway)
    """
    assert run_python(code).split() == ["True", "True"]


def test_each_process_hashes_differently(run_python):
    code = """
    import tweeze as tw
    vocabulary = tw.Vocabulary([f"{i:0{i % 20}}" for i in range(99)])
    assert tw.lookup(vocabulary.keys, vocabulary).tolist() == list(range(99))
    print(vocabulary._table[0][:, 1].tolist())
    """
    assert run_python(code) != run_python(code)


def test_memory_stays_flat(run_python):
    code = """
    import contextlib, resource, numpy as np, pyarrow as pa, tweeze as tw
    table, words = np.zeros((8, 8)), pa.array(["héllo", "world"])
    chain = tw.Strings(words)
    def extend_chain():
        global chain
        chain = tw.substr(chain, [0, 0], [9, 9], "utf8")
    calls = [
        lambda: tw.gather_nd(table, [[1], [2]]),
        lambda: tw.gather_nd(table, [[1], [8]]),
        lambda: tw.gather_nd(table, [[1, 2, 3]]),
        lambda: tw.gather_nd(["a", "b"], [[1]]).tolist(),
        lambda: pa.array(tw.substr(words, 1, 2)),
        lambda: pa.array(tw.substr(words, 1, 1)),
        lambda: tw.substr(words, 9, 1, "utf8"),
        lambda: tw.Strings(pa.chunked_array([words, pa.nulls(1, "string")])),
        lambda: tw.Strings(words).__arrow_c_array__(),
        extend_chain,
    ]
    def resident_bytes_after(count):
        for _ in range(count // len(calls)):
            for call in calls:
                with contextlib.suppress(ValueError, tw.InvalidArgumentError):
                    call()
        with open("/proc/self/statm") as file:
            return int(file.read().split()[1]) * resource.getpagesize()
    before = resident_bytes_after(5_000)
    print(resident_bytes_after(100_000) - before)
    """
    # Any one of the calls leaking 32 bytes would come to more.
    assert int(run_python(code)) < 300_000


def test_numpy_is_the_only_dependency(run_python):
    code = """
    import sys
    sys.modules.update(dict.fromkeys(["ml_dtypes", "pyarrow"]))
    import tweeze as tw
    assert not {"pandas", "polars"} & set(sys.modules)
    import pandas as pd
    print(tw.substr(pd.Series(["abc"], dtype="string[python]"), 1, 1).tolist())
    """
    assert run_python(code) == "['b']"

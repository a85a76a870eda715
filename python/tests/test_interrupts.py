"""Ctrl-C, and the end of the interpreter, while Tweeze is at work."""

import pytest

PRELUDE = '''
import os, signal, threading, time, numpy as np, tweeze as tw

def interrupt(call):
    threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
    try:
        call()
    except KeyboardInterrupt:
        print("stopped", tw.jit(lambda x: x.sum())(np.ones(3_000_000, int)))

def spin(body):
    return tw.compile("""
    func.func @f(%n: index) -> index {
      %0 = arith.constant 0 : index
      %1 = arith.constant 1 : index
      """ + body + """
      return %r : index
    }""").f
'''

# Each is called with a number, and would take days for 2**45.
ENDLESS = {
    "one sum": "tw.jit(lambda n: (tw.arange(n) % 7).sum())",
    "few sums": "tw.jit(lambda n: ((tw.arange(n) + tw.arange(4)[:, None]) % 7).sum(1))",
    "many sums": """tw.jit(lambda n: (
        (tw.arange(40_000) + tw.arange(n // 2**20)[:, None]) % 7).sum(1))""",
    "long strings": """lambda n, s=tw.Strings([b"x" * 2**26]): tw.equal(
        *[tw.gather_nd(s, np.zeros((n // 2**30 + 1, 1), int))] * 2)""",
    "for": '''spin("""
        %r = scf.for %i = %0 to %n step %1 iter_args(%x = %1) -> index {
          %y = arith.muli %x, %x : index
          %z = arith.addi %y, %i : index
          scf.yield %z : index
        }""")''',
    "recursion": '''spin("""
        %done = arith.cmpi ule, %n, %1 : index
        %r = scf.if %done -> index { scf.yield %1 : index } else {
          %half = arith.shrui %n, %1 : index
          %next = arith.subi %n, %half : index
          %a = func.call @f(%half) : (index) -> index
          %b = func.call @f(%next) : (index) -> index
          %sum = arith.addi %a, %b : index
          scf.yield %sum : index
        }""")''',
}


@pytest.mark.parametrize("function", ENDLESS.values(), ids=ENDLESS)
def test_ctrl_c_stops_a_call(run_python, function):
    code = f"{PRELUDE}\nf = {function}\nf(1)\ninterrupt(lambda: f(2**45))"
    assert run_python(code) == "stopped 3000000"


def test_ctrl_c_stops_a_compilation(run_python):
    code = """
lines = [
    f"%{i + 1} = tweeze.gather_nd %t[%{i}] : (!t, !t) -> !t" for i in range(1000)
]
source = "!t = tensor<?x1xi64> func.func @f(%t: !t, %0: !t) -> !t {"
interrupt(lambda: tw.compile(source + "\\n".join(lines) + " return %1000 : !t }"))
"""
    assert run_python(PRELUDE + code) == "stopped 3000000"


def test_a_handler_that_returns_lets_the_call_go_on(run_python):
    code = """
f = tw.jit(lambda n: (tw.arange(n) % 7).sum())
f(1)
depths = []
def handle(number, frame):
    depths.append((frame.f_globals["__name__"], int(f(8))))
signal.signal(signal.SIGALRM, handle)
signal.setitimer(signal.ITIMER_REAL, 0.05, 0.05)
n = 7 * 10**7
while depths.count(("__main__", 21)) < 2:
    depths.clear()
    n *= 2
    assert f(n) == 3 * n
signal.setitimer(signal.ITIMER_REAL, 0)
"""
    run_python(PRELUDE + code)


BUSY = {
    "gathering": "tw.gather_nd(table, ids)",
    "small gathers": "tw.gather_nd(table, ids[:20_000])",
    "compiling": "tw.jit(lambda x, n=time.time(): x + n)(table)",
    "failing": "with contextlib.suppress(Exception): tw.gather_nd(table[:0], ids)",
    "arrow": "pa.array(tw.substr(words, 0, 1))",
}


@pytest.mark.parametrize("work", BUSY.values(), ids=BUSY)
def test_exit_while_daemon_threads_work(run_python, work):
    code = f"""
    import contextlib, threading, time, numpy as np, pyarrow as pa, tweeze as tw
    table, ids = np.ones(1 << 20), np.zeros((1 << 20, 1), int)
    words = pa.chunked_array([["elm"] * 100_000] * 2)
    has_worked = threading.Event()
    def repeat():
        while True:
            {work}
            has_worked.set()
    for _ in range(3):
        threading.Thread(target=repeat, daemon=True).start()
    has_worked.wait()
    time.sleep(0.05)
    print("done")
    """
    assert run_python(code) == "done"

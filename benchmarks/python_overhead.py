"""Times the Python package's import, first calls and tiny cached calls."""

import statistics
import subprocess
import sys

import numpy as np
import tweeze as tw
from data import Source
from timing import take_turn
from workloads import tiny

ROUNDS, TURN_SECONDS = 9, 0.02
IMPORTS = "import numpy as np, tweeze as tw"
COLD = {
    "import numpy": ("", "import numpy"),
    "import tweeze, with NumPy": ("", "import tweeze"),
    "first gather_nd": (IMPORTS, "tw.gather_nd(np.ones((9, 9), 'f4'), [[1, 2]])"),
    "first substr": (IMPORTS, "tw.substr(['Hello'], 1, 3)"),
    "first substr, UTF-8": (IMPORTS, "tw.substr(['Hello'], 1, 3, 'UTF8_CHAR')"),
    "first pack": (f"{IMPORTS}; cut = tw.substr(['Hello'], 1, 3)", "cut.pack()"),
}


def time_in_new_process(setup: str, statement: str) -> list[float]:
    """Returns the time that passed, and how much of it the thread was running."""
    code = f"""
import time
{setup}
wall, cpu = time.perf_counter(), time.thread_time()
{statement}
print(time.perf_counter() - wall, time.thread_time() - cpu)
"""
    output = subprocess.check_output([sys.executable, "-c", code])
    return [float(number) for number in output.split()]


def medians(rounds: list[list[float]]) -> list[float]:
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def main() -> None:
    for name, code in COLD.items():
        wall, cpu = medians([time_in_new_process(*code) for _ in range(ROUNDS)])
        print(f"{name:26} {wall * 1e3:6.0f} ms, {cpu * 1e3:.0f} ms of CPU time")

    problem = tiny(Source(scale=1))
    table, indices = problem.params, problem.indices
    rows, columns = problem.make_columns()
    assert np.array_equal(tw.gather_nd(table, indices), table[rows, columns])
    calls = lambda: tw.gather_nd(table, indices), lambda: table[rows, columns]
    ours, theirs = medians(
        [[take_turn(call, TURN_SECONDS) for call in calls] for _ in range(ROUNDS)]
    )
    print(
        f"{'tiny gather_nd':26} {ours * 1e6:6.2f} us, "
        f"{ours / theirs:.2f} times NumPy's {theirs * 1e6:.2f} us"
    )


if __name__ == "__main__":
    main()

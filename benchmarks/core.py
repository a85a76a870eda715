"""Times gather_nd beside NumPy and beside upstream MLIR's plain loops.

Indices are uniformly random, checks are on, and allocating the result counts.
Each time is the best of repeated calls. Every result is checked to be equal.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import stock_mlir
from data import Array, Shape, Source
from libraries import get_idioms
from problems import Gather
from timing import Call, time_best
from workloads import WORKLOADS

NAMES = ["points", "points-cached", "rows", "pixels"]
BESIDE_STOCK_MLIR = ["rows"]


def make_program(problem: Gather) -> str:
    """The first extent of each tensor is left dynamic."""

    def tensor(inner: Shape, element: str) -> str:
        return f"tensor<{'x'.join(['?', *map(str, inner), element])}>"

    params = tensor(problem.params.shape[1:], "f32")
    indices = tensor((problem.depth,), f"i{8 * problem.indices.itemsize}")
    result = tensor(problem.params.shape[problem.depth :], "f32")
    return f"""
      func.func @gather(%params: {params}, %indices: {indices}) -> {result} {{
        %0 = tweeze.gather_nd %params[%indices] : ({params}, {indices}) -> {result}
        return %0 : {result}
      }}"""


def time_tweeze(build: Path, program: Path, problem: Gather) -> tuple[float, Array]:
    """Returns milliseconds and the result."""
    command: list[str | Path] = [build / "bin/tweeze-run", program, "--benchmark"]
    for name, array in {"params": problem.params, "indices": problem.indices}.items():
        np.save(path := program.with_name(f"{name}.npy"), array)
        command += ["--input", path]
    command += ["--output", output := program.with_name("result.npy")]
    process = subprocess.run(command, capture_output=True, text=True, check=False)
    best = re.search(r"best ([\d.]+) ms", process.stderr)
    if process.returncode != 0 or not best:
        sys.exit(process.stderr)
    return float(best[1]), np.load(output)


def compare(
    name: str, build: Path, folder: Path, smoke: bool
) -> Iterator[tuple[str, float, float]]:
    """Yields each peer's name, its time and Tweeze's, in milliseconds."""
    problem = WORKLOADS[name].make(Source(scale=0.01 if smoke else 1))
    assert isinstance(problem, Gather)
    program = folder / "gather.mlir"
    program.write_text(make_program(problem))
    ours, result = time_tweeze(build, program, problem)

    def measure(call: Call) -> float:
        np.testing.assert_array_equal(np.asarray(call()), result, strict=True)
        return time_best(call, seconds=0 if smoke else 1) * 1000

    theirs, idiom = min((measure(i.call), i.name) for i in get_idioms("numpy", problem))
    yield f"NumPy ({idiom})", theirs, ours
    if name in BESIDE_STOCK_MLIR:
        stock = stock_mlir.compile_gather(build, program, result.ndim)
        theirs = measure(lambda: stock(problem.params, problem.indices))
        yield "stock MLIR", theirs, ours


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--only", nargs="+", choices=NAMES, default=NAMES)
    parser.add_argument("--smoke", action="store_true", help="use tiny inputs")
    options = parser.parse_args()

    cpus = len(os.sched_getaffinity(0))
    print(f"NumPy {np.__version__}, {cpus} CPUs, load {os.getloadavg()[0]:.2f}\n")
    print("| Workload | Peer | Peer, ms | Tweeze, ms | Ratio |")
    print("| --- | --- | --: | --: | --: |")
    for name in options.only:
        with tempfile.TemporaryDirectory() as folder:
            for peer, theirs, ours in compare(
                name, options.build, Path(folder), options.smoke
            ):
                figures = f"{theirs:.2f} | {ours:.2f} | {theirs / ours:.1f}x"
                print(f"| {name} | {peer} | {figures} |", flush=True)


if __name__ == "__main__":
    main()

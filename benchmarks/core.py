"""Times gather_nd beside NumPy and beside upstream MLIR's plain loops.

Indices are uniformly random, checks are on, and allocating the result counts.
Each time is the best of repeated calls. Every result is checked to be equal.
"""

import argparse
import math
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import stock_mlir
from stock_mlir import Array

Gather = Callable[[Array, Array], Array]


@dataclass(frozen=True)
class Workload:
    params_shape: tuple[int, ...]
    count: int
    depth: int
    index_bits: int
    beside_stock_mlir: bool = False

    def make_inputs(self, shrink: int) -> tuple[Array, Array]:
        random = np.random.default_rng(0)
        shape = (max(self.params_shape[0] // shrink, 1), *self.params_shape[1:])
        indices = random.integers(
            shape[: self.depth], size=(self.count // shrink, self.depth)
        )
        return random.random(shape, np.float32), indices.astype(f"int{self.index_bits}")

    def make_program(self) -> str:
        """The first extent of each tensor is left dynamic."""

        def tensor(inner: tuple[int, ...], element: str) -> str:
            return f"tensor<{'x'.join(['?', *map(str, inner), element])}>"

        params = tensor(self.params_shape[1:], "f32")
        indices = tensor((self.depth,), f"i{self.index_bits}")
        result = tensor(self.params_shape[self.depth :], "f32")
        return f"""
          func.func @gather(%params: {params}, %indices: {indices}) -> {result} {{
            %0 = tweeze.gather_nd %params[%indices] : ({params}, {indices}) -> {result}
            return %0 : {result}
          }}"""


WORKLOADS = {
    "points": Workload((4096, 4096), 4_000_000, 2, 64),
    "points-cached": Workload((256, 256), 4_000_000, 2, 32),
    "rows": Workload((1_000_000, 64), 200_000, 1, 64, beside_stock_mlir=True),
    "pixels": Workload((8, 512, 512, 3), 2_000_000, 3, 32),
}


def take_flat(params: Array, flat: Array, depth: int) -> Array:
    return np.take(params.reshape(-1, *params.shape[depth:]), flat, axis=0)


def fancy_index(params: Array, indices: Array) -> Array:
    return np.asarray(params[tuple(indices.T)])


def take_raveled(params: Array, indices: Array) -> Array:
    depth = indices.shape[1]
    flat = np.ravel_multi_index(tuple(indices.T), params.shape[:depth])
    return take_flat(params, np.asarray(flat), depth)


def take_computed(params: Array, indices: Array) -> Array:
    """Checks only the flat index, and so does less than the others."""
    flat, *others = indices.T
    for column, extent in zip(others, params.shape[1:], strict=False):
        flat = flat * extent
        flat += column
    return take_flat(params, flat, indices.shape[1])


NUMPY_IDIOMS: list[Gather] = [fancy_index, take_raveled, take_computed]


def time_tweeze(
    build: Path, program: Path, params: Array, indices: Array
) -> tuple[float, Array]:
    """Returns milliseconds and the result."""
    command: list[str | Path] = [build / "bin/tweeze-run", program, "--benchmark"]
    for name, array in {"params": params, "indices": indices}.items():
        np.save(path := program.with_name(f"{name}.npy"), array)
        command += ["--input", path]
    command += ["--output", output := program.with_name("result.npy")]
    process = subprocess.run(command, capture_output=True, text=True, check=False)
    best = re.search(r"best ([\d.]+) ms", process.stderr)
    if process.returncode != 0 or not best:
        sys.exit(process.stderr)
    return float(best[1]), np.load(output)


def time_peer(
    gather: Gather, params: Array, indices: Array, expected: Array, seconds: float
) -> float:
    """Returns milliseconds, measured as tweeze-run measures them."""
    np.testing.assert_array_equal(gather(params, indices), expected, strict=True)
    best, calls, first = math.inf, 0, time.perf_counter()
    while calls < 5 or time.perf_counter() - first < seconds:
        start = time.perf_counter()
        gather(params, indices)
        best = min(best, time.perf_counter() - start)
        calls += 1
    return best * 1000


def compare(
    workload: Workload, build: Path, folder: Path, smoke: bool
) -> Iterator[tuple[str, float, float]]:
    """Yields each peer's name, its time and Tweeze's."""
    params, indices = workload.make_inputs(shrink=100 if smoke else 1)
    program = folder / "gather.mlir"
    program.write_text(workload.make_program())
    ours, result = time_tweeze(build, program, params, indices)

    def measure(gather: Gather) -> float:
        return time_peer(gather, params, indices, result, seconds=0 if smoke else 1)

    theirs, idiom = min((measure(idiom), idiom.__name__) for idiom in NUMPY_IDIOMS)
    yield f"NumPy ({idiom})", theirs, ours
    if workload.beside_stock_mlir:
        stock = stock_mlir.compile_gather(build, program, result.ndim)
        yield "stock MLIR", measure(stock), ours


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--only", nargs="+", choices=WORKLOADS, default=WORKLOADS)
    parser.add_argument("--smoke", action="store_true", help="use tiny inputs")
    options = parser.parse_args()

    cpus = len(os.sched_getaffinity(0))
    print(f"NumPy {np.__version__}, {cpus} CPUs, load {os.getloadavg()[0]:.2f}\n")
    print("| Workload | Peer | Peer, ms | Tweeze, ms | Ratio |")
    print("| --- | --- | --: | --: | --: |")
    for name in options.only:
        with tempfile.TemporaryDirectory() as folder:
            for peer, theirs, ours in compare(
                WORKLOADS[name], options.build, Path(folder), options.smoke
            ):
                figures = f"{theirs:.2f} | {ours:.2f} | {theirs / ours:.1f}x"
                print(f"| {name} | {peer} | {figures} |", flush=True)


if __name__ == "__main__":
    main()

"""The baseline that Tweeze's CPU pipeline is measured against: the same linalg,
through upstream's bufferization, its plain loops and LLVM's -O3."""

import ctypes
import re
import subprocess
import weakref
from collections.abc import Callable
from pathlib import Path

import numpy as np
from data import Array

PASSES = [
    "--canonicalize",
    "--cse",
    "--one-shot-bufferize=bufferize-function-boundaries "
    "function-boundary-type-conversion=identity-layout-map",
    "--buffer-deallocation-pipeline",
    "--convert-bufferization-to-memref",
    "--convert-linalg-to-loops",
    "--expand-strided-metadata",
    "--lower-affine",
    "--convert-scf-to-cf",
    "--llvm-request-c-wrappers",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
]


def run(*command: str | Path, stdin: str = "") -> str:
    return subprocess.check_output(command, input=stdin, text=True)


def get_cmake_path(build: Path, variable: str) -> Path:
    cache = (build / "CMakeCache.txt").read_text()
    return Path(re.findall(rf"^{variable}:\w+=(.*)$", cache, re.MULTILINE)[0])


def build_library(build: Path, program: Path) -> ctypes.CDLL:
    tools = get_cmake_path(build, "LLVM_DIR").parents[2] / "bin"
    triple = run(tools / "llvm-config", "--host-target").strip()
    tuning = ["-O3", f"-mtriple={triple}", "-mcpu=native", "-relocation-model=pic"]
    code, library = program.with_suffix(".o"), program.with_suffix(".so")

    ir = run(build / "bin/tweeze-opt", "--convert-tweeze-to-linalg", program)
    ir = run(tools / "mlir-opt", *PASSES, stdin=ir)
    ir = run(tools / "mlir-translate", "--mlir-to-llvmir", stdin=ir)
    ir = run(tools / "opt", *tuning, "-S", stdin=ir)
    run(tools / "llc", *tuning, "-filetype=obj", "-o", code, stdin=ir)
    run(get_cmake_path(build, "CMAKE_C_COMPILER"), "-shared", code, "-o", library)
    return ctypes.CDLL(str(library))


def describe(array: Array) -> ctypes.Array[ctypes.c_int64]:
    """Returns a memref: two pointers, an offset, the extents and the strides."""
    strides = [stride // array.itemsize for stride in array.strides]
    fields = [array.ctypes.data, array.ctypes.data, 0, *array.shape, *strides]
    return (ctypes.c_int64 * len(fields))(*fields)


def compile_gather(
    build: Path, program: Path, result_rank: int
) -> Callable[[Array, Array], Array]:
    """Compiles @gather, whose results are a tensor and then the status."""
    function = build_library(build, program)["_mlir_ciface_gather"]
    free = ctypes.CDLL(None).free
    free.argtypes = [ctypes.c_void_p]
    status_start = 3 + 2 * result_rank

    def gather(params: Array, indices: Array) -> Array:
        results = (ctypes.c_int64 * (status_start + 5))()
        function(results, describe(params), describe(indices))
        status_buffer, status = results[status_start : status_start + 2]
        if ctypes.c_int64.from_address(status).value != 0:
            raise RuntimeError("the baseline reported a failure")
        free(status_buffer)

        shape = results[3 : 3 + result_rank]
        size = int(np.prod(shape)) * params.itemsize
        memory = (ctypes.c_char * size).from_address(results[1])
        weakref.finalize(memory, free, results[0])
        return np.frombuffer(memoryview(memory), params.dtype).reshape(shape)

    return gather

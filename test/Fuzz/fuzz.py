"""Compares compiled random programs with a plain reference; see README.md."""

import argparse
import collections
import ctypes
import mmap
import multiprocessing
import os
import random
import re
import subprocess
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "Conformance"))

import numpy as np
import tweeze as tw
from data import Draw
from generator import generate
from program import SYMBOLS, FailureError, UndefinedError
from tweeze._arrays.spans import from_parts

NUM_INPUTS = 12
MAX_ELEMENTS = 2000
LARGE_ELEMENTS = 300_000
SECONDS_PER_RUN = 300
KINDS = {tw.InvalidArgumentError: "bad_element", ValueError: "invalid_shape"}

Failure = collections.namedtuple("Failure", "kind op line position")

_mprotect = ctypes.CDLL(None).mprotect
_mprotect.argtypes = [ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int]


def fence(array, at_end):
    """Returns a read-only copy with an inaccessible page on one side."""
    if array.dtype == object:
        return fence_strings(array, at_end)
    page = mmap.PAGESIZE
    size = -(-array.nbytes // page) * page
    memory = np.frombuffer(mmap.mmap(-1, size + 2 * page), np.uint8)
    start = page + (size - array.nbytes if at_end else 0)
    copy = memory[start : start + array.nbytes].view(array.dtype).reshape(array.shape)
    copy[...] = array
    _mprotect(memory.ctypes.data, len(memory), 0)
    _mprotect(memory.ctypes.data + page, size, mmap.PROT_READ)
    return copy


def fence_strings(array, at_end):
    offsets = np.cumsum([0, *map(len, array.flat)])
    data = np.frombuffer(b"".join(array.flat), np.uint8)
    spans = [part.reshape(array.shape) for part in (offsets[:-1], offsets[1:])]
    parts = [fence(part, at_end) for part in (*spans, data)]
    return tw.Strings._wrap(from_parts(parts, is_text=False))


def lay_out(program, arguments, at_end):
    """Strided arguments go column by column, and backwards."""
    for value, array in zip(program.arguments, arguments, strict=True):
        if value in program.strided and array.ndim:
            yield np.flip(fence(np.flip(array).T, at_end).T)
        else:
            yield fence(array, at_end)


def describe(arrays):
    """Returns something that is equal for equal results, with NaNs or not."""
    return [(str(array.dtype), array.shape, repr(array.tolist())) for array in arrays]


def call(function, arguments):
    try:
        results = function(*arguments)
    except (tw.InvalidArgumentError, ValueError) as error:
        site = re.match(r"op:(\d+):1: ([\w.]+): ", str(error))
        if not site:
            raise
        position = getattr(error, "position", -1)
        return Failure(KINDS[type(error)], site[2], int(site[1]), position)
    return describe(
        result.as_bytes().to_numpy() if isinstance(result, tw.Strings) else result
        for result in (results if isinstance(results, tuple) else [results])
    )


def expect(program, arguments, sizes):
    try:
        return describe(program.evaluate(arguments, sizes))
    except FailureError as error:
        kind = "invalid_shape" if error.kind == "invalid_shape" else "bad_element"
        return Failure(kind, error.op, error.line, error.position)


def draw_arguments(program, draw):
    return [np.asarray(fill(draw)) for fill in program.arguments.values()]


def compare_with_reference(seed, device, opt=None):
    """Returns how many inputs had each sort of outcome."""
    program = generate(seed)
    program.default_mode = "error" if device == "cpu" else "zero"
    source = str(program)
    if opt:
        command = [opt, "--canonicalize", "--inline", "--mlir-print-debuginfo"]
        source = subprocess.check_output(command, input=source, text=True)
        # Upstream folds x - x and x ^ x to a constant even of dynamic shape.
        if re.search(r"dense<\w+> : tensor<[\dx]*\?", source):
            return {}
    function = tw.compile(source, device).main

    rng, counts = random.Random(seed), collections.Counter()
    for number in range(NUM_INPUTS):
        sizes = {name: rng.choice([0, 1, 1, 2, 2, 3, 3, 4, 7, 19]) for name in SYMBOLS}
        if program.count_elements(sizes) > MAX_ELEMENTS:
            sizes = {name: min(size, 2) for name, size in sizes.items()}
        draw = Draw([seed, number], sizes, [0, 0, 0.02, 0.2][number % 4])
        draw.may_spoil_shapes = number % 3 == 2
        arguments = draw_arguments(program, draw)
        try:
            expected = expect(program, arguments, sizes)
        except UndefinedError:
            continue
        has_failed = isinstance(expected, Failure)
        # Upstream's canonicalization takes a bad slice or reshape as undefined.
        if opt and has_failed and expected.op.startswith("tensor."):
            continue
        found = call(function, lay_out(program, arguments, rng.random() < 0.7))
        assert found == expected, f"{arguments=}\n{expected=}\n{found=}"
        counts["inputs that fail" if has_failed else "inputs that succeed"] += 1
    return counts


def run_large(seed, num_threads):
    """Returns the outcomes of inputs that are too large for the reference."""
    os.environ["TWEEZE_NUM_THREADS"] = str(num_threads)
    program = generate(seed)
    sizes = dict.fromkeys(SYMBOLS, 2)
    for name in random.Random(seed).sample(SYMBOLS, len(SYMBOLS)):
        while sizes[name] < LARGE_ELEMENTS > program.count_elements(sizes):
            sizes[name] = sizes[name] * 3 // 2
    if program.count_elements(sizes) < LARGE_ELEMENTS:
        return None
    function = tw.compile(str(program)).main
    inputs = [draw_arguments(program, Draw(seed, sizes, rate)) for rate in [0, 1e-4]]
    return [call(function, lay_out(program, each, at_end=True)) for each in inputs]


def isolate(function, *arguments):
    """Calls `function` in a child, which may crash, and which has its own threads."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=lambda: sender.send(function(*arguments)))
    child.start()
    sender.close()
    try:
        if not receiver.poll(SECONDS_PER_RUN):
            child.kill()
        return receiver.recv()
    except EOFError:
        child.join()
        raise AssertionError(f"ended with status {child.exitcode}") from None
    finally:
        child.join()


def compare_thread_counts(seed):
    one = isolate(run_large, seed, 1)
    if one is None:
        return {}
    assert one == isolate(run_large, seed, 4), "one thread and several disagree"
    return {"large inputs": len(one)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--opt", required=True, help="the path of tweeze-opt")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=50, help="how many programs")
    parser.add_argument("--all-ways", action="store_true", help="run each in every way")
    parser.add_argument("--print", action="store_true", help="only print the programs")
    parser.add_argument("--no-guards", action="store_true", help="do not fence results")
    options = parser.parse_args()

    # Each way, and the period of the seeds that take it.
    ways = {
        "cpu": (1, lambda s: isolate(compare_with_reference, s, "cpu")),
        "canonical": (
            3,
            lambda s: isolate(compare_with_reference, s, "cpu", options.opt),
        ),
        "cuda-sim": (4, lambda s: isolate(compare_with_reference, s, "cuda-sim")),
        "threads": (11, compare_thread_counts),
    }
    counts, num_failed = collections.Counter(), 0
    for seed in range(options.first, options.first + options.count):
        if options.print:
            print(generate(seed))
            continue
        if not options.no_guards:
            # Each child reads this when it first allocates.
            os.environ["TWEEZE_INTERNAL_GUARD"] = "back" if seed % 5 else "front"
        for name, (period, check) in ways.items():
            if seed % period and not options.all_ways:
                continue
            try:
                outcomes = check(seed)
            except AssertionError as error:
                print(f"seed {seed}, {name}: {error}", flush=True)
                num_failed += 1
                break
            counts.update({**outcomes, name: int(bool(outcomes))})
    if not options.print:
        print(", ".join(f"{name}: {count}" for name, count in sorted(counts.items())))
        print(f"{options.count - num_failed} passed, {num_failed} failed")
    return num_failed != 0


if __name__ == "__main__":
    sys.exit(main())

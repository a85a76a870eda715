"""Runs libFuzzer on each parser in turn; see docs/testing.md."""

import argparse
import io
import json
import subprocess
import sys
from pathlib import Path

import numpy as np

TARGETS = ["npy", "json", "text", "import", "arrow"]
# In the order of ElementType. Two raw bytes stand for bf16.
DTYPES = "? i1 i2 i4 i8 u1 u2 u4 u8 f2 V2 f4 f8 c8 c16 U4".split()  # noqa: SIM905
WORDS = ["", "a\tb", "fjä", "語🙂"]
TOKENS = {
    "npy": ["'descr'", "'shape'", "True", "'>U1'", "'|S2'", "0,", "4294967296,"],
    "json": ['{"hex": "ff"}', "\\ud83d\\ude42", "NaN", "-Infinity", "1e-320", "[]"],
    "text": ["# ", ";", "\r\n", '"', "nan", "inf", "1e308", "18446744073709551615"],
}


def make_files(target, array):
    """Yields `array` in each of the format's spellings."""
    if target == "npy":
        swapped = array.astype(array.dtype.newbyteorder())
        for version, each in [((1, 0), array), ((2, 0), array.T), ((3, 0), swapped)]:
            file = io.BytesIO()
            np.lib.format.write_array(file, each, version)
            yield file.getvalue()
        return
    if array.dtype.kind == "V":
        array = array.view("u2")
    if target == "json":
        text = json.dumps(array.tolist(), default=lambda z: [z.real, z.imag])
    else:
        rows = array.reshape(len(array) if array.ndim else 1, -1)
        text = "".join(" ".join(map(str, row)) + "\n" for row in rows)
    for encoding in ["utf-8", "utf-16", "utf-32"]:
        yield text.encode(encoding)


def make_seeds(target):
    """Yields inputs as Format.cpp reads them, or else lists of choices."""
    if target not in TOKENS:
        rng = np.random.default_rng(0)
        yield from (rng.bytes(size) for size in range(8, 400))
        return
    for number, dtype in enumerate(DTYPES):
        values = np.array(WORDS) if dtype == "U4" else np.array([0, 1, 2.5, 100])
        values = values.astype("u2" if dtype == "V2" else dtype).view(dtype)
        for rank in range(4):
            for file in make_files(target, np.resize(values, [2] * rank)):
                yield bytes([number, rank]) + file


def fuzz(target, build, seconds, flags):
    folder = build / "fuzz" / target
    corpus = folder / "corpus"
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(make_seeds(target)):
        (corpus / f"seed-{number}").write_bytes(seed)
    command = [build / "bin" / f"tweeze-fuzz-{target}", corpus]
    if target in TOKENS:
        words = ("".join(f"\\x{b:02x}" for b in t.encode()) for t in TOKENS[target])
        (folder / "tokens").write_text("".join(f'"{word}"\n' for word in words))
        command.append(f"-dict={folder / 'tokens'}")
    else:
        # These keep caches, so each input would start a search for leaks. The one
        # at exit is enough.
        command += ["-detect_leaks=0", "-max_len=400"]
    command += [f"-max_total_time={seconds}", f"-artifact_prefix={folder}/"]
    command += ["-timeout=60", "-verbosity=0", "-print_funcs=0"]
    command += ["-print_final_stats=1", *flags]
    print(f"== {target}", flush=True)
    return subprocess.call(command) == 0


def main():
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--seconds", type=int, required=True, help="for each target")
    parser.add_argument("--only", nargs="*", choices=TARGETS)
    parser.add_argument("--flags", default="", help="more of libFuzzer's own")
    options = parser.parse_args()
    passed = [
        fuzz(target, options.build, options.seconds, options.flags.split())
        for target in options.only or TARGETS
    ]
    print(f"{sum(passed)} passed, {passed.count(False)} failed")
    return not all(passed)


if __name__ == "__main__":
    sys.exit(main())

"""Runs test suites one after another, and closes with their summed counts.

A suite is "NAME: COMMAND". The command either writes JUnit XML to the path that
replaces {junit}, or ends its output with "N passed, N failed".
"""

import argparse
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

CLOSING_LINE = re.compile(r"(\d+) passed, (\d+) failed(?:, (\d+) skipped)?")


@dataclass
class Counts:
    passed: int = 0
    failed: int = 0
    skipped: int = 0

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(
            self.passed + other.passed,
            self.failed + other.failed,
            self.skipped + other.skipped,
        )

    def __str__(self) -> str:
        skipped = f", {self.skipped} skipped" if self.skipped else ""
        return f"{self.passed} passed, {self.failed} failed{skipped}"


def count_junit(report: Path) -> Counts:
    counts = Counts()
    try:
        root = ElementTree.parse(report)
    except (OSError, ElementTree.ParseError):
        return counts
    for case in root.iter("testcase"):
        outcomes = {child.tag for child in case}
        if outcomes & {"failure", "error"}:
            counts.failed += 1
        elif "skipped" in outcomes or case.get("status") == "disabled":
            counts.skipped += 1
        else:
            counts.passed += 1
    return counts


def run_with_junit(command: str) -> tuple[int, Counts]:
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "junit.xml")
        status = subprocess.call(command.replace("{junit}", str(report)), shell=True)
        return status, count_junit(report)


def run_with_closing_line(command: str) -> tuple[int, Counts]:
    line = ""
    with subprocess.Popen(
        command, shell=True, stdout=subprocess.PIPE, text=True, errors="replace"
    ) as process:
        assert process.stdout is not None
        for line in process.stdout:
            print(line, end="", flush=True)
    match = CLOSING_LINE.fullmatch(line.strip())
    counts = Counts(*map(int, match.groups("0"))) if match else Counts()
    return process.returncode, counts


def run_suite(name: str, command: str) -> Counts:
    """Counts a suite that crashed or found no test as one failure more."""
    print(f"== {name}", flush=True)
    run = run_with_junit if "{junit}" in command else run_with_closing_line
    status, counts = run(command)
    if status != 0 and not counts.failed:
        print(f"{name} exited with status {status}")
        counts.failed += 1
    elif counts == Counts():
        print(f"{name} ran no test")
        counts.failed += 1
    return counts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="+", metavar="SUITE")
    parser.add_argument("--only", nargs="*", default=[], metavar="NAME")
    options = parser.parse_args()
    suites = dict(suite.split(": ", 1) for suite in options.suites)
    if unknown := set(options.only) - set(suites):
        parser.error(f"no suite is named {min(unknown)}; try {', '.join(suites)}")

    results = {name: run_suite(name, suites[name]) for name in options.only or suites}
    print("== summary")
    for name, counts in results.items():
        print(f"{name}: {counts}")
    total = sum(results.values(), Counts())
    print(total)
    return 1 if total.failed else 0


if __name__ == "__main__":
    sys.exit(main())

"""The snippets of the manual that need TensorFlow or IREE."""

import sys
from pathlib import Path

import manual


def test_tensorflow():
    [snippet] = manual.find("python", heavy=True)
    names = {}
    exec(snippet.text, names)
    assert names["compiled"]([[0]]).tolist() == ["fjä"]


def test_iree(tmp_path):
    [snippet] = manual.find("sh", heavy=True)
    manual.run_shell(snippet.text, tmp_path, Path(sys.executable).parent)
    assert (tmp_path / "prefixes.vmfb").stat().st_size

import doctest
from pathlib import Path

import pytest


@pytest.mark.parametrize("page", ["python.md", "jit.md"])
def test_manual(page):
    manual = (Path(__file__).parents[2] / "docs" / page).read_text("utf-8")
    session = manual.replace("```", "")
    test = doctest.DocTestParser().get_doctest(session, {}, page, None, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test)
    assert (failed, attempted > 5) == (0, True)

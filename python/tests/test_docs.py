import doctest
from pathlib import Path


def test_manual():
    manual = (Path(__file__).parents[2] / "docs/python.md").read_text("utf-8")
    session = manual.replace("```", "")
    test = doctest.DocTestParser().get_doctest(session, {}, "python.md", None, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test)
    assert (failed, attempted > 10) == (0, True)

"""The manual's snippets run, and its links lead somewhere."""

import doctest
import re

import manual
import pytest
import tweeze as tw
from manual import PAGES, ROOT

needs_tools = pytest.mark.skipif(
    not (ROOT / "build/bin/tweeze-compile").exists(), reason="needs build/bin"
)
SESSIONS = manual.find("pycon")
# The others build or test Tweeze, as CI does.
SCRIPTS = [x for x in manual.find("sh") if re.match("tweeze-|mlir-opt|cat ", x.text)]


def each(snippets):
    assert snippets
    return pytest.mark.parametrize("snippet", snippets, ids=str)


@pytest.mark.parametrize(
    "page", sorted({x.page for x in SESSIONS}), ids=lambda x: x.name
)
def test_python_session(page):
    session = "\n".join(x.text for x in SESSIONS if x.page == page)
    test = doctest.DocTestParser().get_doctest(session, {}, page.name, None, 0)
    assert not doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test).failed


@each(manual.find("python"))
def test_python_prints_its_comments(snippet, capsys):
    exec(snippet.text, {})
    expected = re.findall(r"^print\(.*  # (.*)", snippet.text, re.M)
    assert capsys.readouterr().out.splitlines() == expected


@each(manual.find("mlir"))
def test_mlir_compiles(snippet):
    """Each value that is not defined becomes an argument, of the type it is used at."""
    defined = re.findall(r"%\w+(?=[%\w, ]* = )", snippet.text)
    types = {x: "none" for x in re.findall(r"%\w+", snippet.text) if x not in defined}
    while True:
        arguments = ", ".join(map(": ".join, types.items()))
        try:
            tw.compile(f"func.func @f({arguments}) {{\n{snippet.text}return\n}}")
            return
        except tw.CompileError as error:
            use = re.search(r"value '(%\w+)' expects .*: '(.+)' vs 'none'", str(error))
            if not use:
                raise
            types[use[1]] = use[2]


@needs_tools
@each(SCRIPTS)
def test_commands_succeed(snippet, tmp_path):
    manual.run_shell(snippet.text, tmp_path)


@needs_tools
@each(manual.find("console"))
def test_commands_print_what_is_shown(snippet, tmp_path):
    command = re.compile(r"^\$ ((?:.*\\\n)*.*\n)", re.M)
    printed = manual.run_shell("".join(command.findall(snippet.text)), tmp_path)
    assert printed == command.sub("", snippet.text)


@each(manual.find("c", "cpp", "cmake"))
def test_code_is_from_an_example(snippet):
    """The lit suite builds and runs those."""
    examples = [x.read_text("utf-8") for x in ROOT.glob("examples/**/*.[ct]*")]
    assert " ".join(snippet.text.split()) in " ".join("".join(examples).split())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_make_targets_exist(page):
    text = page.read_text("utf-8")
    for path, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", text):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.M)
            assert anchor in [
                re.sub(r"[^\w -]", "", x).replace(" ", "-") for x in titles
            ]
    targets = re.findall(r"^([\w-]+):", (ROOT / "Makefile").read_text(), re.M)
    assert set(re.findall(r"(?:^|`)make ([a-z][\w-]*)", text, re.M)) <= set(targets)

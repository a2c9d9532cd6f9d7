"""The examples in the manual and in the docstrings do what they show."""

import doctest
import re
from pathlib import Path
from typing import Any

import irscore


def test_manual() -> None:
    page = Path("docs/python.md").read_text()
    names: dict[str, Any] = {}
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
    for language, code in re.findall(r"^```(python|pycon)\n(.*?)^```", page, re.M | re.S):
        if language == "python":
            exec(code, names)
        else:
            test = doctest.DocTestParser().get_doctest(code, names, "python.md", None, 0)
            runner.run(test, clear_globs=False)
            names = test.globs
    assert runner.tries > 10 and runner.failures == 0


def test_docstrings() -> None:
    results = doctest.testmod(irscore)
    assert results.attempted > 0 and results.failed == 0

"""Running programs, and reducing those that a compiler gets wrong."""

from pathlib import Path

import pytest

import irscore

UNDEFINED = Path("fixtures/programs/overflow.ll")
DIVIDES = "define i32 @main() { %a = add i32 2, 3  %b = sdiv i32 -9, %a  ret i32 %b }"


def test_an_undefined_program_is_refused_with_its_line() -> None:
    with pytest.raises(irscore.Error) as refusal:
        irscore.run(UNDEFINED)
    assert (refusal.value.kind, refusal.value.line) == ("undefined", 7)
    with pytest.raises(irscore.Error, match="^7:3: the output depends on poison"):
        irscore.reduce(UNDEFINED, bool, defined=True)


def test_wrong_code_stays_wrong_and_defined() -> None:
    def compile_and_run(text: str) -> tuple[bytes, int]:
        run = irscore.run(text.replace("sdiv", "udiv"))
        return run.stdout, run.status

    reduced = irscore.reduce_wrong_code(DIVIDES, compile_and_run)
    assert irscore.score(reduced) < irscore.score(DIVIDES)
    assert irscore.run(reduced).status != compile_and_run(reduced)[1]

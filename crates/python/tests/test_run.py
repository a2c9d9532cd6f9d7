"""Running programs, and reducing those that a compiler gets wrong."""

from pathlib import Path

import pytest

import irscore

UNDEFINED = Path("fixtures/programs/overflow.ll")
DIVIDES = "define i32 @main() { %a = add i32 2, 3  %b = sdiv i32 -9, %a  ret i32 %b }"


def test_an_undefined_program_is_refused_with_its_line() -> None:
    for attempt in [irscore.run, lambda it: irscore.reduce(it, bool, defined=True)]:
        with pytest.raises(irscore.Error) as refusal:
            attempt(UNDEFINED)
        assert (refusal.value.kind, refusal.value.line) == ("undefined", 7)


def test_wrong_code_stays_wrong_and_defined() -> None:
    def compile_and_run(text: str) -> tuple[bytes, int]:
        run = irscore.run(text.replace("sdiv", "udiv"))
        return run.stdout, run.status

    reduced = irscore.reduce_wrong_code(DIVIDES, compile_and_run)
    assert irscore.score(reduced) < irscore.score(DIVIDES)
    assert irscore.run(reduced).status != compile_and_run(reduced)[1]

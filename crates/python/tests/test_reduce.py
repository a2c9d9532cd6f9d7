"""Reducing with a callback."""

import signal
from pathlib import Path

import pytest

import irscore

BEFORE = Path("fixtures/demo/before.ll")


def test_every_candidate_is_valid_and_the_result_is_as_small_as_llvm_reduce_s() -> None:
    def is_interesting(candidate: str) -> int:
        assert irscore.verify(candidate) == []
        return candidate.count(" sdiv ")

    reduced = irscore.reduce(BEFORE, is_interesting)
    assert " sdiv " in reduced and irscore.score(reduced).score <= 21


def test_ctrl_c_comes_out_with_the_best_so_far() -> None:
    # A shell starts a background job with Ctrl-C ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    kept: list[str] = []

    def is_interesting(candidate: str) -> bool:
        if len(kept) == 3:
            signal.raise_signal(signal.SIGINT)
        if " sdiv " in candidate:
            kept.append(candidate)
        return " sdiv " in candidate

    with pytest.raises(KeyboardInterrupt) as caught:
        irscore.reduce(BEFORE, is_interesting)
    assert vars(caught.value)["best"] == kept[-1]


def test_an_exception_comes_out_as_itself() -> None:
    with pytest.raises(ZeroDivisionError):
        irscore.reduce(BEFORE, lambda _: 1 // 0)


def test_an_input_that_is_not_interesting_is_an_error() -> None:
    with pytest.raises(irscore.Error) as caught:
        irscore.reduce(BEFORE, lambda _: False)
    assert caught.value.kind == "uninteresting"

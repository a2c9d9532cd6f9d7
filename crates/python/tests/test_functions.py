"""The functions that give plain data. Scores are llvm-reduce's."""

import pickle
import subprocess
import sys
from pathlib import Path

import pytest

import irscore

ADD = "define i32 @f(i32 %x) { %y = add nsw i32 %x, 1  ret i32 %y }"
ZERO = "define i32 @f(i32 %x) { ret i32 0 }"
MIR = Path("fixtures/mir/read/blocks.mir")
BITCODE = Path("crates/c/tests/add.bc")


def test_each_sort_of_source_gives_the_same_score() -> None:
    data = ADD.encode()
    sources: list[irscore.Source] = [ADD, data, bytearray(data), BITCODE, irscore.parse(ADD)]
    assert [irscore.score(source).score for source in sources] == [22] * 5
    assert irscore.score("\ufeff; \udcff\r\n" + ADD).score == 22


def test_a_str_is_never_a_path() -> None:
    with pytest.raises(irscore.Error):
        irscore.score(str(BITCODE))
    with pytest.raises(FileNotFoundError):
        irscore.score(Path("missing.ll"))
    with pytest.raises(TypeError):
        irscore.score(3)  # type: ignore[arg-type]


def test_a_report_is_plain_data() -> None:
    report = irscore.score(ADD + "\ndeclare void @g()", llvm=19)
    assert report.functions == [
        irscore.FunctionScore("f", 22, 1, False),
        irscore.FunctionScore("g", 1, 0, True),
    ]
    assert (report.llvm, report.parts["flags"], sum(report.parts.values())) == ("19", 1, 23)
    assert {pickle.loads(pickle.dumps(report))} == {report}


def test_reports_are_ordered_by_score_residual_and_size() -> None:
    texts = ["declare void @f()", "declare void @longer()", "declare void @f(i8)", ADD]
    reports = [irscore.score(text) for text in texts]
    assert sorted(reversed(reports)) == reports
    assert reports[0] <= reports[0] < reports[1] and reports[3] > reports[2] >= reports[2]
    assert (irscore.score(MIR).input, irscore.score(MIR).score) == ("mir", 28)
    with pytest.raises(TypeError, match="different scales"):
        assert irscore.score(MIR) < reports[0]


def test_errors_have_a_kind_and_a_place_and_pickle() -> None:
    with pytest.raises(irscore.Error) as caught:
        irscore.score("define void @f() {\n  oops\n}")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.kind, error.line, error.column, error.bit) == ("malformed", 2, 3, None)
    assert str(error) == f"2:3: {error.message}"
    with pytest.raises(irscore.Error, match="^bit ") as caught:
        irscore.score(BITCODE.read_bytes()[:200])
    assert caught.value.line is None
    with pytest.raises(ValueError, match="llvm: expected one of"):
        irscore.score(ADD, llvm=15)


def test_a_piece_is_not_exact() -> None:
    piece = "define void @f() { call void @g()  ret void }"
    report = irscore.score(piece, incomplete=True)
    assert not report.exact and report.notes[0].line == 1
    with pytest.raises(irscore.Error) as caught:
        irscore.score(piece, incomplete=True, strict=True)
    assert caught.value.kind == "unsupported"


def test_verify_lists_the_problems() -> None:
    invalid = "define i8 @f() {\n  %a = add i8 %a, 1\n  ret i8 %a\n}"
    assert irscore.verify(ADD) == []
    assert [problem.line for problem in irscore.verify(invalid)] == [2]
    with pytest.raises(irscore.Error) as caught:
        irscore.parse(invalid)
    assert caught.value.kind == "invalid"


def test_diff_pairs_functions() -> None:
    diff = irscore.diff(ADD, ZERO + "\ndeclare void @g()")
    assert (diff.delta, diff.parts["flags"]) == (-17, -1)
    assert diff.functions == [
        irscore.FunctionDiff("f", "changed", 22, 4, -18),
        irscore.FunctionDiff("g", "added", None, 1, 1),
    ]


def test_properties_and_counts_have_a_row_for_each_definition() -> None:
    [properties] = irscore.properties(ADD + "\ndeclare void @g()")
    assert (properties["name"], properties["TotalInstructionCount"]) == ("f", 2)
    [counts] = irscore.counts(ADD)
    assert {key: value for key, value in counts.items() if value} == {
        "name": "f",
        "blocks": 1,
        "instructions": 2,
        "add": 1,
        "ret": 1,
    }


def test_remarks_are_the_same_in_both_forms() -> None:
    remarks = irscore.remarks(Path("fixtures/remarks/read/clang.22.yaml"))
    assert remarks == irscore.remarks(Path("fixtures/remarks/read/clang.22.bitstream"))
    [missed] = [remark for remark in remarks if remark.kind == "Missed"]
    assert (missed.pass_name, missed.line, missed.args[0]) == ("inline", 11, ("Callee", "external"))
    with pytest.raises(irscore.Error, match="^2:1: "):
        irscore.remarks("--- !Passed\nBad: key\n")


def test_the_command_is_installed() -> None:
    command = [str(Path(sys.executable).with_name("irscore")), "score", "--total", "-"]
    run = subprocess.run(command, input=ADD, capture_output=True, text=True)
    assert (run.returncode, run.stdout) == (0, "22\n")
    assert subprocess.run(command, input=b"oops", capture_output=True).returncode == 3

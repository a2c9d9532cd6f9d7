"""Scores, verifies, edits and reduces LLVM IR, without LLVM.

    >>> import irscore
    >>> irscore.score("define i32 @f(i32 %x) { ret i32 0 }").score
    4

A source is text, `bytes` of text or bitcode, a `Path`, or a `Module`. A `str` is never a path.
`llvm` is the release to agree with, from 16 to 23. With none, a module is read as 22 unless it was
written for a later release. Input that is refused raises `Error`.
"""

from collections.abc import Callable
from os import PathLike
from typing import TypeAlias

from . import _native
from ._error import Error
from ._native import (
    Block,
    Checkpoint,
    Extra,
    Function,
    Global,
    Instruction,
    Module,
    Operand,
    Parameter,
)
from ._results import Diff, FunctionDiff, FunctionScore, Note, Problem, Remark, Report, Run

__all__ = [
    "Block",
    "Checkpoint",
    "Diff",
    "Error",
    "Extra",
    "Function",
    "FunctionDiff",
    "FunctionScore",
    "Global",
    "Instruction",
    "Module",
    "Note",
    "Operand",
    "Parameter",
    "Problem",
    "Remark",
    "Report",
    "Run",
    "Source",
    "counts",
    "diff",
    "parse",
    "properties",
    "reduce",
    "reduce_wrong_code",
    "remarks",
    "run",
    "score",
    "verify",
]
__version__ = _native.VERSION

Source: TypeAlias = str | bytes | bytearray | memoryview | PathLike[str] | Module


def _read(source: Source) -> bytes:
    if isinstance(source, str | Module):
        return str(source).encode(errors="surrogateescape")
    if isinstance(source, bytes | bytearray | memoryview):
        return bytes(source)
    if isinstance(source, PathLike):
        with open(source, "rb") as file:
            return file.read()
    raise TypeError(f"expected str, bytes, a Path or a Module, not {type(source).__name__}")


def _options(
    llvm: int | str | None, strict: bool = False, incomplete: bool = False, threads: int = 1
) -> _native.Options:
    return _native.Options(None if llvm is None else str(llvm), strict, incomplete, threads)


def score(
    source: Source,
    *,
    llvm: int | str | None = None,
    strict: bool = False,
    incomplete: bool = False,
    threads: int = 1,
) -> Report:
    """Gives llvm-reduce's score of IR, bitcode or Machine IR.

    `strict` refuses a score that is not exact, and `incomplete` reads a piece of a module. A large
    module is read on up to `threads` threads, where 0 means one for each core.
    """
    fields = _native.score(_read(source), _options(llvm, strict, incomplete, threads))
    fields.update(
        parts=dict(fields["parts"]),
        residual_parts=dict(fields["residual_parts"]),
        functions=[FunctionScore(*function) for function in fields["functions"]],
        notes=[Note(*note) for note in fields["notes"]],
    )
    return Report(**fields)


def diff(before: Source, after: Source, *, llvm: int | str | None = None) -> Diff:
    """Says how the score changed from one module of IR to another, by part and by function."""
    fields = _native.diff(_read(before), _read(after), _options(llvm))
    functions = [FunctionDiff(**function) for function in fields["functions"]]
    return Diff(fields["delta"], fields["residual_delta"], dict(fields["parts"]), functions)


def verify(source: Source, *, llvm: int | str | None = None) -> list[Problem]:
    """Lists why LLVM's verifier refuses a module, which is valid if the list is empty."""
    return [Problem(*what, place) for what, place in _native.verify(_read(source), _options(llvm))]


def parse(source: Source, *, llvm: int | str | None = None, incomplete: bool = False) -> Module:
    """Reads a valid module, to walk, edit and print. `incomplete` makes one of a piece."""
    return _native.parse(_read(source), _options(llvm, incomplete=incomplete))


def reduce(
    source: Source,
    is_interesting: Callable[[str], object],
    *,
    defined: bool = False,
    llvm: int | str | None = None,
) -> str:
    """Gives the text of the smallest module found that `is_interesting`. Every candidate is valid.

    With `defined`, every candidate is a program that `run` accepts.

    An exception from the callback, or Ctrl-C, comes out as itself, with the best text so far as its
    attribute `best`.
    """
    return _native.reduce(_read(source), is_interesting, defined, _options(llvm))


def reduce_wrong_code(
    source: Source,
    compile_and_run: Callable[[str], tuple[bytes, int] | None],
    *,
    llvm: int | str | None = None,
) -> str:
    """Gives the text of the smallest defined program found that a compiler gets wrong.

    The callback gives a candidate's standard output and its return code, as `subprocess` does, or
    None if the compiler fails. Exceptions are as for `reduce`.
    """

    def with_status(candidate: str) -> tuple[bytes, int] | None:
        if (outcome := compile_and_run(candidate)) is None:
            return None
        stdout, code = outcome
        return stdout, (128 - code if code < 0 else code) % 256

    return _native.reduce_wrong_code(_read(source), with_status, _options(llvm))


def run(source: Source, *, max_steps: int | None = None, llvm: int | str | None = None) -> Run:
    """Interprets the module's `main`.

    Raises an `Error` of the kind "undefined" unless the program has one defined behaviour, or of
    the kind "unsupported" if it cannot be run.
    """
    return Run(*_native.interpret(_read(source), max_steps, _options(llvm)))


def properties(source: Source, *, llvm: int | str | None = None) -> list[dict[str, str | int]]:
    """Gives a row for each definition: its `name`, and LLVM's function properties."""
    rows = _native.properties(_read(source), _options(llvm))
    return [{"name": name, **dict(values)} for name, values in rows]


def counts(source: Source, *, llvm: int | str | None = None) -> list[dict[str, str | int]]:
    """Gives a row for each definition: its `name`, `blocks`, `instructions`, and each opcode."""
    rows = _native.counts(_read(source), _options(llvm))
    return [{"name": name, **dict(values)} for name, values in rows]


def remarks(source: Source) -> list[Remark]:
    """Reads optimization remarks, in YAML or bitstream form."""
    return [Remark(**fields) for fields in _native.remarks(_read(source))]

"""What the functions give: plain data, which pickles and goes into a DataFrame."""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass(frozen=True)
class FunctionScore:
    """One function's share of a `Report`."""

    name: str
    score: int
    residual: int
    declaration: bool


@dataclass(frozen=True)
class Note:
    """A reason why a score is not exact. Bitcode has no lines."""

    message: str
    line: int | None
    column: int | None


@dataclass(frozen=True)
class Report:
    """A module's scores. The simpler of two is the less: by score, then residual, then size."""

    score: int
    residual: int
    bytes: int
    exact: bool
    input: str
    llvm: str
    parts: dict[str, int] = field(repr=False, hash=False)
    residual_parts: dict[str, int] = field(repr=False, hash=False)
    functions: list[FunctionScore] = field(repr=False, hash=False)
    notes: list[Note] = field(repr=False, hash=False)

    def __lt__(self, other: Report) -> bool:
        if not isinstance(other, Report):
            return NotImplemented
        if self.input != other.input:
            raise TypeError("the scores of IR and of Machine IR are on different scales")
        return (self.score, self.residual, self.bytes) < (other.score, other.residual, other.bytes)

    def __le__(self, other: Report) -> bool:
        return not other < self if isinstance(other, Report) else NotImplemented


@dataclass(frozen=True)
class FunctionDiff:
    """One function's scores, and whether it was "added", "removed", "changed" or "unchanged"."""

    name: str
    change: str
    before: int | None
    after: int | None
    delta: int


@dataclass(frozen=True)
class Diff:
    """The change from one module to another. A negative delta means simpler."""

    delta: int
    residual_delta: int
    parts: dict[str, int] = field(repr=False, hash=False)
    functions: list[FunctionDiff] = field(repr=False, hash=False)


@dataclass(frozen=True)
class Problem:
    """A reason why LLVM's verifier refuses a module. `place` says where in words."""

    message: str
    line: int | None
    column: int | None
    place: str


@dataclass(frozen=True)
class Remark:
    """An optimization remark. `kind` is its YAML tag, such as "Missed"."""

    kind: str
    pass_name: str
    name: str
    function: str
    file: str | None
    line: int | None
    column: int | None
    hotness: int | None
    message: str
    args: list[tuple[str, str]] = field(repr=False, hash=False)


@dataclass(frozen=True)
class Run:
    """What a defined program prints, its exit status, and how many instructions it takes."""

    stdout: bytes
    status: int
    steps: int

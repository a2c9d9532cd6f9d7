"""The one exception."""


class Error(ValueError):
    """Why an input or an edit was refused.

    `kind` is "malformed", "unsupported", "invalid", "undefined" or "uninteresting" for an input,
    and "stale" or "refused" for an edit. A fault in text has a `line` and a `column`, both from 1;
    one in bitcode may have a `bit`.
    """

    __module__ = "irscore"

    def __init__(
        self,
        kind: str,
        message: str,
        line: int | None = None,
        column: int | None = None,
        bit: int | None = None,
    ) -> None:
        super().__init__(kind, message, line, column, bit)
        self.kind, self.message = kind, message
        self.line, self.column, self.bit = line, column, bit

    def __str__(self) -> str:
        if self.line is not None:
            return f"{self.line}:{self.column}: {self.message}"
        return self.message if self.bit is None else f"bit {self.bit}: {self.message}"

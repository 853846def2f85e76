"""What the API raises."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Diagnostic:
    """A mistake in rule text, or a doubt about it, as `rulecard check --json` gives it."""

    code: str
    severity: Literal["error", "warning"]
    message: str
    file: str
    line: int
    column: int
    hint: str

    def __str__(self) -> str:
        return (
            f"{self.file}:{self.line}:{self.column}: {self.severity}[{self.code}]: {self.message} {self.hint}".strip()
        )


class Error(Exception):
    """The base of Rulecard's exceptions. Its text is for people."""


class PackError(Error):
    """A pack can't be read, or has errors. The text shows each with its source line."""

    def __init__(self, text: str, diagnostics: tuple[Diagnostic, ...] = ()) -> None:
        super().__init__(text)
        self.diagnostics = diagnostics


class Refused(Error):
    """A request was refused, and changed nothing. `rule` and `ref` name the rule that forbids it, if one does."""

    def __init__(self, message: str, code: str = "", rule: str = "", ref: str = "") -> None:
        super().__init__(message)
        self.code, self.rule, self.ref = code, rule, ref


class SaveError(Error):
    """A saved game is damaged, belongs to another pack, or is in a newer format."""

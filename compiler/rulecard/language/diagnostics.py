"""Diagnostics for people and for programs."""

import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from rulecard.language.sources import Source
from rulecard.language.syntax.tokens import split_lines
from rulecard.model.diagnostics import Diagnostic, Place

_WIDEST = 110


def plain(text: str) -> str:
    """Text that can't steer a terminal."""
    return "".join(
        c if c.isprintable() or c == "\n" or unicodedata.category(c) == "Zs" or c in "\u200c\u200d" else "�"
        for c in text
    )


def shown_path(file: str, sources: Mapping[str, Source]) -> str:
    if file not in sources:
        return file
    path, here = sources[file].path, Path.cwd()
    return str(path.relative_to(here) if path.is_relative_to(here) else path)


def diagnostic_json(diagnostic: Diagnostic, sources: Mapping[str, Source]) -> dict[str, Any]:
    def place(at: Place) -> dict[str, Any]:
        return {"file": shown_path(at.file, sources), "line": max(at.line, 1), "column": max(at.column, 1)}

    return {
        "code": diagnostic.code,
        "severity": diagnostic.severity,
        "message": diagnostic.message,
        **place(diagnostic.at),
        "hint": diagnostic.hint,
        "also": [{**place(at), "message": label} for at, label in diagnostic.also],
    }


class DiagnosticWriter:
    """Writes diagnostics with the source line and a pointer."""

    def __init__(self, sources: Mapping[str, Source]) -> None:
        self.sources = sources
        self.lines: dict[str, list[str]] = {}

    def text(self, diagnostic: Diagnostic) -> str:
        parts = [f"{diagnostic.severity}[{diagnostic.code}]: {diagnostic.message}", *self._excerpt(diagnostic.at, "")]
        for at, label in diagnostic.also:
            parts += self._excerpt(at, label)
        return plain("\n".join([*parts, *[f"  hint: {diagnostic.hint}"] * bool(diagnostic.hint)]))

    def _excerpt(self, at: Place, label: str) -> list[str]:
        where = f"  --> {shown_path(at.file, self.sources)}" + "".join(f":{n}" for n in (at.line, at.column) if n)
        if at.file in self.sources and at.file not in self.lines:
            self.lines[at.file] = split_lines(self.sources[at.file].text)
        lines = self.lines.get(at.file, [])
        if not 0 < at.line <= len(lines):
            return [f"{where} {label}".rstrip()]
        line, column = lines[at.line - 1].rstrip(), max(at.column - 1, 0)
        start = column - _WIDEST // 2 if column > _WIDEST - 20 and len(line) > _WIDEST else 0
        before = ("…" * bool(start) + line[start:column].ljust(column - start)).replace("\t", "  ")
        after = (line[column : start + _WIDEST] + "…" * (len(line) > start + _WIDEST)).replace("\t", " ")
        pointer = " " * text_width(before) + "^" * max(text_width(after[: at.width]), 1)
        return [where, f"{at.line:>5} | {before}{after}".rstrip(), f"      | {pointer} {label}".rstrip()]


def text_width(text: str) -> int:
    """In a terminal's columns."""
    if text.isascii():
        return len(text)
    return sum(0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)

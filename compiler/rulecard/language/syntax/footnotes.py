"""A footnote is a tag of one table's, which its rows and cells bear by a mark."""

from rulecard.language.syntax.parsed import Parsed

_NAMES = {"*": "STAR", "†": "DAGGER", "‡": "DOUBLE_DAGGER"}


def mark_of(parsed: Parsed) -> str:
    """Such as `*`, `**` or `(a)`."""
    typed = "".join(token.value for token in parsed.parts)
    return f"({typed})" if parsed.form == "lettered" else typed


def footnote_name(table: str, mark: str) -> str:
    words = [mark[1:-1]] if mark.startswith("(") else [_NAMES[sign] for sign in mark]
    return "_".join([table, "note", *words]).upper()

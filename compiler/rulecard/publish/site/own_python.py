"""Rulecard's own Python, packed so that a browser has the least to do before a game can start."""

import ast
import json
import zlib
from collections.abc import Iterator
from pathlib import Path

from rulecard.language.cache import cached
from rulecard.language.data import PACKAGE, data_folder
from rulecard.language.grammar import PARSER_TABLES, TABLE_MAKER, parser_tables

_NOT_FOR_BROWSERS = (
    "_data/",
    "api/",
    "apps/cli/",
    "apps/lsp/server.py",
    "apps/server/",
    "apps/terminal/",
    "game/store/",
    "publish/site/",
)


def packed_python() -> bytes:
    """Each file's text by its path, as deflated JSON, which the worker can open while Python is still loading."""
    texts = {name: path.read_text(encoding="utf-8") for name, path in sorted(_files())}
    texts[f"_data/grammar/{PARSER_TABLES}"] = parser_tables()

    def pack() -> bytes:
        # The parser's tables are marked with the text of their maker, so that must stay as it is.
        lean = {name: unannotated(text) for name, text in texts.items() if name.endswith(".py") and name != TABLE_MAKER}
        return zlib.compress(json.dumps({f"rulecard/{name}": text for name, text in (texts | lean).items()}).encode())

    return cached("browser-python", repr([texts, Path(__file__).read_bytes()]), pack)


def unannotated(source: str) -> str:
    """Pyodide would compile each function's annotations as another function. Those of fields are needed, and stay."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            node.returns = None
        elif isinstance(node, ast.arg):
            node.annotation = None
    return ast.unparse(tree)


def _files() -> Iterator[tuple[str, Path]]:
    for path in PACKAGE.rglob("*.py"):
        if not (inside := path.relative_to(PACKAGE).as_posix()).startswith(_NOT_FOR_BROWSERS):
            yield inside, path
    yield "_data/grammar/rulecard.lark", data_folder("grammar") / "rulecard.lark"
    for folder in ("print", "report"):
        for path in (data_folder("templates") / folder).iterdir():
            if path.suffix != ".typ" and not path.name.startswith("."):
                yield f"_data/templates/{folder}/{path.name}", path

"""The parser of one line of rule text. Its tables are made from the grammar when the package is built."""

import hashlib
import json
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

from rulecard.language.cache import cached
from rulecard.language.data import PACKAGE, data_folder
from rulecard.language.syntax.explain import CONTEXTS
from rulecard.language.syntax.lalr import make_tables

if TYPE_CHECKING:
    from rulecard.language.syntax.parser import LineParser

TABLE_MAKER = "language/syntax/lalr.py"
PARSER_TABLES = "tables.jsonl"


@cache
def line_parser() -> "LineParser":
    from rulecard.language.syntax.parser import LineParser  # which a compiled pack does without

    return LineParser(json.loads(parser_tables().partition("\n")[2]))


def parser_tables() -> str:
    """A line that marks what the tables were made from, and a line with the tables."""
    with suppress(OSError):
        built = (data_folder("grammar") / PARSER_TABLES).read_text(encoding="utf-8")
        if built.startswith(_mark()):
            return built
    return cached("parser", "", new_parser_tables)  # in a checkout whose grammar has changed since it was installed


def new_parser_tables() -> str:
    return _mark() + json.dumps(make_tables(_grammar()), separators=(",", ":"))


def _mark() -> str:
    maker = (PACKAGE / TABLE_MAKER).read_text(encoding="utf-8")
    return f'"{hashlib.sha256(repr([_grammar(), list(CONTEXTS), maker]).encode()).hexdigest()}"\n'


def _grammar() -> str:
    return (data_folder("grammar") / "rulecard.lark").read_text(encoding="utf-8")

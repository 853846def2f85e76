"""The parser of one line of rule text, built from the grammar once and then kept in the cache."""

from functools import cache
from typing import TYPE_CHECKING

from rulecard.language.cache import cached
from rulecard.language.data import data_folder

if TYPE_CHECKING:
    from rulecard.language.syntax.parser import LineParser

PARSER_TABLES = "tables.bin"  # only a site's copy of Rulecard has them, since a browser has no cache folder


@cache
def line_parser() -> "LineParser":
    import lark

    from rulecard.language.syntax.parser import LineParser

    if (ready := data_folder("grammar") / PARSER_TABLES).is_file():
        return LineParser.from_tables(ready.read_bytes())
    grammar = (data_folder("grammar") / "rulecard.lark").read_text(encoding="utf-8")
    return LineParser.from_tables(cached("parser", lark.__version__, lambda: LineParser.from_grammar(grammar).tables()))

"""Colours for rule text, and for the other code of the manual."""

import re
from functools import cache
from typing import Any, ClassVar

from markdown import Extension, Markdown
from markdown.preprocessors import Preprocessor
from markupsafe import Markup
from pygments import highlight, token
from pygments.formatters import HtmlFormatter
from pygments.lexer import RegexLexer
from pygments.lexers import get_lexer_by_name

from rulecard.language.data import data_folder
from rulecard.language.dice import TERM

_FENCE = re.compile(r"^```(\w*)[^\n]*\n(.*?)^```$", re.MULTILINE | re.DOTALL)


@cache
def keywords() -> list[str]:
    grammar = (data_folder("grammar") / "rulecard.lark").read_text(encoding="utf-8")
    return sorted(set(re.findall(r'"([a-z]+)"', re.sub("//.*", "", grammar))))


class RulesLexer(RegexLexer):
    flags = re.IGNORECASE
    tokens: ClassVar[dict[str, list[Any]]] = {
        "root": [
            (r"#.*", token.Comment),
            (r'["“„](?:[^"”\\\n]|\\.)*["”]?', token.String),
            (r"(?-i:\[[A-Z][A-Z0-9_, ]*\])", token.Name.Tag),
            (rf"{TERM}|\d+\b", token.Number),
            (rf"(?:{'|'.join(keywords())})\b", token.Keyword),
            (r"\w+|\s+|.", token.Text),
        ]
    }


def highlighted(text: str, language: str = "rules") -> Markup:
    lexer = RulesLexer() if language == "rules" else get_lexer_by_name(language or "text")
    # It can be scrolled, so the keyboard must be able to reach it.
    return Markup(f'<pre tabindex="0"><code>{highlight(text, lexer, HtmlFormatter(nowrap=True))}</code></pre>')


class Fences(Extension):
    """Unlike Markdown's own fences, these allow words after the language, as in ```rules mistaken."""

    def extendMarkdown(self, md: Markdown) -> None:
        md.preprocessors.register(_Fences(md), "rulecard_fences", 26)


class _Fences(Preprocessor):
    def run(self, lines: list[str]) -> list[str]:
        def stashed(fence: re.Match[str]) -> str:
            return f"\n{self.md.htmlStash.store(str(highlighted(fence[2], fence[1])))}\n"

        return _FENCE.sub(stashed, "\n".join(lines)).split("\n")

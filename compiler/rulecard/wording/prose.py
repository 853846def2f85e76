"""An author's `text` lines, which have Markdown's emphasis and lists and none of its other marks."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from rulecard.wording.paragraphs import Paragraph, Passage, Span, paragraph

if TYPE_CHECKING:
    from markdown_it.tree import SyntaxTreeNode


def prose_paragraphs(texts: Sequence[str]) -> tuple[Paragraph, ...]:
    if not texts:
        return ()
    from markdown_it import MarkdownIt  # slow to import, and few packs need it
    from markdown_it.tree import SyntaxTreeNode

    tokens = MarkdownIt("zero").enable(["list", "emphasis", "escape"]).parse("\n\n".join(texts))
    return tuple(paragraph("", each) for each in _passages(SyntaxTreeNode(tokens).children))


def _passages(blocks: Sequence["SyntaxTreeNode"]) -> list[Passage]:
    """A list goes with the paragraph that leads into it."""
    found: list[Passage] = []
    for block in blocks:
        if block.type == "paragraph":
            found.append(Passage(tuple(_spans(block, Span("")))))
            continue
        is_numbered = block.type == "ordered_list"
        items = tuple(
            replace((_passages(item.children) or [Passage(())])[0], label=f"{at}." if is_numbered else "•")
            for at, item in enumerate(block.children, int(block.attrs.get("start", 1)))
        )
        opening = found.pop().spans if found and not found[-1].items else ()
        found.append(Passage(opening, "steps" if is_numbered else "cases", items))
    return found


def _spans(node: "SyntaxTreeNode", style: Span) -> Iterator[Span]:
    if node.type == "text" and node.content:
        yield replace(style, text=node.content)
    inner = replace(style, italic=style.italic or node.type == "em", bold=style.bold or node.type == "strong")
    for child in node.children:
        yield from _spans(child, inner)

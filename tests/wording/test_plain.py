"""Paragraphs as plain text and as Markdown."""

import markdown
import pytest
from markdown_it import MarkdownIt

from rulecard.wording.escapes import escape_markdown
from rulecard.wording.paragraphs import Paragraph
from rulecard.wording.plain import markdown_of, plain_lines, run_on, under, wrapped
from structured import NESTED

LINES = [
    "When a squall hits, do this in order:",
    "  1. For each sail:",
    "    • If it is reefed, keep it.",
    "    • Otherwise, tear <b> [i] *it*.",
    "  2. Roll 2D6:",
    "    2–11: Nothing happens.",
    "    12: Lose a mast.",
    "  3. Bail.",
]


def test_each_item_is_a_line_indented_by_its_depth():
    assert plain_lines([NESTED, Paragraph("", "Lasts a day.")]) == [*LINES, "Lasts a day."]


def test_a_title_stands_before_the_lead_and_keeps_the_list():
    assert plain_lines(under("Squall:", [NESTED])) == [f"Squall: {LINES[0]}", *LINES[1:]]


def test_a_sentence_never_runs_on_into_a_list():
    listed = Paragraph("", NESTED.text, NESTED.body)
    joined = run_on([Paragraph("", "One."), Paragraph("", "Two."), listed, Paragraph("", "Three.")])
    assert plain_lines(joined) == ["One. Two.", "do this in order:", *LINES[1:], "Three."]


def test_a_long_item_hangs_under_its_text():
    assert wrapped("  2–11: one two three four", 20) == "  2–11: one two\n        three four"
    assert wrapped("  one two three four five", 20) == "  one two three four\n    five"


@pytest.mark.parametrize("render", [MarkdownIt("commonmark").render, markdown.markdown])
def test_markdown_has_real_lists(render):
    assert render(markdown_of(NESTED, escape_markdown)).replace("\n", "") == (
        "<p>When a squall hits, do this in order:</p><ol>"
        "<li>For each sail:<ul><li>If it is reefed, keep it.</li><li>Otherwise, tear &lt;b&gt; [i] *it*.</li></ul></li>"
        "<li>Roll 2D6:<ul><li><strong>2–11:</strong> Nothing happens.</li>"
        "<li><strong>12:</strong> Lose a mast.</li></ul></li><li>Bail.</li></ol>"
    )

"""What a pack prints, as plain text, and what its own examples make of it."""

from rulecard.game.examples import run_examples
from rulecard.publish.print.chart import chart_of
from rulecard.publish.print.settings import Settings
from rulecard.publish.print.text import chart_lines
from rulecard.wording.book import book_of
from rulecard.wording.entries import entry_of
from rulecard.wording.plain import plain_lines


def chart_text(pack):
    """What `rulecard text` prints. It has the authors' words, and not the exact wording that is a tap away."""
    return "\n".join(chart_lines(chart_of(pack, book_of(pack), Settings())))


def entry_text(pack, name):
    """One rule's card, with the terms that it uses."""
    entry = entry_of(pack, pack.rules[name])
    return "\n".join(line for each in (entry, *entry.terms) for line in plain_lines(each.paragraphs))


def failed_examples(pack):
    """Of the pack's own, which must be some."""
    own = [each for each in run_examples(pack) if not each.example.inherited]
    assert own
    return [(each.example.title, each.found) for each in own if each.outcome != "passed"]

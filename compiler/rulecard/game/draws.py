"""One draw from a table, outside any game: nothing is asked, and nothing is kept."""

from dataclasses import replace

from rulecard.engine.effects import Drawn, Effect, StatusChanged
from rulecard.engine.questions import Refusal
from rulecard.engine.run import Inputs
from rulecard.engine.state import State
from rulecard.engine.step import Done, Performs, Refused
from rulecard.game.actions import RollOn
from rulecard.game.stepping import step
from rulecard.model.pack import Pack
from rulecard.wording.entries import Entry, entry_of, tag_title, term_lead
from rulecard.wording.paragraphs import Paragraph
from rulecard.wording.plain import plain_lines, under


def finish(pack: Pack, state: State, action: Performs, inputs: Inputs) -> Done:
    """The whole of a step whose `inputs` have dice and a policy. Raises `Refusal`."""
    outcome = step(pack, state, action, inputs)
    if isinstance(outcome, Refused):
        raise Refusal(outcome.code, outcome.message, outcome.rule)
    assert isinstance(outcome, Done), "the dice and the policy answer every question"
    return outcome


def draw(pack: Pack, state: State, table: str, inputs: Inputs) -> tuple[Effect, ...]:
    """The effects of a draw. Raises `Refusal`."""
    return finish(pack, state, RollOn(table), inputs).effects


def rule_paragraphs(entry: Entry) -> list[Paragraph]:
    """A row's rule as it is printed, with the terms that it uses and its notes."""
    terms = [
        paragraph for term in entry.terms for paragraph in under(term_lead(replace(term, mark="")), term.paragraphs)
    ]
    return [*entry.paragraphs, *terms, *(Paragraph("", note) for note in entry.notes)]


def draw_lines(pack: Pack, effects: tuple[Effect, ...]) -> list[str]:
    """A draw as plain text: each row that came up, with its rule, and what it did."""
    lines = []
    for effect in effects:
        if isinstance(effect, Drawn):
            entry = entry_of(pack, pack.rules[effect.cause.rule])
            tags = " ".join(f"{tag}: {tag_title(pack, tag)}." for tag in entry.tags)
            said = (entry.flavour, *plain_lines(rule_paragraphs(entry)), tags)
            lines += [effect.text, *(f"  {line}" for line in said if line)]
        elif effect.text and not isinstance(effect, StatusChanged):
            lines.append(f"→ {effect.text}")
    return lines

"""What is added to a table's roll: the modifiers that its notes list, or else a number that play asks for."""

import re

from rulecard.exchange import dice as d
from rulecard.exchange.drafts import Draft, few
from rulecard.exchange.rolls import first_of, in_one_run, last_of
from rulecard.model.statements import Span

_USUAL_MODIFIER = 3
SAYS_MODIFIER = re.compile(
    r"\b(?:add|subtract|modif[iy]\w+|d?r?ms?|bonus|penalty)\b|(?<!\w)[-+−–][0-9]|d[0-9]+ ?\+(?! ?[0-9d])", re.IGNORECASE
)
_LEAD = re.compile(r"(?:(?:die roll )?modifiers?|dr?ms?|column shifts?):\s*", re.IGNORECASE)
_LISTED = re.compile(
    r"(?:[•-] )?(?:(?P<sign>[-+−–]|add |subtract )(?P<amount>[0-9]{1,3})(?: dr?m| (?:to|from) the (?:die |dice )?roll)?"
    r"|(?:shift )?(?P<columns>[0-9]) (?:columns? )?(?:to the )?(?P<way>left|right))"
    r" (?:(?:if|when) (?P<claim>[^{}]{1,100}?)|(?P<place>(?:at|in|during) [^{},0-9]{1,40}?))\.?",
    re.IGNORECASE,
)


def settle_modifiers(draft: Draft) -> None:
    rows, title = draft.rolls, draft.full_title
    beyond = d.overshoot(draft.dice, rows)
    is_needed = (beyond or not all(d.on_the_dice(each, draft.dice) for each in rows)) and _is_implied(draft, beyond)
    _take_listed(draft)
    if draft.listed:
        claims = few(f"“{claim}”" for _, claim in draft.listed)
        draft.remark("read-as", f"The notes of “{title}” became its modifiers. Play asks whether {claims}.")
    if is_needed and not draft.modifier and (not draft.listed or SAYS_MODIFIER.search("\n".join(draft.notes))):
        draft.modifier = "modifier"
        message = f"Some rows of “{title}” lie beyond {draft.dice}, so the roll takes a modifier, which is asked for."
        draft.remark("read-as", message, hint="If there is no modifier, give the right dice with `--dice`.")
    if (is_needed or (draft.modifier and beyond)) and not d.covers(draft.dice, rows):
        _open_ends(draft)


def _is_implied(draft: Draft, beyond: int) -> bool:
    """Rows a little beyond the dice imply one, as do those below 1 or with no end. Others need the text to say so."""
    is_said = SAYS_MODIFIER.search("\n".join([draft.heading, draft.prose, *draft.notes]))
    if not d.covers(draft.dice, draft.rolls):
        return bool(is_said and beyond) and in_one_run(draft.rolls)
    is_open = any(span.low is None or span.high is None or span.low < 1 for rolls in draft.rolls for span in rolls)
    return bool(is_said) or (beyond > 0 and (beyond <= _USUAL_MODIFIER or is_open))


def _take_listed(draft: Draft) -> None:
    """Only a note that is nothing but modifiers is taken, so no words are lost."""
    kept, listed = [], []
    for text in draft.notes:
        sentences = re.split(r"(?<=\.) |; |, (?=[-+−–][0-9])", _LEAD.sub("", text, count=1))
        found = [each for each in map(_LISTED.fullmatch, sentences) if each and (draft.columns or not each["way"])]
        if len(found) < len(sentences):
            kept.append(text)
            continue
        for each in found:
            sign = "+" if (each["sign"] or each["way"]).lower() in ("+", "add ", "right") else "-"
            line = f"shift {sign}{each['columns']}" if each["way"] else f"modifier {sign}{int(each['amount'])}"
            listed.append((line, each["claim"] or f"the roll is made {each['place']}"))
    draft.listed, draft.notes = listed, [text for text in kept if not (listed and _LEAD.fullmatch(text))]


def _open_ends(draft: Draft) -> None:
    """The dice alone must have a row, even where the modifier is never 0."""
    rows, runs = [row for row in draft.rows if row.rolls], d.results_of(draft.dice)
    bottom, top = min(rows, key=lambda row: first_of(row.rolls)), max(rows, key=lambda row: last_of(row.rolls))
    if first_of(bottom.rolls) > runs[0][0] and bottom.rolls[0].high is not None:
        bottom.rolls = (Span(None, bottom.rolls[0].high), *bottom.rolls[1:])
    if last_of(top.rolls) < runs[-1][1] and top.rolls[-1].low is not None:
        top.rolls = (*top.rolls[:-1], Span(top.rolls[-1].low, None))
    draft.remark("read-as", f"A total past either end of “{draft.full_title}” was taken to count as that end.")

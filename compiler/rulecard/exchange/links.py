"""Rows that roll on other tables."""

import re
from collections.abc import Sequence

from rulecard.exchange.drafts import Draft, Link, Row, few, shortened

# Obsidian's Dice Roller: `dice: 2[[Note#^id]]|Column`, `dice: [](Note.md#^id)` and `dice: 2d6`.
_ROLLER = re.compile(
    r"dice(?:-mod|\+)?: ?(?:([0-9]?)(?:\[\[([^\[\]]+)\]\]|\[[^\[\]]*\]\(([^()]+)\))(?:\|\w+)?|(?=[0-9]*d[0-9%]))"
)
_IN_WORDS = re.compile(
    r"roll(?: once| again)? on (?:the )?(?:table )?(.+?)(?: table| chart)?(?: below| above)?\.?", re.I
)


def take_dice_roller_links(row: Row) -> None:
    for found in (found for text in (row.title, *row.notes) if "dice" in text for found in _ROLLER.finditer(text)):
        if target := found[2] or found[3]:
            key = "^" + target.rpartition("^")[2] if "^" in target else ""
            row.links += [Link(key, target.rpartition("#")[2], found[0])] * int(found[1] or 1)
            row.only_leads = found[0] == row.title and not row.notes
        else:
            _replace(row, found[0], "")


def _replace(row: Row, typed: str, words: str) -> None:
    row.title, *row.notes = (text.replace(typed, words) for text in (row.title, *row.notes))


def resolve_links(drafts: Sequence[Draft]) -> None:
    """Leaves each row with the links that are rolled and can be followed, keyed by the table's name."""
    known: dict[tuple[str, str], Draft] = {}
    for draft in drafts:
        for label in filter(None, (draft.key, _plain_title(draft.full_title))):
            known.setdefault((draft.at.file, label), draft)
            known.setdefault(("", label), draft)
    for draft in drafts:
        others = []
        for row in draft.rows:
            links, row.links = row.links, []
            if in_words := not links and _IN_WORDS.fullmatch(row.title):
                links = [Link("", in_words[1])]
            for link in links:
                labels = (link.key, "" if link.may_be_other else _plain_title(link.title))
                places = ((file, label) for label in labels for file in (draft.at.file, ""))
                if target := next((known[each] for each in places if each in known), None):
                    _follow(row, link, target)
                elif link.may_be_other:
                    others.append(f"“{shortened(row.title)}”")
                    continue
                else:
                    message = f"“{shortened(row.title)}” refers to a table that is not here, so it is only text."
                    draft.remark("left-out", message, row.line, "To link them, import both files with one command.")
                if target and in_words:
                    draft.remark("read-as", f"“{shortened(row.title)}” was made to roll on that table.", row.line)
        if others:
            message = f"In “{draft.full_title}”, these link to what is not here, and are only text: {few(others, 4)}."
            draft.remark("left-out", message, hint="If they are tables, import all the files with one command.")


def _plain_title(title: str) -> str:
    return title.casefold().removesuffix(" table")


def _follow(row: Row, link: Link, target: Draft) -> None:
    if link.typed:
        _replace(row, link.typed, target.full_title if link.typed == row.title else f"[{target.full_title}]")
    if link.is_rolled:
        row.links.append(Link(target.name))

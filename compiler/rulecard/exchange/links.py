"""Rows that roll on other tables."""

import re
from collections.abc import Sequence, Set

from rulecard.exchange.dice import read_dice
from rulecard.exchange.different import links_to
from rulecard.exchange.drafts import Draft, Link, Row, few, shortened
from rulecard.language.dice import sum_of_dice
from rulecard.model.diagnostics import Place

# Obsidian's Dice Roller: `dice: 2[[Note#^id]]|Column`, `dice: [](Note.md#^id)` and `dice: 2d6`.
_ROLLER = re.compile(
    r"dice(?:-mod|\+)?: ?(?:([0-9]?)(?:\[\[([^\[\]]+)\]\]|\[[^\[\]]*\]\(([^()]+)\))(?:\|\w+)?"
    r"|([0-9]*d[0-9%F][\w!]*(?: ?[-+*] ?[0-9]+(?:d[0-9]+)?)*))"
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
            row.links.append(Link("", typed=found[0], dice=found[4]))


def _replace(row: Row, typed: str, words: str, in_title: str = "") -> None:
    """Only a title can hold a roll."""
    row.title = row.title.replace(typed, in_title or words)
    row.notes = [text.replace(typed, words) for text in row.notes]


def resolve_links(drafts: Sequence[Draft]) -> None:
    """Leaves each row with the links that are rolled and can be followed, keyed by the table's name."""
    known: dict[tuple[str, str], Draft] = {}
    for draft in drafts:
        for label in filter(None, (draft.key, _plain_title(draft.full_title))):
            known.setdefault((draft.at.file, label), draft)
            known.setdefault(("", label), draft)
    names = {draft.name for draft in drafts}
    for draft in drafts:
        others = []
        for row in draft.rows:
            if "{" in row.title and (rolled := _rolled_braces(row.title, names)):
                draft.remark("read-as", f"In rule text, `{rolled}` is a roll, which play will make.", row.line)
            for link in (link for link in row.links if link.dice):
                _replace(row, link.typed, link.dice, f"{{{link.dice}}}" if _is_dice(link.dice) else "")
            links, row.links = [link for link in row.links if not link.dice], []
            if in_words := not links and _IN_WORDS.fullmatch(row.title):
                links = [Link("", in_words[1])]
            for link in links:
                labels = (link.key, "" if link.may_be_other else _plain_title(link.title))
                places = ((file, label) for label in labels for file in (draft.at.file, ""))
                if target := next((known[each] for each in places if each in known), None):
                    _follow(draft, row, link, target, is_once=links.count(link) == 1)
                    if in_words:
                        draft.remark("read-as", f"“{shortened(row.title)}” was made to roll on that table.", row.line)
                elif link.may_be_other:
                    others.append(f"“{shortened(row.title)}”")
                else:
                    message = f"“{shortened(row.title)}” refers to a table that is not here, so it is only text."
                    draft.remark("left-out", message, row.line, "To link them, import both files with one command.")
        if others:
            message = f"In “{draft.full_title}”, these link to what is not here, and are only text: {few(others, 4)}."
            draft.remark("left-out", message, hint="If they are tables, import all the files with one command.")


def _plain_title(title: str) -> str:
    return title.casefold().removesuffix(" table")


def _rolled_braces(title: str, tables: Set[str]) -> str:
    """Rule text can't keep these as mere words."""
    pairs = re.finditer(r"\{([^{}]{1,80})\}", title)
    return next((each[0] for each in pairs if each[1].strip().lower() in tables or _is_dice(each[1])), "")


def _is_dice(text: str) -> bool:
    return bool(read_dice(text) and sum_of_dice(text, Place("")))


def _follow(draft: Draft, row: Row, link: Link, target: Draft, is_once: bool) -> None:
    """A link among a title's words is rolled in its place, and any other after the row is drawn."""
    is_whole = link.typed == row.title
    is_inside = link.is_rolled and is_once and not is_whole and bool(link.typed) and link.typed in row.title
    if link.typed:
        words = target.full_title if is_whole else f"[{target.full_title}]"
        _replace(row, link.typed, words, f"{{{target.name}}}" if is_inside else "")
    if link.is_rolled and not is_inside:
        row.links += links_to(target, link.different, row, draft)

"""Foundry VTT's RollTable, from every version up to 13."""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import pairwise
from typing import Any

from rulecard.exchange.dice import plain_die, read_dice, spelt_out
from rulecard.exchange.drafts import Draft, Link, Row, few, refuse_too_many, shortened
from rulecard.exchange.readers.html import html_text
from rulecard.exchange.readers.values import items_at, number_at, range_of, text_at, value_at
from rulecard.exchange.rolls import first_of, last_of
from rulecard.exchange.text import one_line, paragraphs, titled_alike
from rulecard.model import limits
from rulecard.model.diagnostics import Place
from rulecard.model.dice import rolls_text
from rulecard.model.statements import Span

# @UUID[…]{Label}, &Reference[Stunned], [[/r 1d6]]{Label}
_ENRICHED = re.compile(
    r"(?:[@&]\w{1,30}\[([^\[\]]*)\]|\[\[(?:/(\w+) )?((?:[^\[\]]|\[[^\[\]]*\])*+)\]\])(?:\{([^{}]*)\})?"
)
_ID = re.compile(r"(?:^|[.-])([A-Za-z0-9]{16})(?: ?\([0-9]+\))?(?:\.json)?$")
_ROLLS = (None, "r", "roll", "gmr", "gmroll", "br", "broll", "blindroll", "sr", "selfroll", "pr", "publicroll")
_OWN = "flags.rulecard"  # where our own export keeps what Foundry has no place for


def read_foundry(table: Any, file: str) -> Draft:
    refuse_too_many(len(results := table["results"]), file)
    draft = Draft(Place(file), title=one_line(text_at(table, "name")), name=text_at(table, f"{_OWN}.table"))
    # An export has no `_id`. From version 13 it records its source; before, only the file's name has the id.
    in_name = found[1] if "fvtt-" in file and (found := _ID.search(file)) else ""
    own_id = text_at(table, "_id", "_stats.exportSource.uuid") or in_name or text_at(table, "flags.core.sourceId")
    draft.key, notes = own_id.rpartition(".")[2], list(map(text_at, items_at(table, f"{_OWN}.notes")))
    draft.notes = notes or paragraphs(_plain(text_at(table, "description"), draft, None))
    rows = _rows(results, draft)
    if formula := text_at(table, "formula").strip():
        _read_formula(formula, draft)
    else:
        _weigh(draft, rows, results)
    draft.rows = _drawn_together(draft, rows, [text_at(each, f"{_OWN}.row") for each in results])
    if table.get("replacement") in (False, "false"):
        _without_replacement(draft, rows, value_at(table, f"{_OWN}.reshuffled") is True)
    return draft


def _without_replacement(draft: Draft, results: list[Row], is_reshuffled: bool) -> None:
    """Foundry takes a drawn result out with its whole range, so only one with a single roll is like a card."""
    count = len(results)
    has_each_face = {row.rolls for row in results} == {(Span(face, face),) for face in range(1, count + 1)}
    draft.is_deck = has_each_face and count <= limits.CARDS and draft.dice == plain_die(count) and not draft.modifier
    draft.is_drawn_once = not (draft.is_deck and is_reshuffled)
    how = "it became a deck" if draft.is_deck else "a result that has come up before is rolled again"
    draft.remark("read-as", f"“{draft.title}” is drawn without replacement, so {how}. It starts with none drawn.")


def _plain(html: str, draft: Draft, row: Row | None) -> str:
    """Links and commands become words. One that gives none is kept whole, with a remark or among the row's links."""
    links = row.links if row else []

    def words(match: re.Match[str]) -> str:
        target, command, body, label = match.groups()
        if label or (target is not None and not _ID.search(target)):
            return label or target.rpartition("=" if "=" in target else ".")[2]
        if target is not None:
            links.append(Link(target.rpartition(".")[2], typed=match[0], is_rolled=False, may_be_other=True))
        elif row and command in _ROLLS and (dice := read_dice(body.partition("#")[0].strip())):
            links.append(Link("", typed=f"[[{dice[0]}]]", dice=dice[0]))
            return links[-1].typed
        elif said := _command_in_words(command, body.partition("#")[0].strip()):
            return said
        else:
            draft.remark("read-as", f"In “{draft.title}”, the command `{shortened(match[0])}` is kept as it is.")
        return match[0]

    return _ENRICHED.sub(words, html_text(html))


def _command_in_words(command: str | None, body: str) -> str:
    if command in _ROLLS:
        return body
    values = re.sub(r"\b(?:ability|skill|dc|type|formula)=|\b(?:format|average)(?:=\w+)?", "", body).split()
    numbers, names = [each for each in values if each.isdigit()], [each for each in values if each.isalpha()]
    if command in ("save", "check", "skill") and len(names) == 1 and len(numbers) == len(values) - 1 <= 1:
        kind = "" if "format=long" not in body else " saving throw" if command == "save" else " check"
        return "".join([*(f"DC {each} " for each in numbers), names[0].capitalize(), kind])
    if command in ("damage", "heal", "healing") and "=" not in "".join(values):
        ending = {"temp": "temporary hit points", "temphp": "temporary hit points"}
        return " ".join(ending.get(each, each) for each in values)
    return ""


def _rows(results: list[Any], draft: Draft) -> list[Row]:
    rows = [Row(0, *range_of(items_at(each, "range")), one_line(text_at(each, "name"))) for each in results]
    texts = [_plain(text_at(each, "description", "text"), draft, row) for row, each in zip(rows, results, strict=True)]
    for row, result, text, split in zip(rows, results, texts, titled_alike(texts), strict=True):
        if row.title:
            row.notes = [each for each in paragraphs(text) if each != row.title]
        elif value_at(result, _OWN):
            row.title, *row.notes = paragraphs(text) or [""]
        else:
            row.title, row.notes = split
        *kinds, key = text_at(result, "documentUuid", "documentId", "resultId").split(".")
        is_table = "RollTable" in (*kinds[-1:], text_at(result, "documentCollection", "collection"))
        if text_at(result, "type") not in ("text", "0") and (key or is_table):
            # Up to version 12, a link into a compendium doesn't say what kind of thing it is to.
            row.links.append(Link(key, row.title, may_be_other=not is_table))
            row.only_leads = True
    return rows


def _read_formula(formula: str, draft: Draft) -> None:
    text = formula[:200].lower()
    if modifier := re.search(r"\s*\+\s*@(?:\w+\.)*(\w+)$", text):
        text = text[: modifier.start()]
    if (constant := number_at(text)) is not None:
        text = f"1d1{constant - 1:+}".removesuffix("+0")
        draft.remark("read-as", f"The formula of “{draft.title}” is always {constant}, so it is written {text}.")
    text = re.sub(r"(?<=[0-9])x(?![<>=o]| ?[0-9(])", "!", text)  # exploding
    text = re.sub(r"ceil\(((?:[^()]|\([^()]*\))*)\)", r"(\1 rounded up)", text).replace("floor(", "(")
    text = re.sub(r"\b1?d(666?)\b", lambda found: f"({plain_die(int(found[1]))})", spelt_out(text))  # it has no d66
    if (dice := read_dice(text)) and ("/" not in formula or re.search("ceil|floor", formula)):
        draft.dice, draft.modifier = dice[0], modifier[1] if modifier else ""
    else:
        draft.unknown_dice = shortened(formula)


def _weigh(draft: Draft, rows: list[Row], results: list[Any]) -> None:
    total = 0
    for row, result in zip(rows, results, strict=True):
        weight = max(number_at(result, "weight") or 1, 1)
        row.rolls, total = (Span(total + 1, total + weight),), total + weight
    draft.dice = plain_die(total)
    message = f"“{draft.title}” has no formula. As in Foundry, its weights became ranges on {draft.dice}."
    draft.remark("inferred-dice", message)


def _drawn_together(draft: Draft, rows: list[Row], origins: list[str]) -> list[Row]:
    """Foundry draws every result whose range has the roll. `origins` name the rows that our own export came from."""
    sound = {index for index, row in enumerate(rows) if row.rolls and first_of(row.rolls) <= last_of(row.rolls)}
    changes = defaultdict(set)
    for index in sound:
        changes[first_of(rows[index].rolls)].add(index)
        changes[last_of(rows[index].rolls) + 1].add(index)
    found: dict[tuple[str, ...] | int, Row] = {}
    drawn, shared, size = set[int](), [], 0
    for low, end in pairwise(sorted(changes)):
        if not (drawn := drawn ^ changes[low]):
            continue
        refuse_too_many(size := size + len(drawn), draft.at.file)
        lead, *others = sorted(drawn, key=lambda index: (rows[index].only_leads, index))
        # A row such as `1, 3, 5` is exported as three results.
        key = (origins[lead], rows[lead].title, *rows[lead].notes) if origins[lead] else low
        row = found.setdefault(key, replace(rows[lead], rolls=()))
        if not row.rolls:
            also = [rows[index] for index in others if not origins[index]]
            row.notes = [*row.notes, *(text for each in also for text in (f"Also: {each.title}", *each.notes))]
            row.links = [link for index in (lead, *others) for link in rows[index].links]
            shared += [rolls_text([Span(low, end - 1)])] if also else []
        row.rolls += (Span(low, end - 1),)
    if named := few(shared):
        message = f"Several results of “{draft.title}” share the rolls {named}. All are drawn, so they are one row."
        draft.remark("read-as", message)
    return [*found.values(), *(row for index, row in enumerate(rows) if index not in sound)]

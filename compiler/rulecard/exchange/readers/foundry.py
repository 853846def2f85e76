"""Foundry VTT's RollTable, from every version up to 13."""

import re
from typing import Any

from rulecard.exchange.dice import plain_die, read_dice
from rulecard.exchange.drafts import Draft, Rolls, Row, refuse_too_many, shortened
from rulecard.exchange.markup import one_line, paragraphs, titled
from rulecard.exchange.readers.html import html_text
from rulecard.exchange.readers.values import list_of, mapping_of, number_of, range_of, text_of
from rulecard.exchange.rolls import in_one_run
from rulecard.model.diagnostics import Place
from rulecard.model.statements import Span

# @UUID[…]{Label}, &Reference[Stunned], [[/r 1d6]]{Label}
_ENRICHED = re.compile(
    r"(?:[@&]\w{1,30}\[([^\[\]]*)\]|\[\[(?:/(\w+) )?((?:[^\[\]]|\[[^\[\]]*\])*+)\]\])(?:\{([^{}]*)\})?"
)


def read_foundry(table: dict[Any, Any], file: str) -> Draft:
    results = [mapping_of(each) for each in table["results"]]
    refuse_too_many(len(results), file)
    draft = Draft(Place(file), [], one_line(text_of(table.get("name"))), key=_own_id(table))
    draft.name = text_of(_own_flags(table).get("table"))
    draft.notes = paragraphs(_plain(table.get("description")))
    rows = [_row(each) for each in results]
    formula = text_of(table.get("formula")).strip()
    if formula:
        _read_formula(formula, draft)
    elif rows and not in_one_run([row.rolls for row in rows]):
        _weigh(draft, rows, results)
    if table.get("replacement") in (False, "false"):
        message = f"Foundry draws each result of “{draft.title}” only once. Here, a result can come up again."
        draft.remark("left-out", message)
    draft.rows = _rejoined(_drawn_together(draft, rows, results))
    return draft


def _own_id(table: dict[Any, Any]) -> str:
    """Foundry's own export leaves out `_id`, but records where the table came from."""
    flags = mapping_of(table.get("flags"))
    source = mapping_of(mapping_of(table.get("_stats")).get("exportSource")).get("uuid")
    known = table.get("_id") or source or mapping_of(flags.get("core")).get("sourceId")
    return text_of(known).rpartition(".")[2]


def _own_flags(document: dict[Any, Any]) -> dict[Any, Any]:
    return mapping_of(mapping_of(document.get("flags")).get("rulecard"))


def _plain(html: Any) -> str:
    def label(match: re.Match[str]) -> str:
        target, command, roll, own_label = match.groups()
        if own_label or target is not None:
            return own_label or target
        words = re.sub(r"\b\w+=", "", roll.partition("#")[0]).strip()
        if command in ("save", "check") and (test := re.fullmatch(r"(\w+) (\d+)", words)):
            return f"DC {test[2]} {test[1].capitalize()}"
        return words

    return _ENRICHED.sub(label, html_text(text_of(html)))


def _row(result: dict[Any, Any]) -> Row:
    typed, rolls = range_of(list_of(result.get("range")))
    name, words = one_line(text_of(result.get("name"))), _plain(result.get("description") or result.get("text"))
    if name:
        title, notes = name, [each for each in paragraphs(words) if each != name]
    elif _own_flags(result):
        title, *notes = paragraphs(words) or [""]
    else:
        title, notes = titled(words)
    row = Row(0, typed, rolls, title, notes)
    uuid = text_of(result.get("documentUuid")).split(".")
    collection = result.get("documentCollection") or result.get("collection")
    if result.get("type") not in ("text", "0"):
        if uuid[-2:-1] == ["RollTable"]:
            row.leads_to = [uuid[-1]]
        elif collection == "RollTable":
            row.leads_to = [text_of(result.get("documentId") or result.get("resultId"))]
    row.only_leads = bool(row.leads_to)
    return row


def _read_formula(formula: str, draft: Draft) -> None:
    text = formula[:200].lower()
    if modifier := re.search(r"\s*\+\s*@(?:\w+\.)*(\w+)$", text):
        text, draft.modifier = text[: modifier.start()], modifier[1]
    inner = r"((?:[^()]|\([^()]*\))*)"
    text = re.sub(rf"ceil\({inner}\)", r"(\1 rounded up)", text).replace("floor(", "(")
    dice = read_dice(text)
    if dice and ("/" not in formula or re.search("ceil|floor", formula)):
        draft.dice = dice[0]
    else:
        draft.modifier = ""
        draft.remark("left-out", f"The formula `{shortened(formula)}` was left out.")
        draft.must_ask = True


def _weigh(draft: Draft, rows: list[Row], results: list[dict[Any, Any]]) -> None:
    total = 0
    for row, result in zip(rows, results, strict=True):
        weight = max(number_of(result.get("weight")) or 1, 1)
        row.rolls, total = (Span(total + 1, total + weight),), total + weight
    draft.dice = plain_die(total)
    message = f"“{draft.title}” has no formula. As in Foundry, its weights became ranges on {draft.dice}."
    draft.remark("inferred-dice", message)


def _drawn_together(draft: Draft, rows: list[Row], results: list[dict[Any, Any]]) -> list[tuple[str, Row]]:
    """Results with one range are all drawn, so they make one row. Each comes with the row it was exported from."""
    found: dict[Rolls | int, tuple[str, Row]] = {}
    for index, (row, result) in enumerate(zip(rows, results, strict=True)):
        _, first = found.setdefault(row.rolls or index, (text_of(_own_flags(result).get("row")), row))
        if first is row:
            continue
        first.leads_to += row.leads_to
        if first.only_leads and not row.only_leads:
            first.title, first.notes, first.only_leads = row.title, row.notes, False
        elif not row.only_leads:
            first.notes += [f"Also: {row.title}", *row.notes]
            message = (
                f"Several results of “{draft.title}” share the roll {row.typed}. All are drawn, so they are one row."
            )
            draft.remark("read-as", message)
        elif not _own_flags(result):
            first.notes.append(f"Also: {row.title}")
    return list(found.values())


def _rejoined(rows: list[tuple[str, Row]]) -> list[Row]:
    """A row such as `1, 3, 5` is exported as three results."""
    found: dict[tuple[str, ...] | int, Row] = {}
    for index, (origin, row) in enumerate(rows):
        first = found.setdefault((origin, row.title, *row.notes) if origin and row.rolls else index, row)
        if first is not row:
            first.rolls += row.rolls
    return list(found.values())

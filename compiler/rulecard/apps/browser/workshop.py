"""The playground: what to show for the text in the editor."""

from dataclasses import replace
from typing import Any

from rulecard.analysis.changelog import changelog
from rulecard.analysis.diff import chance_text
from rulecard.analysis.odds import NoOdds, row_chances
from rulecard.apps.browser.names import Names
from rulecard.apps.browser.words import compared, sealed
from rulecard.game.examples import run_examples
from rulecard.language.diagnostics import diagnostic_json
from rulecard.language.formatter.layout import Unformattable, format_text
from rulecard.language.loading import Loaded
from rulecard.language.shelf import OWN_FILE, Shelf
from rulecard.model import limits
from rulecard.model.diagnostics import Diagnostic, Place
from rulecard.model.pack import Pack
from rulecard.model.rules import Table
from rulecard.publish.print.chart import chart_of
from rulecard.publish.print.deck import cards_of
from rulecard.publish.print.html import cards_page, chart_page
from rulecard.publish.print.settings import Materials, Settings
from rulecard.wording import english
from rulecard.wording.book import book_of

Shown = dict[str, Any]
MOST_MESSAGES, MOST_ROWS = 50, 1_000
_SEAL_HERE = "with `rulecard proof --accept`", "under “Words”"  # there is no terminal here


class Workshop:
    def __init__(self, shelf: Shelf) -> None:
        self.shelf, self.names = shelf, Names(shelf)
        self.pack: Pack | None = None  # the last that had no errors
        self.texts: dict[str, str] = {}  # of that pack, by file
        extends = f" extends {shelf.packs[0]['called']}" if shelf.packs else ""
        published = shelf.load(f"pack published{extends}").pack
        self.published = published if extends else None

    def check(self, text: str) -> Shown:
        too_long = Diagnostic("limit", "This text is past the limit of 5 MB.", Place(OWN_FILE), "Shorten it.")
        loaded = self.shelf.load(text) if len(text) <= limits.SOURCE_BYTES else Loaded(None, (too_long,), {})
        if loaded.pack:
            self.pack, self.texts = loaded.pack, {name: each.text for name, each in loaded.sources.items()}
        messages = [
            diagnostic_json(each, loaded.sources)
            | {"hint": each.hint.replace(*_SEAL_HERE), "width": each.at.width, "own": each.at.file == OWN_FILE}
            for each in loaded.diagnostics[:MOST_MESSAGES]
        ]
        return {"ok": bool(loaded.pack), "messages": messages}

    def view(self, name: str, line: int) -> Shown | None:
        """`line` is the cursor's, so that a page can open at the rule that is being written."""
        if not self.pack:
            return None
        if name in ("cards", "chart"):
            return _printed(self.pack, name, self._rule_at(self.pack, line))
        if name == "words":
            return compared(self.pack)
        if name == "odds":
            return {"tables": self._odds(self.pack)}
        if name == "changes":
            is_overlay = self.published and self.pack.based_on
            old = replace(self.published, title=self.pack.based_on[-1]) if self.published and is_overlay else None
            return {"text": changelog(old, self.pack) if old else "These rules extend no other pack."}
        results = list(run_examples(self.pack))
        failures = [
            {"title": each.example.title, "expected": each.expected, "found": each.found}
            for each in results
            if each.outcome == "failed"
        ]
        outcomes = [each.outcome for each in results]
        return {"passed": outcomes.count("passed"), "set_aside": outcomes.count("set aside"), "failures": failures}

    def tidy(self, text: str) -> str | None:
        try:
            return format_text(text)
        except Unformattable:
            return None

    def seal(self, text: str) -> str:
        return sealed(self.shelf.load(text))

    def read_table(self, text: str, pasted: str, dice: str, columns: Any) -> Shown:
        """`text` is the draft that the table is to join."""
        from rulecard.apps.browser.pasting import read_pasted

        return read_pasted(pasted, dice, columns, self.names.taken(text))

    def completions(self, text: str, line: int, column: int) -> list[Shown]:
        return [each._asdict() for each in self.names.offered(text, line, column)]

    def _rule_at(self, pack: Pack, line: int) -> str:
        places = [(each.at, each.name) for each in pack.changes if each.kind == "rule" and each.name in pack.rules]
        places += [(each.at, each.name) for each in pack.rules.values()]
        own = sorted((at.line, name) for at, name in places if at.file == OWN_FILE)
        return next((name for start, name in reversed(own) if start <= line), own[0][1] if own else "")

    def _odds(self, pack: Pack) -> list[Shown]:
        """The tables that the text touches come first."""
        touched = {rule.table for rule in pack.rules.values() if rule.at.file == OWN_FILE}
        before = self.published.tables if self.published and pack.based_on else {}
        tables = sorted(pack.tables.values(), key=lambda table: table.name not in touched)
        return [_chances(table, before.get(table.name)) for table in tables]


def _printed(pack: Pack, name: str, rule: str) -> Shown:
    book, settings = book_of(pack), Settings()
    chart = chart_of(pack, book, settings)
    rows = [row for group in chart.groups for row in group.rows]
    if len(rows) > MOST_ROWS:
        return {"text": f"A preview stops at {MOST_ROWS:,} rows. Download the text, and run `rulecard build` on it."}
    show = next((row.anchor for row in rows if row.name == rule), "")
    if name == "chart":
        return {"page": chart_page(chart, settings, Materials()), "show": show, "bare": False}
    if any(entry.house_rule for section in book.cards for entry in section.entries):
        settings = Settings(only=("house-rules",))
    cards = cards_of(pack, book, settings, Materials())
    return {"page": cards_page(cards, settings, Materials()), "show": show, "bare": True}


def _chances(table: Table, before: Table | None) -> Shown:
    try:
        chances = row_chances(table)[:MOST_ROWS]
        earlier = {row.name: chance for row, chance in row_chances(before)} if before else {}
    except NoOdds as reason:
        return {"title": table.title, "rows": [], "note": f"It has no odds of its own: {reason}."}
    most = max(chance for _, chance in chances) or 1
    rows = [
        {
            "roll": english.row_key(row),
            "title": row.title,
            "chance": chance_text(chance),
            "was": chance_text(earlier[row.name]) if earlier.get(row.name, chance) != chance else "",
            "share": float(chance / most),
        }
        for row, chance in chances
    ]
    return {"title": table.title, "rows": rows, "note": ""}

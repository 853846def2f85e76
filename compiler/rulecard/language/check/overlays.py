"""Lays each pack over the ones that it extends. Overlays replace by name; file order settles nothing."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import chain, count
from typing import Literal

from rulecard.language.check.amend import amended, amended_lines
from rulecard.language.check.changes import by_owner, only_changes_numbers
from rulecard.language.check.charts import with_cells, with_keys
from rulecard.language.check.decks import with_card
from rulecard.language.check.losses import unmeant_replacements
from rulecard.language.check.redeclaring import with_needed_memory, with_what_is_needed
from rulecard.language.check.tables import covered, results, rolls_left, uncovered
from rulecard.language.check.titles import names_by_title, title_hint
from rulecard.language.syntax.tree import Amend, ChangeLiteral, Document, Header, Parent, RemoveRows, Retire
from rulecard.model.charts import CrossIndex
from rulecard.model.diagnostics import Diagnostic, Mistake, Place, suggest
from rulecard.model.dice import rolls_text
from rulecard.model.examples import Choose, Example, Switch
from rulecard.model.expressions import Expression
from rulecard.model.nodes import Node, rewrite
from rulecard.model.records import record
from rulecard.model.rules import Clause, Deck, Excludes, Rule, Table, Under, unnamed_row
from rulecard.model.seals.review import carried_over, review, seals_for, takes_numbers, unsealed
from rulecard.model.statements import RollTable, Span
from rulecard.model.vocabulary import Declaration, Member, Ruling
from rulecard.model.written_pack import Change, Part, Seal, WrittenPack, kind_of

Key = tuple[str, str]
_SPELLING = "Check its spelling."
_ORDER_OF_WORK = (Retire, Declaration, Choose, Amend, Switch, Seal)


@record
class Unit:
    """The files of one pack. `key` tells packs apart; `label` names one that has no `pack` line."""

    key: str
    label: str
    documents: tuple[Document, ...]

    @property
    def header(self) -> Header:
        title = self.label.replace("_", " ").replace("-", " ").capitalize()
        unnamed = Header(self.label, title, (), (), at=Place(self.documents[0].file))
        return next((header for document in self.documents for header in document.headers), unnamed)

    @property
    def name(self) -> str:
        return self.header.name

    @property
    def parents(self) -> tuple[Parent, ...]:
        return self.header.parents


@dataclass
class Merger:
    declared: dict[Key, Declaration] = field(default_factory=dict)
    examples: list[tuple[str, Example]] = field(default_factory=list)
    ancestors: dict[str, set[str]] = field(default_factory=dict)
    units: list[Unit] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    seals: list[Seal] = field(default_factory=list)
    implied: list[Seal] = field(default_factory=list)  # of unsealed words, as they stood before an overlay
    claims: dict[Key, tuple[Unit, Place]] = field(default_factory=dict)
    rows: dict[str, dict[str, Rule]] = field(default_factory=dict)  # by table, then by name
    dropped: dict[str, Rule] = field(default_factory=dict)  # rows, as they last were
    table_of: dict[str, str] = field(default_factory=dict)
    diagnostics: list[Diagnostic] = field(default_factory=list)
    doubtful: set[str] = field(default_factory=set)

    def apply(self, unit: Unit, parents: list[str]) -> None:
        if parents:
            below = self._so_far()
            self.implied += seals_for(below, unsealed(below))
        self.ancestors[unit.key] = set(parents).union(*(self.ancestors[parent] for parent in parents))
        self.units.append(unit)
        for document in unit.documents:
            self.diagnostics += document.diagnostics
            self.doubtful |= document.doubtful
        first = unit.header
        for header in [header for document in unit.documents for header in document.headers][1:]:
            hint = "A folder is one pack. Keep one `pack` line, or move the other pack to a folder of its own."
            self.diagnostics.append(
                Diagnostic(
                    "duplicate-name", "This is a second `pack` line.", header.at, hint, also=((first.at, "the first"),)
                )
            )
        items = [item for document in unit.documents for item in document.items]
        for item in (item for kind in _ORDER_OF_WORK for item in items if isinstance(item, kind)):
            self._attempt(item)

    def pack(self, unit: Unit) -> WrittenPack:
        """Words that were never sealed get a seal only if an overlay has changed what is under them."""
        pack = self._written(unit)
        if not self.implied:
            return pack
        reviewed = review(replace(pack, seals=(*self.seals, *self.implied)))
        stale = {each.wording.key for each in reviewed if each.is_stale}
        return replace(pack, seals=(*self.seals, *(each for each in self.implied if (each.kind, each.name) in stale)))

    def _so_far(self) -> WrittenPack:
        return replace(self._written(self.units[-1]), seals=(*self.seals, *self.implied))

    def _written(self, unit: Unit) -> WrittenPack:
        prose = [line for each in self.units for line in each.header.prose]
        declarations = [
            replace(each, rows=with_keys(self.rows[each.name].values())) if isinstance(each, Table) else each
            for each in self.declared.values()
        ]
        return WrittenPack(
            unit.name,
            unit.header.title,
            (*declarations, *(replace(example, inherited=key != unit.key) for key, example in self.examples)),
            version=next((line.text for line in unit.header.prose if line.kind == "version"), ""),
            credits=tuple(line.text for line in prose if line.kind == "credit"),
            notes=tuple(line.text for line in prose if line.kind == "note"),
            based_on=tuple(each.header.title for each in self.units[:-1]),
            changes=tuple(self.changes),
            seals=tuple(self.seals),
            at=unit.header.at,
        )

    def _attempt(self, item: Node) -> None:
        try:
            self._apply_item(item)
        except Mistake as mistake:
            names = {getattr(item, name, None) for name in ("name", "ruling", "option")}
            if mistake.diagnostic.code != "unknown-name" or not self.doubtful & names:
                self.diagnostics.append(mistake.diagnostic)
            if isinstance(item, Amend) and item.kind == "table":
                self.doubtful.add(item.name)

    def _apply_item(self, item: Node) -> None:
        match item:
            case Example():
                self.examples.append((self.units[-1].key, item))
            case Declaration():
                self._declare(item)
            case Retire(kind, name):
                if kind == "rule":
                    self._refuse_conflict(("switch", name), item.at)
                self._retire(self._take((kind, name), item.at, "removed"), item.at)
            case Amend(kind="table"):
                self._amend_table(item)
            case Amend(kind="list"):
                for member in sorted(item.members, key=lambda each: isinstance(each, Member)):
                    self._attempt(member)
            case Amend(kind, name):
                old = self._take((kind, name), item.at, "changed")
                own, *others = by_owner(old, item, self._find)
                before = self._so_far() if only_changes_numbers(own) and takes_numbers(old) else None
                chosen = self._readings(own, old)
                self._put(amended(old, own, chosen))
                self.diagnostics += unmeant_replacements(old, own, chosen)
                self.seals += carried_over(before, self._so_far(), (kind, name)) if before else ()
                for other in others:
                    self._apply_item(other)
            case Seal():
                self.seals.append(item)
            case Choose(name, reading):
                ruling = self._take(("ruling", name), item.at, "changed")
                assert isinstance(ruling, Ruling)
                if reading not in (readings := [each.name for each in ruling.readings]):
                    message = f"The ruling `{name}` has no reading `{reading}`."
                    raise Mistake("unknown-name", message, item.at, suggest(reading, readings) or _SPELLING)
                self._put(replace(ruling, chosen=reading))
            case Switch(name, on):
                option = self.declared.get(("rule", name))
                if not (isinstance(option, Rule) and option.kind == "option"):
                    self._refuse_conflict(("rule", name), item.at)
                    options = (each.name for each in self.declared.values() if getattr(each, "kind", "") == "option")
                    hint = self._suggest(name, options, "Only what is declared with `option` can be switched.")
                    hint = hint if option else self._titled(name) or hint
                    raise Mistake("unknown-name", f"There is no option `{name}`.", item.at, hint)
                self._claim(("switch", name), item.at, "changed")
                self._put(replace(option, switched_on=on))

    def _readings(self, amend: Amend, old: Declaration | None = None) -> dict[str, str]:
        """They take a search of the whole pack, so they are found only where one may matter."""
        has_cases = bool(amend.lines) and any(isinstance(each, Under) for each in getattr(old, "lines", ()))
        is_needed = has_cases or any(isinstance(each, ChangeLiteral) for each in amend.edits)
        declared = self.declared.values() if is_needed else ()
        return {each.name: each.reading for each in declared if isinstance(each, Ruling)}

    def _suggest(self, name: str, known: Iterable[str], otherwise: str) -> str:
        # Suggestions are dear, and nobody reads the thousandth.
        return suggest(name, known, otherwise) if len(self.diagnostics) < 200 else otherwise

    def _find(self, key: Key) -> Declaration | None:
        kind, name = key
        return (
            self.rows[self.table_of[name]][name] if kind == "rule" and name in self.table_of else self.declared.get(key)
        )

    def _put(self, declaration: Declaration) -> None:
        if isinstance(declaration, Rule) and declaration.kind == "row":
            self.rows[self.table_of[declaration.name]][declaration.name] = declaration
        else:
            self.declared[kind_of(declaration), declaration.name] = declaration

    def _take(self, key: Key, at: Place, how: Literal["changed", "removed"]) -> Declaration:
        """The declaration that an overlay's line is about to change."""
        kind, name = key
        if (found := self._find(key)) is None:
            self._refuse_conflict(key, at)
            known = chain(
                (each for other, each in self.declared if other == kind), self.table_of if kind == "rule" else ()
            )
            advice = "To change another pack, start with `pack NAME extends OTHER`."
            hint = self._suggest(name, known, _SPELLING if self.units[-1].parents else advice)
            if actual := next((each for each in ("rule", "table", "fact", "value") if self._find((each, name))), None):
                hint = f"`{name}` is a {actual}, not a {kind}."
            elif titled := self._titled(name):
                hint = titled
            raise Mistake("unknown-name", f"There is no {kind} `{name}` to be {how}.", at, hint)
        self._claim(key, at, how)
        return found

    def _titled(self, word: str) -> str:
        """A hint, if this is a title that has been spelt as a name."""
        everything = chain(self.declared.values(), *(rows.values() for rows in self.rows.values()))
        return title_hint(names_by_title(everything).get(word.lower(), ())) if len(self.diagnostics) < 200 else ""

    def _refuse_conflict(self, key: Key, at: Place) -> None:
        unit = self.units[-1]
        other, there = self.claims.get(key, (unit, at))
        if other.key != unit.key and other.key not in self.ancestors[unit.key]:
            raise Mistake(
                "overlay-conflict",
                f"`{unit.name}` and `{other.name}` both change `{key[1]}`, and neither extends the other.",
                at,
                f"Drop one of the changes or, to let this one win, have `{unit.name}` extend `{other.name}`.",
                (there, f"`{other.name}` changes it here"),
            )

    def _claim(self, key: Key, at: Place, how: Literal["added", "changed", "removed"]) -> None:
        self._refuse_conflict(key, at)
        unit = self.units[-1]
        self.claims[key] = unit, at
        if unit.parents:
            gone = self._find(key) if how == "removed" else None
            self.changes.append(
                Change(how, *key, unit.header.title, gone.title if isinstance(gone, Rule) else "", at=at)
            )

    def _refuse_twin(self, key: Key, at: Place, old: Declaration | None) -> None:
        if old and self.claims[key][0].key == self.units[-1].key:
            raise Mistake(
                "duplicate-name",
                f"There is already a {key[0]} named `{key[1]}`.",
                at,
                "Rename one of them.",
                (old.at, "the first"),
            )

    def _declare(self, new: Declaration) -> None:
        key = kind_of(new), new.name
        old = self._find(key)
        self._refuse_twin(key, new.at, old)
        if isinstance(old, Rule) and old.kind == "row":
            hint = f"To change the row, write `amend rule {new.name}`."
            raise Mistake("duplicate-name", f"A row is already named `{new.name}`.", new.at, hint, (old.at, "the row"))
        for row in self.rows.get(new.name, ()) if isinstance(new, Table) else ():
            self._refuse_conflict(("rule", row), new.at)  # before half of the table is gone
        self._claim(key, new.at, "changed" if old else "added")
        rows = (row for table in self.rows.values() for row in table.values())
        self.declared[key] = with_what_is_needed(old, new, chain(self.declared.values(), rows))
        if isinstance(new, Table):
            self._drop_rows(new.name, new.at)
            self._add_rows(new.name, new.rows)

    def _drop_rows(self, table: str, at: Place) -> None:
        for row in list(self.rows.setdefault(table, {})):
            self._drop_row(row, at)

    def _drop_row(self, name: str, at: Place) -> None:
        self._claim(("rule", name), at, "removed")
        self.dropped[name] = self.rows[self.table_of.pop(name)].pop(name)

    def _add_rows(self, table: str, rows: tuple[Rule, ...]) -> None:
        for row in rows:
            if old := self._find(("rule", row.name)):
                if row.code and not row.needs_key:  # two cells' words have come to one name
                    row = replace(
                        row, name=next(each for n in count(2) if (each := f"{row.name}_{n}") not in self.table_of)
                    )
                elif row.rolls and row.name == unnamed_row(table, row.rolls):
                    row = replace(row, name=f"{row.name}_{row.at.line}")  # the rolls overlap, which is reported later
                else:
                    message, hint = f"There is already a rule named `{row.name}`.", "Rename one of them."
                    self.diagnostics.append(
                        Diagnostic("duplicate-name", message, row.at, hint, also=((old.at, "the first"),))
                    )
                    self.doubtful.add(table)
                    continue
            self._claim(("rule", row.name), row.at, "changed" if ("rule", row.name) in self.claims else "added")
            self.rows[table][row.name] = with_needed_memory(self.dropped.get(row.name), row, self.declared.values())
            self.table_of[row.name] = table

    def _retire(self, old: Declaration, at: Place) -> None:
        if isinstance(old, Rule) and old.kind == "row":  # a grid's cells that are left without a key are reported later
            table = self.table_of.pop(old.name)
            del self.rows[table][old.name]
            self._roll_again(table, [] if old.copies else [old], at)
            return
        del self.declared[kind_of(old), old.name]
        if isinstance(old, Table):
            self._drop_rows(old.name, at)
        elif isinstance(old, Part):
            for key in [key for key, each in self.declared.items() if each.at.file == old.at.file]:
                self._retire(self._take(key, at, "removed"), at)
        elif isinstance(old, Rule) and old.kind == "tag":
            self._strip_tag(old.name)

    def _strip_tag(self, tag: str) -> None:
        def strip(node: Node) -> Node:
            if isinstance(node, Rule | Excludes) and tag in node.tags:
                return replace(node, tags=tuple(each for each in node.tags if each != tag))
            return node

        for each in [*self.declared.values(), *(row for rows in self.rows.values() for row in rows.values())]:
            if isinstance(each, Rule):
                self._put(rewrite(each, strip))

    def _amend_table(self, amend: Amend) -> None:
        name = amend.name
        changes_lines = amend.lines or not all(isinstance(each, RemoveRows) for each in amend.edits)
        table = self._find(("table", name))
        if changes_lines or amend.title or amend.dice or amend.grid or amend.modifiers or amend.deck or not table:
            table = self._take(("table", name), amend.at, "changed")
        assert isinstance(table, Table)
        if bool(table.deck) != bool(amend.deck):
            kind = "deck" if table.deck else "table"
            raise Mistake("unknown-name", f"`{name}` is a {kind}.", amend.at, f"Write `amend {kind} {name}`.")
        lines = amended_lines(table.lines, amend, self._readings(amend))
        if table.deck and amend.deck:
            fields = {each.name: each for each in (*table.deck.fields, *amend.deck.fields)}
            deck = Deck(tuple(fields.values()), table.deck.reshuffled and amend.deck.reshuffled, at=table.deck.at)
            self._put(replace(table, title=amend.title or table.title, lines=lines, deck=deck))
            self._amend_cards(name, amend.rows)
            return
        grid = with_cells(table.grid, amend.grid, name) if amend.grid else table.grid
        table = replace(table, lines=lines, grid=grid, modifiers=(*table.modifiers, *amend.modifiers))
        self._put(replace(table, title=amend.title or table.title, dice=amend.dice or table.dice))
        if grid:
            self._amend_key(name, grid, amend)
            return
        by_rolls = {row.rolls: row for row in self.rows[name].values()}
        removed = []
        for line in amend.edits:
            for rolls in _rows_meant(line.rolls, by_rolls, name) if isinstance(line, RemoveRows) else ():
                removed.append(by_rolls.pop(rolls))
                self._drop_row(removed[-1].name, line.at)
        is_respelt = any(row.rolls not in by_rolls for row in amend.rows)
        by_results = {results(rolls, table.dice) or None: rolls for rolls in by_rolls if is_respelt}
        for row in amend.rows:
            rolls = row.rolls if row.rolls in by_rolls else by_results.get(results(row.rolls, table.dice), ())
            if old := by_rolls.pop(rolls, None):
                self._drop_row(old.name, row.at)
        if is_respelt:
            self._make_room(amend.dice or table.dice, by_rolls.values(), amend)
        self._add_rows(name, amend.rows)
        self._roll_again(name, removed, amend.at)

    def _make_room(self, dice: Expression, old_rows: Iterable[Rule], amend: Amend) -> None:
        """An old row keeps those of its rolls that no new row takes."""
        taken = covered([span for row in amend.rows for span in row.rolls])
        for old in old_rows:
            if not (left := rolls_left(old.rolls, taken, dice)):
                self._drop_row(old.name, amend.at)
            elif left != old.rolls:
                self._claim(("rule", old.name), amend.at, "changed")
                self._put(replace(old, rolls=left))

    def _amend_cards(self, deck: str, cards: tuple[Rule, ...]) -> None:
        for new in cards:
            old, card = with_card(self.rows[deck].values(), new)
            if old:
                self._drop_row(old.name, new.at)
            self._add_rows(deck, (card,))

    def _amend_key(self, table: str, grid: CrossIndex, amend: Amend) -> None:
        """A new key replaces the one with its code. Plain words that are left in no cell go."""
        if removal := next((each for each in amend.edits if isinstance(each, RemoveRows)), None):
            raise Mistake("bad-grid", "A line of a grid can't be removed.", removal.at, "Change its cells instead.")
        codes = {cell.code for band in grid.bands for cell in band.cells}
        codes |= {row.unmarked for row in (*self.rows[table].values(), *amend.rows) if row.code in codes}
        keyed = {row.code for row in amend.rows if row.needs_key}
        for row in list(self.rows[table].values()):
            if row.code in keyed or not (row.code in codes or row.needs_key):
                self._drop_row(row.name, amend.at)
        kept = {row.code for row in self.rows[table].values()}
        self._add_rows(table, tuple(row for row in amend.rows if row.code not in kept))

    def _roll_again(self, table: str, removed: list[Rule], at: Place) -> None:
        """The rolls of removed rows that no new row has taken are rolled again."""
        taken = [span for row in self.rows[table].values() for span in row.rolls] if removed else []
        for row in removed:
            if rolls := tuple(gap for span in row.rolls for gap in uncovered(span, taken)):
                again = Clause("draw", (RollTable(table, instead=True, at=at),), at=at)
                self._add_rows(
                    table, (Rule(unnamed_row(table, rolls), "row", "Roll again", (again,), rolls=rolls, at=at),)
                )


def _rows_meant(rolls: tuple[Span, ...], rows: dict[tuple[Span, ...], Rule], table: str) -> list[tuple[Span, ...]]:
    meant: list[tuple[Span, ...]] = [rolls] if rolls in rows else list(dict.fromkeys((span,) for span in rolls))
    for each in meant:
        if each not in rows:
            first = each[0].high if each[0].low is None else each[0].low
            near = next((other for other in rows if first is not None and any(s.covers(first) for s in other)), None)
            hint = f"Name the whole row: `remove {rolls_text(near)}`." if near else "Name a row by all of its rolls."
            raise Mistake("unknown-name", f"`{table}` has no row {rolls_text(each)}.", each[0].at, hint)
    return meant

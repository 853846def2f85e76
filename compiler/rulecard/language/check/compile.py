"""The checker's entry points."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from rulecard.language.check import lint, order, wordings
from rulecard.language.check.context import Checker
from rulecard.language.check.declarations import check_declarations
from rulecard.language.check.overlays import Merger, Unit
from rulecard.language.check.overwrites import only_the_last
from rulecard.language.check.starting import starting_faults
from rulecard.language.check.titles import with_names
from rulecard.language.syntax.tree import Parent
from rulecard.model import limits
from rulecard.model.diagnostics import Diagnostic, Mistake, Place
from rulecard.model.meaning.resolve import EDITION
from rulecard.model.pack import Pack
from rulecard.model.records import record
from rulecard.model.seals.review import Reviewed, review
from rulecard.model.written_pack import WrittenPack

Loader = Callable[[Parent, Unit], Unit]
"""Gives the pack that a unit extends, or raises `Mistake`. It is the only way that rule text reaches other files."""


@record
class Checked:
    pack: Pack | None  # None if any diagnostic is an error
    diagnostics: tuple[Diagnostic, ...]


def compile_unit(unit: Unit, loader: Loader) -> Checked:
    merger = Merger()
    try:
        _merge(unit, loader, merger, [])
    except Mistake as mistake:
        unread = [each for document in unit.documents for each in document.diagnostics]
        return Checked(None, _in_order([*unread, mistake.diagnostic]))
    if "extends" in merger.doubtful:  # without the pack that it extends, every name would be unknown
        documents = [document for each in merger.units for document in each.documents]
        return Checked(None, _in_order(each for document in documents for each in document.diagnostics))
    pack = merger.pack(unit)
    typed = {at: title for document in unit.documents for at, title in document.titles.items()}
    warnings = (each for document in unit.documents for each in document.warnings)
    checker = Checker(pack, [*with_names(merger.diagnostics, typed, pack), *warnings], merger.doubtful)
    return _check(checker, {document.file for document in unit.documents})


def check_pack(pack: WrittenPack, edition: int = EDITION) -> Checked:
    """Check a pack that did not come from rule text. It gets errors, but no advice on style."""
    checked = _check(Checker(pack, [], set(), edition), set())
    if checked.pack is None and not any(each.severity == "error" for each in checked.diagnostics):
        # The checker took a fault for one that the parser had reported, but this pack was never parsed.
        hint = "Build it again from the rule text, with `rulecard build`."
        return Checked(None, (Diagnostic("bad-pack-json", "This compiled pack is damaged.", pack.at, hint),))
    return checked


def _merge(unit: Unit, loader: Loader, merger: Merger, path: list[Unit]) -> None:
    path = [*path, unit]
    parents = []
    for parent in unit.parents:
        loaded = loader(parent, unit)
        keys = [each.key for each in path]
        if loaded.key in keys:
            cycle = " extends ".join(f"`{each.name}`" for each in [*path[keys.index(loaded.key) :], loaded])
            raise Mistake(
                "extends-cycle", f"These packs go round in a circle: {cycle}.", parent.at, "Remove one `extends`."
            )
        if len(path) >= limits.NESTING:
            raise Mistake("limit", f"Overlays are stacked past the limit of {limits.NESTING}.", parent.at, "Join some.")
        if loaded.key not in merger.ancestors:
            _merge(loaded, loader, merger, path)
        parents.append(loaded.key)
    merger.apply(unit, parents)


def _check(checker: Checker, own_files: set[str]) -> Checked:
    try:
        pack = replace(check_declarations(checker), edition=checker.edition)
        if not checker.failed and checker.edition > 1:
            checker.diagnostics += [*starting_faults(pack), *order.circles(pack)]
        if not checker.failed:
            reviewed = review(pack) if pack.seals or checker.has_literal_placeholders else []
            if stale := frozenset(each.wording.at[:2] for each in reviewed if each.is_stale):
                pack = replace(pack, stale=stale)
            checker.diagnostics += _warnings(pack, reviewed, checker, own_files)
    except RecursionError:
        message = f"Named parts and brackets together are nested past the limit of {limits.NESTING} levels."
        checker.diagnostics.append(Diagnostic("limit", message, Place(checker.pack.at.file), "Flatten some of them."))
    if own_files and any(each.code == "duplicate-name" and each.at.file in own_files for each in checker.diagnostics):
        # Inherited files that use the name would each report it, and they are not at fault.
        checker.diagnostics[:] = [each for each in checker.diagnostics if each.at.file in own_files]
    return Checked(None if checker.failed else pack, _in_order(checker.diagnostics))


def _warnings(pack: Pack, reviewed: list[Reviewed], checker: Checker, own_files: set[str]) -> list[Diagnostic]:
    """Those about inherited files are left out: their author is the one to act on them."""
    if not own_files:
        return []
    found = [
        *lint.warnings(pack, checker.used),
        *wordings.stale_words(pack, reviewed),
        *wordings.lost_bookkeeping(pack, reviewed),
        *wordings.phrases_without_value(pack),
        *order.undeclared_orders(pack, own_files),
        *order.overruled_orders(pack, own_files),
        *order.wasted_changes(pack, own_files),
        *only_the_last(pack, own_files),
    ]
    return [each for each in found if each.at.file in own_files]


def _in_order(diagnostics: Iterable[Diagnostic]) -> tuple[Diagnostic, ...]:
    """One message for each mistake, with the first few other places that it concerns."""
    others: dict[Diagnostic, dict[tuple[Place, str], None]] = {}
    for each in diagnostics:
        others.setdefault(replace(each, also=()), {}).update(dict.fromkeys(each.also))
    return tuple(replace(each, also=tuple(others[each])[:4]) for each in sorted(others, key=lambda each: each.at))

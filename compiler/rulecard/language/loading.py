"""Loads a pack from a bundled name, a rule file, a folder, a pack.json or a string."""

from collections.abc import Mapping
from pathlib import Path

from rulecard.language.cache import cached
from rulecard.language.data import bundled_packs
from rulecard.language.sources import Source, rule_files
from rulecard.model import limits
from rulecard.model.collector import collecting_every
from rulecard.model.diagnostics import Diagnostic, Mistake, Place
from rulecard.model.pack import Pack
from rulecard.model.records import record

_RARELY = 2_000_000  # new objects between collections; at the usual 700, a large pack takes twice as long


@record
class Loaded:
    """`sources` is keyed by the short names that places carry, so that no one's folders end up in pack.json."""

    pack: Pack | None
    diagnostics: tuple[Diagnostic, ...]
    sources: Mapping[str, Source]


def load(pack: str | Path, unsaved: Mapping[Path, str] | None = None) -> Loaded:
    """`unsaved` holds text to use in place of what is on disk, by resolved path."""
    if isinstance(pack, str) and not unsaved and (folder := bundled_packs().get(pack)):
        content = repr([(str(file), file.read_bytes()) for file in rule_files(folder)])
        return cached(f"checked-{pack}", content, lambda: _load(pack, {}))
    return _load(pack, unsaved or {})


def _load(pack: str | Path, unsaved: Mapping[Path, str]) -> Loaded:
    from rulecard.language.reader import Reader  # with the parser and the checker, which a cached pack does without

    reader = Reader(unsaved)
    try:
        with collecting_every(_RARELY):
            checked = reader.compile(pack)
    except Mistake as mistake:
        return Loaded(None, (mistake.diagnostic,), reader.sources)
    return Loaded(checked.pack, checked.diagnostics, reader.sources)


def load_text(text: str, name: str = "rules") -> Loaded:
    """Rule text that is in no file. It can extend only bundled packs."""
    from rulecard.language.reader import Reader

    if len(text) > limits.SOURCE_BYTES:
        message, at = "This text is past the limit of 5 MB.", Place(f"{name}.rules")
        return Loaded(None, (Diagnostic("limit", message, at, "Split it into several files."),), {})
    reader = Reader({})
    with collecting_every(_RARELY):
        checked = reader.compile_text(text, name)
    return Loaded(checked.pack, checked.diagnostics, reader.sources)

"""Writes seals into rule text: one `sealed` block at the end of each file, for the words in that file."""

import re
from collections.abc import Sequence

from rulecard.language.loading import Loaded
from rulecard.language.parsed_lines import read
from rulecard.model.pack import Pack
from rulecard.model.seals.review import Reviewed, review, seals_for
from rulecard.model.seals.wordings import Wording
from rulecard.model.written_pack import Seal

_LINES = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_MARKS_IN_A_LINE = 7


def own_files(loaded: Loaded) -> list[str]:
    """Those of the pack itself, and not of the packs that it extends. A compiled pack has none."""
    names = list(loaded.sources)
    folder = names[0].rpartition("/")[0] if names else ""
    return [name for name in names if name.rpartition("/")[0] == folder] if folder else names[:1]


def to_review(pack: Pack, files: Sequence[str]) -> list[Reviewed]:
    """The words in these files, and the inherited ones that they have made stale or have sealed again."""
    sealed_here = {(seal.kind, seal.name) for seal in pack.seals if seal.at.file in files}
    return [
        each
        for each in review(pack)
        if not files or each.wording.at.file in files or each.is_stale or each.wording.key in sealed_here
    ]


def sealed_texts(loaded: Loaded) -> dict[str, str]:
    """The new text of each file that sealing changes. Words that name a number which is not there stay unsealed."""
    pack, files = loaded.pack, own_files(loaded)
    if not pack or not files:
        return {}
    by_file: dict[str, list[Wording]] = {name: [] for name in files}
    for wording, state in to_review(pack, files):
        if state != "number missing":
            by_file.get(wording.at.file, by_file[files[0]]).append(wording)
    texts = {name: _with_seals(loaded.sources[name].text, name, seals_for(pack, by_file[name])) for name in files}
    return {name: text for name, text in texts.items() if text != loaded.sources[name].text}


def _with_seals(text: str, name: str, seals: Sequence[Seal]) -> str:
    """Only the lines of the old seals are taken out, so comments among them are kept."""
    blocks = [line for line in read(text, name).lines if [token.value for token in line.tokens] == ["sealed"]]
    old = {token.at.line for block in blocks for line in block.family() for token in line.tokens}
    if not seals and not old:
        return text
    ending = next((each for each in ("\r\n", "\r") if each in text), "\n")
    kept = "".join(line for number, line in enumerate(_LINES.findall(text), 1) if number not in old).rstrip()
    lines = [
        f'  {seal.kind} {seal.name} "{" ".join(seal.marks[at : at + _MARKS_IN_A_LINE])}"'
        for seal in seals
        for at in range(0, len(seal.marks), _MARKS_IN_A_LINE)
    ]
    return ending.join([kept, *(["", "sealed", *lines] if lines else []), ""])

"""Fonts for Typst. The machine's own are used only when asked for or needed, so a build is the same everywhere."""

import json
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path

import font_source_sans_pro  # type: ignore[import-untyped]
import typst

from rulecard.model.diagnostics import suggest
from rulecard.publish.print.settings import PrintError

SANS = "Source Sans Pro"
_FONT_FILES = (".ttf", ".otf", ".ttc", ".otc")
_MOST_NAMED = 20
_SPECIMEN = b'#set document(title: "Specimen")\n#for each in json(bytes(sys.inputs.text)) { par(each) }'


@dataclass(frozen=True)
class Typefaces:
    family: str
    fonts: typst.Fonts
    warnings: tuple[str, ...]


def typefaces(font: str, text: str) -> Typefaces:
    """Fonts that can show `text`. `font` is a family's name, a font file, or "" for the usual one."""
    family, folder, system = _chosen(font)
    characters = sorted(c for c in set(text) if not " " <= c <= "~" and unicodedata.category(c) not in ("Cf", "Zs"))
    system = system or any(_missing(characters, _fonts(folder, system=False)))
    fonts = _fonts(folder, system)
    missing = list(islice(_missing(characters, fonts), _MOST_NAMED + 1)) if system else []
    named = "; ".join(f"{c} (U+{ord(c):04X} {unicodedata.name(c, 'unnamed').lower()})" for c in missing[:_MOST_NAMED])
    warning = (
        f"No font on this machine has {named}{'; and more' * (len(missing) > _MOST_NAMED)}. "
        "The PDFs show a box instead. Install a font that does, or give one with --font."
    )
    return Typefaces(family, fonts, (warning,) * bool(missing))


def _chosen(font: str) -> tuple[str, str, bool]:
    """The family, the folder of the user's own fonts, and whether the machine's fonts are needed."""
    if Path(font).suffix.lower() in _FONT_FILES:
        path = Path(font).resolve()
        found = _fonts(str(path.parent), system=False).fonts() if path.is_file() else []
        for each in found:
            if each.path and Path(each.path).resolve() == path:
                return each.family, str(path.parent), False
        raise PrintError(f"{font}: {'this is not a font' if path.is_file() else 'there is no such file'}.")
    for system in (False, True):
        families = {family.casefold(): family for family in _fonts("", system).families()}
        if family := families.get((font.strip() or SANS).casefold()):
            return family, "", system
    hint = suggest(font, families.values(), "Give the name of an installed font, or the path of a .ttf or .otf file.")
    raise PrintError(f"There is no font `{font}` on this machine. {hint}")


@cache
def _fonts(folder: str, system: bool) -> typst.Fonts:
    folders: list[str] = [font_source_sans_pro.font_directory, *[folder] * bool(folder)]
    return typst.Fonts(include_system_fonts=system, font_paths=folders)


def _missing(characters: list[str], fonts: typst.Fonts) -> Iterator[str]:
    """Typst prints a box in silence, except under PDF/UA, where it refuses; so halve the list until it does not."""
    try:
        specimen = typst.Compiler(_SPECIMEN, font_paths=fonts, sys_inputs={"text": json.dumps(characters)})
        specimen.compile(format="pdf", pdf_standards="ua-1", timestamp=0)
    except typst.TypstError:
        if len(characters) <= 1:
            yield from characters
        else:
            half = len(characters) // 2
            yield from _missing(characters[:half], fonts)
            yield from _missing(characters[half:], fonts)

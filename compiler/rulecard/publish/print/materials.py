"""Reads the pictures and templates that a build uses. A pack reaches nothing outside its own folder."""

from collections.abc import Mapping
from pathlib import Path

from rulecard.language.data import data_folder
from rulecard.language.decoding import read_text
from rulecard.language.diagnostics import shown_path
from rulecard.language.sources import Source
from rulecard.model.diagnostics import Mistake, suggest
from rulecard.publish.print.limits import PICTURE_BYTES
from rulecard.publish.print.settings import Materials, Picture, PrintError, Settings
from rulecard.wording.book import Book
from rulecard.wording.entries import Entry

_TEMPLATE_KINDS = (".html", ".css", ".md", ".bbcode", ".typ")
_SIGNATURES = {b"\x89PNG": "png", b"\xff\xd8\xff": "jpeg", b"GIF8": "gif"}


def original_templates() -> list[Path]:
    return _templates_in(data_folder("templates") / "print")


def pack_templates(sources: Mapping[str, Source]) -> Path | None:
    """The `templates` folder of a pack that is itself a folder."""
    name, source = next(iter(sources.items()), ("", None))
    return source.path.parent / "templates" if source and "/" in name else None


def picture_path(entry: Entry, sources: Mapping[str, Source]) -> Path:
    return sources[entry.picture_beside].path.parent / entry.picture.replace("\\", "/")


def read_materials(book: Book, settings: Settings, sources: Mapping[str, Source]) -> tuple[Materials, list[str]]:
    warnings: list[str] = []
    templates: dict[str, str] = {}
    own = pack_templates(sources)
    if own and own.is_dir() and not (settings.templates and settings.templates.resolve() == own.resolve()):
        for path in _templates_in(own):
            if not path.resolve().is_relative_to(own.parent.resolve()):
                raise PrintError(f"{path} is a link to something outside the pack's folder. Remove it.")
            if path.suffix == ".typ":  # Typst can download packages, and a pack must not
                warnings.append(f"{path} is not used. If you trust it, build with --templates {own}.")
            else:
                templates[path.name] = _template_text(path)
    if settings.templates:
        given = {path.name: _template_text(path) for path in _templates_in(settings.templates)}
        known = [path.name for path in original_templates()]
        if given.keys().isdisjoint(known):
            raise PrintError(f"{settings.templates} holds none of the templates, which are: {', '.join(known)}.")
        templates |= given
    pictures: dict[tuple[str, str], Picture] = {}
    wanted = {(each.picture_beside, each.picture): each for part in book.cards for each in part.entries if each.picture}
    for key, entry in wanted.items():
        if entry.picture_beside in sources:
            pictures[key] = _picture(entry, sources)
    if len(pictures) < len(wanted):
        warnings.append("The cards have no pictures: those are found only when building from the rule files.")
    return Materials(templates, pictures), warnings


def _templates_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if path.suffix in _TEMPLATE_KINDS and not path.name.startswith("."))


def _template_text(path: Path) -> str:
    try:
        return read_text(path, str(path))
    except Mistake as mistake:
        raise PrintError(f"{path}: {mistake} {mistake.diagnostic.hint}") from None


def _picture(entry: Entry, sources: Mapping[str, Source]) -> Picture:
    source = f'{shown_path(entry.picture_beside, sources)}: the picture "{entry.picture}" of “{entry.title}”'
    folder, path = sources[entry.picture_beside].path.parent, picture_path(entry, sources)
    try:
        # The first test touches no file, so that a path to a network share is never opened.
        if not path.is_relative_to(folder) or not path.resolve().is_relative_to(folder.resolve()):
            raise PrintError(f"{source} is outside the pack's folder. Copy it there, and give its path from there.")
        if not path.is_file():
            nearby = [each.name for each in path.parent.iterdir()] if path.parent.is_dir() else []
            raise PrintError(f"{source} is not there. {suggest(path.name, nearby, 'Check its path.')}")
        with path.open("rb") as file:
            content = file.read(PICTURE_BYTES + 1)
    except (OSError, ValueError, RuntimeError) as error:
        reason = getattr(error, "strerror", None) or "the path is not valid"
        raise PrintError(f"{source} can't be read: {reason}.") from None
    if len(content) > PICTURE_BYTES:
        raise PrintError(f"{source} is past the limit of {PICTURE_BYTES // 1_000_000} MB. Save it smaller.")
    if not (kind := _kind(content)):
        raise PrintError(f"{source} is not a PNG, JPEG, GIF, WebP or SVG file. Save it as one.")
    return Picture(content, kind, source)


def _kind(content: bytes) -> str:
    """By what is in the file, since pictures from the web often bear the wrong ending."""
    if content[:4] == b"RIFF" and content[8:12] == b"WEBP":
        return "webp"
    found = next((kind for start, kind in _SIGNATURES.items() if content.startswith(start)), "")
    return found or "svg" * (b"<svg" in content[:4096])

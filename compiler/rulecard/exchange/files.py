"""Files to import, as they lie on disk."""

from pathlib import Path

from rulecard.exchange.drafts import note, refuse_too_large
from rulecard.exchange.importing import Importer
from rulecard.language.decoding import decoded
from rulecard.model import limits
from rulecard.model.diagnostics import Mistake, Place

_COPY_IT = "Select the table in it, copy it, paste it into a text file, and import that."
_OTHER_KINDS: dict[bytes | tuple[bytes, ...], tuple[str, str]] = {
    b"%PDF": ("a PDF", _COPY_IT),
    b"{\\rtf": ("rich text (RTF)", _COPY_IT),
    b"\xd0\xcf\x11\xe0": ("an old or password-protected Office file", "Save it again as .xlsx or CSV."),
    (b"\x89PNG", b"\xff\xd8\xff"): ("a picture", "Type the table into a text file, one row on a line."),
}


def add_path(importer: Importer, path: Path, encoding: str = "") -> None:
    """A file, or a folder of JSON files such as an export for Foundry."""
    with importer.noting_mistakes():
        try:
            files = sorted(path.glob("[!.]*.json")) if path.is_dir() else [path]
            for each in files:
                with each.open("rb") as file:
                    add_bytes(importer, file.read(limits.SOURCE_BYTES + 1), str(each), encoding)
        except OSError as error:
            message, at = f"This file can't be read: {error.strerror}.", Place(str(error.filename or path))
            raise Mistake("unreadable-file", message, at, "Check its path.") from None
        if not files:
            raise Mistake("unreadable-file", "This folder has no .json files.", Place(str(path)), "Name a file.")


def add_bytes(importer: Importer, data: bytes, name: str, encoding: str = "") -> None:
    at = Place(name)
    with importer.noting_mistakes():
        refuse_too_large(len(data), name)
        for start, (kind, hint) in _OTHER_KINDS.items():
            if data.startswith(start):
                raise Mistake("unreadable-file", f"This is {kind}, which can't be imported as it is.", at, hint)
        if data.startswith(b"PK\x03\x04"):
            importer.add_workbook(data, name)
            return
        try:
            text, found = (data.decode(encoding), "") if encoding else decoded(data, name)
        except (UnicodeError, LookupError):
            raise Mistake("unreadable-file", f"This is not {encoding} text.", at, "Try another `--encoding`.") from None
        if found == "cp1252":
            hint = "If its letters look wrong, give `--encoding`, such as `mac-roman` or `cp1251`."
            importer.notes.append(note("read-as", "This is not UTF-8, so it was read as Windows-1252.", at, hint))
        importer.add_text(text, name)

"""Runs Typst. Users' text reaches it only as JSON, and it reads only the templates and pictures put in its folder."""

import ctypes
import json
import struct
import sys
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

import typst

from rulecard.language.data import data_folder
from rulecard.publish.print.fonts import Typefaces
from rulecard.publish.print.sandbox import as_json
from rulecard.publish.print.settings import PAPERS, Picture, PrintError, Settings

_BLANK = "rulecard/blank.typ"


@dataclass(frozen=True)
class Press:
    folder: Path
    faces: Typefaces
    look: Mapping[str, Any]

    def pdf(self, template: str, data: Mapping[str, Any]) -> bytes:
        return self.pages(template, data, "pdf")[0]

    def pages(
        self, template: str, data: Mapping[str, Any], kind: Literal["pdf", "png", "svg"], ppi: float | None = None
    ) -> list[bytes]:
        with self._compiler(template, data) as compiler:
            made = compiler.compile(format=kind, ppi=ppi)
        _release_memory()
        pages = made if isinstance(made, list) else [made or b""]
        return [_with_resolution(page, ppi) for page in pages] if kind == "png" and ppi else pages

    def ask(self, template: str, data: Mapping[str, Any], label: str) -> list[Any]:
        """The values of the template's metadata that bear `label`."""
        with self._compiler(template, data) as compiler:
            try:
                values: list[Any] = json.loads(compiler.query(f"<{label}>", field="value"))
            except RuntimeError:
                compiler.compile()  # fails in the same way, but names the line
                raise
        return values

    @contextmanager
    def _compiler(self, template: str, data: Mapping[str, Any]) -> Iterator[typst.Compiler]:
        inputs = {"look": as_json(self.look), "data": as_json(data)}
        try:
            yield typst.Compiler(self.folder / template, self.folder, self.faces.fonts, sys_inputs=inputs)
        except RuntimeError as error:
            detail = (getattr(error, "diagnostic", "") or str(error)).strip()
            raise PrintError(f"Typst could not set {template}:\n{detail}") from None
        # Typst keeps all that it has worked out until ten more documents have been set, which takes gigabytes.
        blank = typst.Compiler(self.folder / _BLANK, self.folder, self.faces.fonts)
        for _ in range(11):
            blank.compile(format="svg")


def _release_memory() -> None:
    """glibc keeps what one thread has freed from the others, so the chart's memory would add to the cards'."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def _with_resolution(png: bytes, ppi: float) -> bytes:
    """Without it, other programs take a picture for 72 or 96 dots to the inch, and print it too large."""
    per_metre, header = round(ppi / 0.0254), 33  # the signature and IHDR, which come first
    chunk = b"pHYs" + struct.pack(">IIB", per_metre, per_metre, 1)
    return (
        png[:header] + struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) + png[header:]
    )


@contextmanager
def press_for(
    settings: Settings, faces: Typefaces, templates: Mapping[str, str], pictures: Sequence[Picture]
) -> Iterator[Press]:
    names = [f"picture-{number}.{picture.kind}" for number, picture in enumerate(pictures)]
    look = {"font": faces.family, "save_ink": settings.save_ink, "paper": PAPERS[settings.paper], "pictures": names}
    with TemporaryDirectory(prefix="rulecard-") as scratch:
        folder = Path(scratch).resolve()
        (folder / "rulecard").mkdir()
        (folder / _BLANK).touch()
        for original in (data_folder("templates") / "print").glob("*.typ"):
            for copy in (folder, folder / "rulecard"):
                (copy / original.name).write_bytes(original.read_bytes())
        for name, text in templates.items():
            (folder / name).write_text(text, encoding="utf-8")
        press = Press(folder, faces, look)
        for name, picture in zip(names, pictures, strict=True):
            (folder / name).write_bytes(picture.content)
            try:
                press.pdf("rulecard/picture.typ", {"name": name})
            except PrintError:
                raise PrintError(f"{picture.source} is damaged, and can't be printed. Save it again.") from None
        yield press

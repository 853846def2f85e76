"""Gathers a pack's pages, printouts and runtime, and has MkDocs make a site of them."""

import io
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from markupsafe import Markup
from mkdocs.commands.build import build as run_mkdocs
from mkdocs.config import load_config

from rulecard.language.data import data_folder
from rulecard.language.shelf import Shelf
from rulecard.language.sources import Source
from rulecard.model.pack import Pack
from rulecard.publish.print.build import build as build_printouts
from rulecard.publish.print.html import page_script
from rulecard.publish.print.palette import palette
from rulecard.publish.print.settings import Settings
from rulecard.publish.site import search
from rulecard.publish.site.materials import materials
from rulecard.publish.site.offline import WORKER, manifest, service_worker
from rulecard.publish.site.pages import Page, Pages
from rulecard.publish.site.runtime import CDN, hosted_elsewhere
from rulecard.wording.book import book_of

_CHARSET = b'<meta charset="utf-8">'


@dataclass(frozen=True)
class Rulebook:
    pages: list[Page]
    files: dict[str, bytes]  # the pages too, as Markdown
    warnings: tuple[str, ...]


def rulebook(name: str, pack: Pack, sources: Mapping[str, Source], settings: Settings) -> Rulebook:
    """All that is one pack's own. `name` is what it was loaded by."""
    shelf = Shelf.of(name)
    writer = Pages(pack, shelf)
    pages = writer.all()
    files = {page.path: page.text.encode() for page in pages}
    with TemporaryDirectory() as scratch:
        built = build_printouts(pack, Path(scratch), settings, sources)
        files |= {f"print/{path.name}": path.read_bytes() for path in built.files}
    files["print/passages.css"] = (data_folder("templates") / "print" / "passages.css").read_bytes()
    # This has the printouts' script offer "Change this rule".
    mark = Markup('<meta name="rulecard-changes" content="{}">').format(" ".join(writer.changes_by_anchor()))
    for path in ("print/chart.html", "print/cards.html"):
        files[path] = files[path].replace(_CHARSET, _CHARSET + mark.encode(), 1)
    return Rulebook(pages, files | materials(pack, shelf, writer), built.warnings)


def theme_values(colour: str, is_offline: bool) -> dict[str, Any]:
    """MkDocs' `extra`. A frame inherits the policy of its page, so this one permits the printouts' script too."""
    hosts = "'self'" if is_offline else f"'self' {CDN}"
    policy = (
        f"default-src {hosts}; script-src {hosts} 'wasm-unsafe-eval' {page_script()[1]}; "
        "style-src 'self' 'unsafe-inline'; img-src 'self' data:; base-uri 'none'"
    )
    return {"colours": palette(colour), "policy": policy}


def site_files(book: Rulebook, pack: Pack, runtime: dict[str, bytes]) -> dict[str, bytes]:
    """MkDocs empties the folder that it builds in, so it never gets the user's."""
    elsewhere = hosted_elsewhere(runtime)
    extra = theme_values(book_of(pack).colour, is_offline=not elsewhere)
    with TemporaryDirectory() as scratch:
        docs, built = Path(scratch, "docs"), Path(scratch, "built")
        for name, content in (book.files | runtime).items():
            (docs / name).parent.mkdir(parents=True, exist_ok=True)
            (docs / name).write_bytes(content)
        config = load_config(
            io.StringIO("site_name: Rules"),
            config_file_path=str(Path(scratch, "mkdocs.yml")),
            site_name=pack.title,
            docs_dir=str(docs),
            site_dir=str(built),
            use_directory_urls=False,
            nav=[{page.title: page.path} for page in book.pages],
            hooks=[search.__file__],
            markdown_extensions=["attr_list"],
            extra=extra | {"is_app": True},
            theme={
                "name": None,
                "custom_dir": str(data_folder("templates") / "site" / "theme"),
                "include_search_page": True,
                "search_index_only": True,
            },
        )
        run_mkdocs(config)
        found = (path for path in built.rglob("*") if path.is_file() and not path.name.startswith("sitemap."))
        files = {path.relative_to(built).as_posix(): path.read_bytes() for path in found}
    files["manifest.json"] = manifest(pack.title, extra["colours"]["band"])
    return files | {WORKER: service_worker(files, elsewhere)}

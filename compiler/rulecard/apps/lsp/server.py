"""Speaks the Language Server Protocol."""

import asyncio
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from rulecard.apps.lsp.completion import offers
from rulecard.apps.lsp.hover import hover_text, unsealed_at
from rulecard.apps.lsp.navigation import Heading, headings, symbol_at
from rulecard.apps.lsp.positions import Positions
from rulecard.apps.lsp.project import OpenFile, Project
from rulecard.language.formatter.layout import Unformattable, format_text
from rulecard.language.sealing import sealed_texts
from rulecard.model.diagnostics import Diagnostic, Place
from rulecard.version import __version__

_PAUSE = 0.2  # seconds without typing before the pack is checked
_MOST_DIAGNOSTICS = 200
_OFFER_KINDS = {
    "keyword": types.CompletionItemKind.Keyword,
    "moment": types.CompletionItemKind.Event,
    "action": types.CompletionItemKind.Function,
    "term": types.CompletionItemKind.EnumMember,
    "field": types.CompletionItemKind.Field,
}
_HEADING_KINDS = {
    "pack": types.SymbolKind.Package,
    "table": types.SymbolKind.Enum,
    "row": types.SymbolKind.EnumMember,
    "moment": types.SymbolKind.Event,
    "fact": types.SymbolKind.Variable,
    "field": types.SymbolKind.Field,
    "action": types.SymbolKind.Function,
    "definition": types.SymbolKind.Constant,
}


class Server(LanguageServer):
    """The language server, and what it knows of the editor's open files."""

    def __init__(self) -> None:
        # Whole texts, because pygls and the protocol disagree on which characters end a line.
        super().__init__("rulecard", __version__, text_document_sync_kind=types.TextDocumentSyncKind.Full)
        self.project = Project({})
        self.uris: dict[Path, str] = {}  # the editor's own spelling
        self.files: dict[str, OpenFile] = {}
        self.texts: dict[str, Positions] = {}
        self.published: set[str] = set()
        self.timer: asyncio.TimerHandle | None = None

    def changed(self) -> None:
        documents = self.workspace.text_documents.values()
        self.uris = {path: each.uri for each in documents if (path := _path(each.uri))}
        self.project = Project({path: self.workspace.get_text_document(uri).source for path, uri in self.uris.items()})
        self.files, self.texts = {}, {}
        if self.timer:
            self.timer.cancel()
        self.timer = asyncio.get_running_loop().call_later(_PAUSE, self.publish)

    def file(self, uri: str) -> OpenFile:
        if uri not in self.files:
            self.files[uri] = self.project.open(_path(uri), self.workspace.get_text_document(uri).source)
        return self.files[uri]

    def positions(self, text: str) -> Positions:
        if text not in self.texts:
            encoding = self.workspace.position_encoding or types.PositionEncodingKind.Utf16
            self.texts[text] = Positions(text, types.PositionEncodingKind(encoding).value)
        return self.texts[text]

    def location(self, uri: str, at: Place) -> types.Location:
        """A place in the pack of the file `uri`. One that is in no readable file is shown at the top of that one."""
        file = self.file(uri)
        if at.file not in file.loaded.sources:
            return types.Location(uri, self.positions(file.text).range(Place()))
        source = file.loaded.sources[at.file]
        path = source.path.resolve()
        own = uri if at.file == file.name else self.uris.get(path) or path.as_uri()
        return types.Location(own, self.positions(source.text).range(at))

    def publish(self) -> None:
        """Send the diagnostics of every file.

        A mistake may lie in a file that isn't open, and an edit in one file may mend another.
        """
        opened = [each.uri for each in self.workspace.text_documents.values()]
        found: dict[str, list[types.Diagnostic]] = {uri: [] for uri in (*self.published, *opened)}
        for uri in opened:
            for diagnostic in self.file(uri).loaded.diagnostics[:_MOST_DIAGNOSTICS]:
                shown = found.setdefault(self.location(uri, diagnostic.at).uri, [])
                if (converted := self._converted(uri, diagnostic)) not in shown:
                    shown.append(converted)
        for uri, diagnostics in found.items():
            self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, diagnostics))
        self.published = {uri for uri, diagnostics in found.items() if diagnostics}

    def _converted(self, uri: str, diagnostic: Diagnostic) -> types.Diagnostic:
        where = "" if diagnostic.at.file in self.file(uri).loaded.sources else f"{diagnostic.at.file}: "
        related = [types.DiagnosticRelatedInformation(self.location(uri, at), label) for at, label in diagnostic.also]
        return types.Diagnostic(
            self.location(uri, diagnostic.at).range,
            where + f"{diagnostic.message}\n{diagnostic.hint}".strip(),
            types.DiagnosticSeverity.Error if diagnostic.severity == "error" else types.DiagnosticSeverity.Warning,
            code=diagnostic.code,
            source="rulecard",
            related_information=related or None,
        )

    def cursor(self, uri: str, position: types.Position) -> tuple[OpenFile, int, int]:
        file = self.file(uri)
        return file, *self.positions(file.text).place(position)


def _path(uri: str) -> Path | None:
    path = to_fs_path(uri) if uri.startswith("file:") else None
    return Path(path).resolve() if path else None


def _changed(server: Server, _: object) -> None:
    server.changed()


def _complete(server: Server, params: types.CompletionParams) -> list[types.CompletionItem]:
    return [
        types.CompletionItem(
            offer.text,
            kind=_OFFER_KINDS.get(offer.kind, types.CompletionItemKind.Variable),
            detail=offer.detail or offer.kind,
            sort_text=f"{index:06}",
        )
        for index, offer in enumerate(offers(*server.cursor(params.text_document.uri, params.position)))
    ]


def _define(server: Server, params: types.DefinitionParams) -> types.Location | None:
    symbol = symbol_at(*server.cursor(params.text_document.uri, params.position))
    return server.location(params.text_document.uri, symbol.at) if symbol else None


def _hover(server: Server, params: types.HoverParams) -> types.Hover | None:
    text = hover_text(*server.cursor(params.text_document.uri, params.position))
    return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, text)) if text else None


def _outline(server: Server, params: types.DocumentSymbolParams) -> list[types.DocumentSymbol]:
    file = server.file(params.text_document.uri)
    positions = server.positions(file.text)

    def converted(heading: Heading) -> types.DocumentSymbol:
        return types.DocumentSymbol(
            heading.name,
            _HEADING_KINDS.get(heading.form, types.SymbolKind.Object),
            positions.range(heading.start, heading.end),
            positions.range(heading.start),
            heading.detail,
            children=list(map(converted, heading.children)),
        )

    return list(map(converted, headings(file)))


def _format(server: Server, params: types.DocumentFormattingParams) -> list[types.TextEdit]:
    text = server.file(params.text_document.uri).text
    try:
        formatted = format_text(text)
    except Unformattable:  # the reason is among the diagnostics
        return []
    return [] if formatted == text else [types.TextEdit(server.positions(text).whole(), formatted)]


def _actions(server: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    """On a line with words that are stale or unsealed, offers what `rulecard proof --accept` does."""
    uri = params.text_document.uri
    file = server.file(uri)
    if not unsealed_at(file, params.range.start.line + 1):
        return []
    changes = {
        server.location(uri, Place(name)).uri: [
            types.TextEdit(server.positions(file.loaded.sources[name].text).whole(), text)
        ]
        for name, text in sealed_texts(file.loaded).items()
    }
    edit = types.WorkspaceEdit(changes)
    return [types.CodeAction("Seal this pack's words", types.CodeActionKind.QuickFix, edit=edit)] if changes else []


def new_server() -> Server:
    server = Server()
    for event in (
        types.TEXT_DOCUMENT_DID_OPEN,
        types.TEXT_DOCUMENT_DID_CHANGE,
        types.TEXT_DOCUMENT_DID_SAVE,
        types.TEXT_DOCUMENT_DID_CLOSE,
        types.WORKSPACE_DID_CHANGE_WATCHED_FILES,
    ):
        server.feature(event)(_changed)
    server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=["["]))(_complete)
    server.feature(types.TEXT_DOCUMENT_DEFINITION)(_define)
    server.feature(types.TEXT_DOCUMENT_HOVER)(_hover)
    server.feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)(_outline)
    server.feature(types.TEXT_DOCUMENT_FORMATTING)(_format)
    server.feature(types.TEXT_DOCUMENT_CODE_ACTION)(_actions)
    return server

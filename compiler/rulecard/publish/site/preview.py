"""Serves a built site to this computer alone."""

import sys
from collections.abc import Mapping
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import unquote

from rulecard.publish.site.errors import SiteError
from rulecard.publish.site.offline import WORKER

# Python's own table of types is filled from the registry on Windows, where .js is often plain text.
_TYPES = {
    ".css": "text/css",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript",
    ".json": "application/json",
    ".pdf": "application/pdf",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".txt": "text/plain; charset=utf-8",
    ".wasm": "application/wasm",
}


class Preview(ThreadingHTTPServer):
    """Only the site's own files are served, from memory: its folder may hold others."""

    allow_reuse_address = sys.platform != "win32"  # there it would let two servers share a port

    def __init__(self, files: Mapping[str, bytes], port: int) -> None:
        # A preview is not kept for use offline, or the browser would show it in place of the next one.
        self.files = {**files, WORKER: b""}
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except OSError as error:
            raise SiteError(f"Port {port} can't be used: {error.strerror}. Choose another with --port.") from None

    @property
    def address(self) -> str:
        return f"http://127.0.0.1:{self.server_port}/"


class _Handler(BaseHTTPRequestHandler):
    server: Preview

    def do_GET(self) -> None:
        name = unquote(self.path.partition("?")[0]).removeprefix("/") or "index.html"
        # Another site could point a name of its own at this address, and read what is not published yet.
        if self.headers.get("Host", "").partition(":")[0].lower() not in ("127.0.0.1", "localhost"):
            return self.send_error(HTTPStatus.FORBIDDEN, f"Open {self.server.address}")
        if (content := self.server.files.get(name)) is None:
            return self.send_error(HTTPStatus.NOT_FOUND)
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", _TYPES.get(PurePosixPath(name).suffix, "application/octet-stream"))
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Cache-Control", "no-cache")
        self.end_headers()
        return None if self.command == "HEAD" else self.wfile.writelines([content])

    do_HEAD = do_GET

    def handle(self) -> None:
        with suppress(ConnectionError):  # the reader has left the page
            super().handle()

    def log_message(self, format: str, *args: Any) -> None:
        """Says nothing of each request."""

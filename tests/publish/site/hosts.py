"""A web host on loopback that knows few types of file, as an old nginx does: neither .mjs nor .wasm."""

import threading
from contextlib import suppress
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

TYPES = {".html": "text/html", ".css": "text/css", ".js": "application/javascript", ".svg": "image/svg+xml"}


class Host(ThreadingHTTPServer):
    """Files whose names are in `missing` get a 404. `asked` lists the paths that were asked for."""

    request_queue_size = 128

    def __init__(self, folder, types=None, missing=()):
        self.folder, self.types, self.missing, self.asked = folder, TYPES | (types or {}), missing, []
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def server_close(self):
        self.shutdown()
        super().server_close()


class _Handler(SimpleHTTPRequestHandler):
    def __init__(self, request, client, server):
        with suppress(ConnectionError):
            super().__init__(request, client, server, directory=server.folder)

    def guess_type(self, path):
        return self.server.types.get(Path(path).suffix, "application/octet-stream")

    def send_head(self):
        self.server.asked.append(self.path)
        return self.send_error(404) if Path(self.path).name in self.server.missing else super().send_head()

    def end_headers(self):
        self.send_header("Access-Control-Allow-Origin", "*")
        super().end_headers()

    def log_message(self, *_):
        pass

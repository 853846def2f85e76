"""What makes a site an app that can be installed, and that works with no connection."""

import hashlib
import json
from collections.abc import Iterable, Mapping

from rulecard.language.data import data_folder

WORKER = "offline-worker.js"


def manifest(title: str, colour: str) -> bytes:
    icons = [{"src": f"assets/icon-{size}.png", "sizes": f"{size}x{size}", "type": "image/png"} for size in (192, 512)]
    app = {"name": title, "short_name": title.partition(":")[0], "start_url": "index.html", "scope": "./"}
    look = {"display": "standalone", "theme_color": colour, "background_color": "#ffffff", "icons": icons}
    return json.dumps(app | look).encode()


def service_worker(files: Mapping[str, bytes], elsewhere: Iterable[str]) -> bytes:
    """It lists each file's digest, so any change to the site changes it, and a browser then fetches what differs."""
    digests = {name: hashlib.sha256(content).hexdigest() for name, content in sorted(files.items())}
    listed = json.dumps(digests | dict.fromkeys(elsewhere, ""), indent=0)
    return f"const FILES = {listed};\n".encode() + (data_folder("templates") / "site" / WORKER).read_bytes()

"""Keeps slow results in the user's own cache folder. Everything works, more slowly, without it."""

import hashlib
import os
import sys
from contextlib import suppress
from pathlib import Path

from rulecard.files.writing import write_atomically
from rulecard.version import __version__


def _path(kind: str, key: str) -> Path:
    folder = os.environ.get("RULECARD_CACHE")
    if not folder:
        from platformdirs import user_cache_dir

        folder = user_cache_dir("rulecard", appauthor=False)
    digest = hashlib.sha256(f"{__version__} {sys.version} {key}".encode()).hexdigest()
    return Path(folder) / f"{kind}-{digest[:32]}"


def recall(kind: str, key: str) -> bytes | None:
    try:
        stored = _path(kind, key).read_bytes()
    except OSError:
        return None
    return stored[32:] if hashlib.sha256(stored[32:]).digest() == stored[:32] else None


def remember(kind: str, key: str, content: bytes) -> None:
    with suppress(OSError):
        path = _path(kind, key)
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomically(path, hashlib.sha256(content).digest() + content)

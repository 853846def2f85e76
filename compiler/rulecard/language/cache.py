"""Keeps slow results in the user's own cache folder. Everything works, more slowly, without it."""

import hashlib
import os
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar

from rulecard.language.data import PACKAGE, data_folder
from rulecard.language.writing import write_atomically
from rulecard.version import __version__

T = TypeVar("T")


def cached(name: str, key: str, make: Callable[[], T]) -> T:
    """Each installation keeps one file for each `name`, good while `key` and the compiler stay the same."""
    path = _folder() / f"{name}-{hashlib.sha256(f'{PACKAGE} {sys.version}'.encode()).hexdigest()[:16]}"
    seal = hashlib.sha256(f"{_edition()} {key}".encode())
    with suppress(OSError):
        stored, check = path.read_bytes(), seal.copy()
        check.update(stored[32:])
        if check.digest() == stored[:32] and _is_ours(path):
            result: T = pickle.loads(stored[32:])
            return result
    result = make()
    seal.update(content := pickle.dumps(result))
    with suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomically(path, seal.digest() + content)
    return result


def _folder() -> Path:
    if folder := os.environ.get("RULECARD_CACHE"):
        return Path(folder)
    from platformdirs import user_cache_dir

    return Path(user_cache_dir("rulecard", appauthor=False))


def _is_ours(path: Path) -> bool:
    """A pickle can run code, so one that another user has put there is never read."""
    return not hasattr(os, "getuid") or path.stat().st_uid == os.getuid()


@cache
def _edition() -> str:
    """Changes with the compiler's code, even within one version."""
    folders = [data_folder("grammar"), *(PACKAGE / room for room in ("model", "engine", "wording", "language"))]
    files = sorted((each.name, each.stat().st_mtime_ns) for folder in folders for each in _sources(folder))
    return f"{__version__} {files}"


def _sources(folder: str | Path) -> Iterator[os.DirEntry[str]]:
    for each in os.scandir(folder):
        if each.name.endswith((".py", ".lark")):
            yield each
        elif each.name.isalpha() and each.is_dir():
            yield from _sources(each.path)

"""Unpacks the libraries when the first of them is imported. A game starts without any, and sooner for it."""

import sys
import zipfile
from importlib import invalidate_caches
from importlib.machinery import ModuleSpec, PathFinder

from rulecard.language.data import PACKAGE


class Libraries:
    """The last finder that Python asks for a module."""

    def __init__(self, archive: str) -> None:
        self.archive, self.are_unpacked = archive, False
        with zipfile.ZipFile(archive) as opened:
            self.names = {name.partition("/")[0] for name in opened.namelist()}
        sys.meta_path.append(self)

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in self.names or self.are_unpacked:
            return None
        self.are_unpacked = True
        self.restore()
        return PathFinder.find_spec(name)

    def restore(self) -> None:
        """Puts back what was unpacked: a snapshot of Python holds none of its files."""
        if self.are_unpacked:
            with zipfile.ZipFile(self.archive) as opened:
                opened.extractall(PACKAGE.parent)
            invalidate_caches()

"""Notices when a file that a build read is saved."""

import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from rulecard.language.loading import Loaded
from rulecard.language.sources import rule_files
from rulecard.publish.print.materials import pack_templates, picture_path
from rulecard.publish.print.settings import Settings
from rulecard.wording.book import book_of

_PAUSE = 0.2  # seconds

Stamp = tuple[int, int] | None


class Watcher:
    """Polls, which works on every system, on network drives, and with editors that save by renaming."""

    def __init__(self, pack_name: str, settings: Settings) -> None:
        self.files = {Path(pack_name)}
        self.pack_folders = {Path(pack_name)}
        self.template_folders = {settings.templates} if settings.templates else set()
        self.seen = self._stamps()

    def follow(self, loaded: Loaded) -> None:
        """Files are never dropped: a mistake in the text may hide what it extends."""
        known = self._paths()
        sources = loaded.sources
        self.files |= {source.path for source in sources.values()}
        self.pack_folders |= {source.path.parent for name, source in sources.items() if "/" in name}
        self.template_folders |= set(filter(None, [pack_templates(sources)]))
        for section in book_of(loaded.pack).cards if loaded.pack else ():
            for entry in (each for each in section.entries if each.picture and each.picture_beside in sources):
                if (path := picture_path(entry, sources)).is_relative_to(sources[entry.picture_beside].path.parent):
                    self.files.add(path)
        self.seen |= _stamped(self._paths() - known)

    def wait(self) -> None:
        """Returns once something has changed and is no longer being written."""
        while (latest := self._stamps()) == self.seen:
            time.sleep(_PAUSE)
        while latest != self.seen:
            self.seen = latest
            time.sleep(_PAUSE)
            latest = self._stamps()

    def _stamps(self) -> dict[Path, Stamp]:
        return _stamped(self._paths())

    def _paths(self) -> set[Path]:
        paths = set(self.files)
        for folder in self.pack_folders:
            with suppress(OSError, ValueError):
                paths.update(rule_files(folder))
        for folder in self.template_folders:
            with suppress(OSError):
                paths.update(path for path in folder.iterdir() if not path.name.startswith("."))
        return paths


def _stamped(paths: Iterable[Path]) -> dict[Path, Stamp]:
    """Folders count as unchanged, since the output may be written into one."""
    stamps: dict[Path, Stamp] = dict.fromkeys(paths)
    for path in stamps:
        with suppress(OSError, ValueError):
            if path.is_file():
                status = path.stat()
                stamps[path] = (status.st_mtime_ns, status.st_size)
    return stamps

"""Writes a site into a folder that may hold other files. A list of what was written tells ours from the rest."""

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from rulecard.language.writing import write_atomically
from rulecard.publish.site.errors import SiteError

LIST = ".rulecard-site.json"
FORMAT = 1


def write_site(folder: Path, files: Mapping[str, bytes], force: bool) -> None:
    """Replaces or removes a file only if it is still as an earlier build left it; with `force`, replaces any."""
    earlier = _listed(folder)

    def is_ours(name: str) -> bool:
        path = folder / name
        return path.is_file() and not path.is_symlink() and _digest(path.read_bytes()) in earlier.get(name, ())

    stale = {name for name, content in files.items() if not _holds(folder / name, content)}
    for name in sorted(stale):
        if not (folder / name).resolve().is_relative_to(folder.resolve()):
            raise SiteError(f"{folder / name} leads out of {folder}, through a link. Remove it, or use another folder.")
        if (folder / name).exists() and not (force or is_ours(name)):
            whose = "has been edited since the last build" if name in earlier else "is not from an earlier build"
            raise SiteError(f"{folder / name} {whose}. Use another folder or, to replace it, add --force.")
    digests = {name: [_digest(content)] for name, content in files.items()}
    folder.mkdir(parents=True, exist_ok=True)
    # Old and new are both listed for now, so that a build that is cut short leaves no file that looks foreign.
    _list(folder, earlier | {name: [*earlier.get(name, ()), *digest] for name, digest in digests.items()})
    for name in stale:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(folder / name, files[name])
    for name in earlier.keys() - files.keys():
        if (folder / name).resolve().is_relative_to(folder.resolve()) and is_ours(name):
            (folder / name).unlink()
            with suppress(OSError):  # unless they are now empty
                for parent in Path(name).parents[:-1]:
                    (folder / parent).rmdir()
    _list(folder, digests)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _holds(path: Path, content: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(content) and path.read_bytes() == content


def _listed(folder: Path) -> dict[str, list[str]]:
    """With a list that can't be read, no file counts as ours."""
    with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
        stored = json.loads((folder / LIST).read_bytes())
        if stored["format"] == FORMAT:
            return {name: list(digests) for name, digests in stored["files"].items() if "\0" not in name}
    return {}


def _list(folder: Path, files: Mapping[str, list[str]]) -> None:
    write_atomically(folder / LIST, json.dumps({"format": FORMAT, "files": files}, indent=0, sort_keys=True))

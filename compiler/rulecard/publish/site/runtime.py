"""What the Play page and the playground load: our Python, and Pyodide and the editor."""

import io
import json
import zipfile
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from rulecard.language.data import PACKAGE, data_folder
from rulecard.publish.site.errors import SiteError

CDN = "https://cdn.jsdelivr.net"
ADDRESSES = "runtime/addresses.json"
_LIBRARIES = ("lark", "jinja2", "markupsafe", "charset-normalizer", "markdown-it-py", "mdurl")
_NOT_FOR_BROWSERS = (
    "_data/",
    "api/",
    "apps/cli/",
    "apps/lsp/",
    "apps/server/",
    "apps/terminal/",
    "game/store/",
    "publish/site/",
)


class Package(NamedTuple):
    name: str
    version: str
    files: tuple[str, ...]


PYODIDE = Package(
    "pyodide",
    "314.0.8",
    ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json"),
)
EDITOR = Package(
    "ace-builds", "1.45.2", ("src-min-noconflict/ace.js", "src-min-noconflict/ext-searchbox.js", "LICENSE")
)


def runtime_files(assets: Path | None) -> dict[str, bytes]:
    """With `assets`, a folder of npm packages, the site needs no other host."""
    files = {"runtime/python.zip": _python_archive()}
    addresses = {}
    for package in (PYODIDE, EDITOR):
        addresses[package.name] = f"{package.name}/" if assets else f"{CDN}/npm/{package.name}@{package.version}/"
        if assets:
            folder = _installed(package, assets)
            files |= {f"runtime/{package.name}/{name}": (folder / name).read_bytes() for name in package.files}
    return files | {ADDRESSES: json.dumps(addresses).encode()}


def _installed(package: Package, assets: Path) -> Path:
    wanted = " ".join(f"{each.name}@{each.version}" for each in (PYODIDE, EDITOR))
    advice = f'Fetch them with: npm install --prefix "{assets}" {wanted}'
    folder = next(
        (each for each in (assets / "node_modules" / package.name, assets / package.name) if each.is_dir()), None
    )
    if not folder:
        raise SiteError(f"{assets} does not hold the npm package {package.name}. {advice}")
    try:
        version = json.loads((folder / "package.json").read_bytes())["version"]
    except (OSError, ValueError, KeyError, TypeError):
        raise SiteError(f"{folder} has no package.json that gives its version. {advice}") from None
    if version != package.version:
        raise SiteError(f"{folder} is version {version}, and the site needs {package.version}. {advice}")
    if missing := [name for name in package.files if not (folder / name).is_file()]:
        raise SiteError(f"{folder} lacks {missing[0]}. {advice}")
    return folder


def _python_archive() -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, path in sorted(_python_files()):
            archive.writestr(zipfile.ZipInfo(name), path.read_bytes(), zipfile.ZIP_DEFLATED)  # undated, so repeatable
    return buffer.getvalue()


def _python_files() -> Iterator[tuple[str, Path]]:
    for path in PACKAGE.rglob("*.py"):
        if not (inside := path.relative_to(PACKAGE)).as_posix().startswith(_NOT_FOR_BROWSERS):
            yield f"rulecard/{inside.as_posix()}", path
    yield "rulecard/_data/grammar/rulecard.lark", data_folder("grammar") / "rulecard.lark"
    for folder in ("print", "report"):
        for path in (data_folder("templates") / folder).iterdir():
            if path.suffix != ".typ" and not path.name.startswith("."):
                yield f"rulecard/_data/templates/{folder}/{path.name}", path
    for library in _LIBRARIES:
        for file in metadata.files(library) or ():
            if ".." not in file.parts and (file.suffix in (".py", ".lark") or file.name.startswith("LICENSE")):
                yield file.as_posix(), Path(file.locate())

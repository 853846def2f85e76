"""What the Play page and the playground load: our Python, and Pyodide and the editor."""

import io
import json
import zipfile
from importlib import util
from pathlib import Path
from typing import NamedTuple

from rulecard.language.data import data_folder
from rulecard.publish.site.errors import SiteError
from rulecard.publish.site.own_python import packed_python

CDN = "https://cdn.jsdelivr.net"
ADDRESSES = "runtime/addresses.json"
# Each as it is imported, and as it is installed.
_LIBRARIES = {
    "jinja2": "jinja2",
    "markupsafe": "markupsafe",
    "charset_normalizer": "charset-normalizer",
    "markdown_it": "markdown-it-py",
    "mdurl": "mdurl",
}
_SYSTEM_DOCS = Path("/usr/share/doc")  # where Debian keeps a package's licence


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
    "ace-builds",
    "1.45.2",
    (*(f"src-min-noconflict/{name}.js" for name in ("ace", "ext-language_tools", "ext-searchbox")), "LICENSE"),
)


def runtime_files(assets: Path | None) -> dict[str, bytes]:
    """With `assets`, a folder of npm packages, the site needs no other host."""
    libraries = {name: content for each in _LIBRARIES.items() for name, content in _library_files(*each).items()}
    files = {"runtime/python.bin": packed_python(), "runtime/libraries.zip": _zipped(libraries)}
    addresses = {}
    for package in (PYODIDE, EDITOR):
        folder = _installed(package, assets) if assets else None
        for name in package.files:
            if folder:
                # Many hosts, stock nginx among them, have no type for .mjs, and a browser runs no module without one.
                addresses[Path(name).name] = f"{package.name}/{name.replace('.mjs', '.module.js')}"
                files[f"runtime/{addresses[Path(name).name]}"] = (folder / name).read_bytes()
            elif name != "LICENSE":
                addresses[Path(name).name] = f"{CDN}/npm/{package.name}@{package.version}/{name}"
    if assets:  # Pyodide's package comes without its licence
        licence = (data_folder("templates") / "site" / "pyodide-licence.txt").read_text(encoding="utf-8")
        files["runtime/pyodide/LICENSE.txt"] = licence.replace("{version}", PYODIDE.version).encode()
    return files | {ADDRESSES: json.dumps(addresses).encode()}


def hosted_elsewhere(runtime: dict[str, bytes]) -> list[str]:
    """The address of each file that the pages fetch from another host."""
    return [each for each in json.loads(runtime[ADDRESSES]).values() if each.startswith(CDN)]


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


def _zipped(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in sorted(files.items()):
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)  # undated, so repeatable
    return buffer.getvalue()


def _library_files(module: str, library: str) -> dict[str, bytes]:
    """Found where Python imports it from, because a system's package, such as Debian's, may list no files."""
    spec = util.find_spec(module)
    if not spec or not spec.origin or not (source := Path(spec.origin).with_name("__init__.py")).is_file():
        raise SiteError(f"The site needs the source of the library {library}. Install it with: pip install {library}")
    home, prefix = source.parents[1], f"{library.replace('-', '_')}-"
    found = source.parent.rglob("*.py")
    about = (each for each in home.glob("*-info") if each.name.lower().startswith(prefix))
    licences = [path for each in about for path in each.rglob("LICENSE*") if path.is_file()]
    licences = licences or list(_SYSTEM_DOCS.glob(f"python3-{library.removesuffix('-py')}/copyright"))
    files = {path.relative_to(home).as_posix(): path.read_bytes() for path in found}
    return files | {f"{module}/{path.name}": path.read_bytes() for path in licences}

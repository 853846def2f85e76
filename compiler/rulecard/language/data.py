"""Finds the grammar, the bundled packs and the templates."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]


def data_folder(name: str) -> Path:
    """`grammar`, `rules` or `templates`: inside an installed wheel, or else at the top of the checkout."""
    installed = PACKAGE / "_data" / name
    return installed if installed.is_dir() else PACKAGE.parents[1] / name


def bundled_packs() -> dict[str, Path]:
    return {folder.name: folder for folder in sorted(data_folder("rules").iterdir()) if any(folder.glob("*.rules"))}

"""The files that a pack is written in."""

from pathlib import Path

from rulecard.model.records import record


@record
class Source:
    """A rule file, and its text as it was read."""

    path: Path
    text: str


def rule_files(folder: Path) -> list[Path]:
    """The files of a folder's pack. Hidden ones are editors' and macOS's leftovers."""
    files = [
        each for each in folder.iterdir() if each.suffix.lower() == ".rules" and not each.name.startswith((".", "~"))
    ]
    return sorted(files, key=lambda each: (each.stem != "pack", each.name))

"""What each diagnostic means. `rulecard explain` and the manual's page are both made from explanations.toml."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

_INTRODUCTION = """\
# Errors and warnings

<!-- Made by `rulecard explain --markdown`, from compiler/rulecard/language/explanations.toml. -->

Every message has a code in square brackets, as in `error[table-gap]`. `rulecard explain table-gap` shows the same
explanation as this page. An error stops the pack from being built or played. A warning does not.
"""


class Sample(NamedTuple):
    text: str
    file: str = ""  # its name, where that matters
    language: str = "rules"


@dataclass(frozen=True)
class Explanation:
    code: str
    title: str
    text: str
    wrong: Sample
    right: Sample
    severity: str = "error"
    beside: tuple[Sample, ...] = ()  # other files that the examples need

    def samples(self) -> Iterator[tuple[str, Sample]]:
        yield from ((f"Given {each.file}", each) for each in self.beside)
        for heading, sample in (("Wrong", self.wrong), ("Right", self.right)):
            yield heading + f", in {sample.file}" * bool(sample.file), sample


def _sample(entry: str | dict[str, str]) -> Sample:
    return Sample(entry) if isinstance(entry, str) else Sample(**entry)


def _explanation(code: str, entry: dict[str, Any]) -> Explanation:
    return Explanation(
        code,
        entry["title"],
        " ".join(entry["text"].split()),
        _sample(entry["wrong"]),
        _sample(entry["right"]),
        entry.get("severity", "error"),
        tuple(map(_sample, entry.get("beside", ()))),
    )


@cache
def explanations() -> dict[str, Explanation]:
    entries = tomllib.loads((files("rulecard.language") / "explanations.toml").read_text(encoding="utf-8"))
    return {code: _explanation(code, entries[code]) for code in sorted(entries)}


def page() -> str:
    known = explanations().values()
    index = [f"| [{each.code}](#{each.code}) | {each.severity} | {each.title} |" for each in known]
    blocks = [_INTRODUCTION.rstrip(), "\n".join(["| Code | Kind | Meaning |", "|---|---|---|", *index])]
    for each in known:
        blocks += [f"## {each.code}", f"**{each.title}** {each.text}"]
        for heading, sample in each.samples():
            is_mistaken = sample is each.wrong and sample.language == "rules"
            label = f"# {sample.file}\n" if sample.file and sample.language == "rules" else ""
            blocks += [f"{heading}:", f"```{sample.language}{' mistaken' * is_mistaken}\n{label}{sample.text}```"]
    return "\n\n".join(blocks) + "\n"

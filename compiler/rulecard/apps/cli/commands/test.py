from collections import Counter
from typing import Any

import click

from rulecard.apps.cli.common import json_option, load_or_exit, pack_argument, say, say_json
from rulecard.game.examples import Result, run_examples
from rulecard.language.diagnostics import shown_path
from rulecard.language.loading import Loaded
from rulecard.language.syntax.tokens import split_lines
from rulecard.model.diagnostics import Place


@click.command("test")
@pack_argument
@click.option("--set-aside", "lists_aside", is_flag=True, help="Also list the examples that are set aside.")
@json_option
def command(pack_name: str, as_json: bool, lists_aside: bool = False) -> None:
    """Run a pack's examples.

    An inherited example that touches something an overlay has changed is set aside, not failed.

    \b
    Examples:
      rulecard test tft
      rulecard test house.rules --json
    """
    pack, loaded = load_or_exit(pack_name)
    results = list(run_examples(pack))
    tally = Counter(result.outcome for result in results)
    if as_json:
        counts = {"passed": tally["passed"], "failed": tally["failed"], "set_aside": tally["set aside"]}
        say_json(counts | {"examples": [_as_json(result, loaded) for result in results]})
    else:
        for result in results:
            if result.outcome == "failed":
                say(failure_text(result, loaded) + "\n")
            elif result.outcome == "passed" and pack.based_on and not result.example.inherited:
                say(f"Passed: {result.example.title}")
            elif result.outcome == "set aside" and lists_aside:
                say(f"Set aside: {result.example.title}")
        if (aside := tally["set aside"]) and not lists_aside:
            examples = "example that touches" if aside == 1 else "examples that touch"
            say(f"Set aside: {aside} inherited {examples} what your rules change.")
            say("That is usual. To see whether you changed more than you meant to, list them with --set-aside.")
        set_aside = f", {tally['set aside']} set aside" if tally["set aside"] else ""
        say(f"{tally['passed']} passed, {tally['failed']} failed{set_aside}")
    raise SystemExit(bool(tally["failed"]))


def failure_text(result: Result, loaded: Loaded) -> str:
    def source(at: Place) -> str:
        known = loaded.sources.get(at.file)
        return split_lines(known.text)[at.line - 1].strip() if known else f"line {at.line}"

    lines = [
        f"FAILED: {result.example.title}",
        f"  --> {shown_path(result.at.file, loaded.sources)}:{result.at.line}: {source(result.at)}",
        f"  expected: {result.expected}",
        f"  found:    {result.found}",
    ]
    if result.steps:
        lines.append("  steps:")
    for at, happened in result.steps:
        lines += [f"    {source(at)}", *(f"      {line}" for line in happened)]
    return "\n".join(lines)


def _as_json(result: Result, loaded: Loaded) -> dict[str, Any]:
    at = result.at if result.at.line else result.example.at
    body = {
        "title": result.example.title,
        "outcome": result.outcome,
        "file": shown_path(at.file, loaded.sources),
        "line": at.line,
    }
    if result.outcome == "failed":
        steps = [{"line": place.line, "happened": list(happened)} for place, happened in result.steps]
        return body | {"expected": result.expected, "found": result.found, "steps": steps}
    return body | {"reason": result.found} if result.found else body

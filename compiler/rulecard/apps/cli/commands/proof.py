import shutil
from collections import Counter

import click

from rulecard.apps.cli.common import count, fail, load_or_exit, pack_argument, say
from rulecard.language.loading import Loaded
from rulecard.language.sealing import own_files, sealed_texts, to_review
from rulecard.language.writing import write_atomically
from rulecard.wording.plain import plain_lines, wrapped
from rulecard.wording.proof import Proof, proofs

_STATES = {
    "sealed": "sealed",
    "unsealed": "not sealed",
    "meaning changed": "STALE: the clauses have changed",
    "words changed": "STALE: the words have changed",
    "number missing": "STALE: the words name a number that the clauses do not have",
}
_MARGIN = len("  Author's  ")


@click.command("proof")
@pack_argument
@click.option("--accept", is_flag=True, help="Seal the words: write a mark for each at the end of its file.")
@click.option("--unsealed", is_flag=True, help="Show only the words that are stale or were never sealed.")
def command(pack_name: str, accept: bool, unsealed: bool) -> None:
    """Show each of the author's wordings beside the exact one.

    Read the two, and if they agree, seal the words with --accept. When the clauses under sealed words change, the
    words go stale: check warns, the exact wording prints, and this command exits with 1.

    \b
    Examples:
      rulecard proof house.rules
      rulecard proof house.rules --accept
    """
    pack, loaded = load_or_exit(pack_name)
    found = proofs(pack, to_review(pack, own_files(loaded)))
    for each in found:
        if each.reviewed.state != "sealed" or not (unsealed or accept):
            _show(each)
    if accept:
        _accept(loaded)
    states = [each.reviewed.state for each in found]
    states = [each if each == "number missing" else "sealed" for each in states] if accept else states
    tally = Counter(_STATES[each].partition(":")[0].lower() for each in states)
    summary = ", ".join(f"{number:,} {state}" for state, number in tally.items())
    say(f"{count(len(found), 'wording')}: {summary}." if found else "It has no words of its author's to seal.")
    raise SystemExit(bool(tally["stale"]))


def _show(proof: Proof) -> None:
    at, width = proof.reviewed.wording.at, min(shutil.get_terminal_size().columns, 110) - _MARGIN
    say(f"{proof.heading} ({at.file}:{at.line}), {_STATES[proof.reviewed.state]}")
    for label, lines in (("Author's", proof.words), ("Exact", plain_lines(proof.exact) or ["(Nothing.)"])):
        for number, line in enumerate(part for each in lines for part in wrapped(each, max(width, 30)).split("\n")):
            say(f"  {'' if number else label}".ljust(_MARGIN) + line)
    say()


def _accept(loaded: Loaded) -> None:
    if not loaded.sources:
        fail("A compiled pack can't be sealed. Seal its rule text, and build it again.")
    for name, text in sealed_texts(loaded).items():
        write_atomically(loaded.sources[name].path, text)
        say(f"Sealed {loaded.sources[name].path}")

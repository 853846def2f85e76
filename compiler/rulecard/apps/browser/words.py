"""The playground's proof: the author's words beside the exact ones, and the text with its seals."""

from dataclasses import replace
from typing import Any

from rulecard.language.loading import Loaded
from rulecard.language.sealing import sealed_texts, to_review
from rulecard.language.shelf import OWN_FILE
from rulecard.model.pack import Pack
from rulecard.wording.plain import plain_lines
from rulecard.wording.proof import Proof, proofs

MOST_WORDINGS = 1_000
_STATES = {
    "sealed": "Sealed",
    "unsealed": "Not sealed",
    "meaning changed": "Stale: the clauses have changed",
    "words changed": "Stale: the words have changed",
    "number missing": "Stale: the words name a number that the clauses do not have, so they can't be sealed",
}


def compared(pack: Pack) -> dict[str, Any]:
    reviewed = to_review(pack, [OWN_FILE])
    if len(reviewed) > MOST_WORDINGS:
        return {"text": f"This stops at {MOST_WORDINGS:,} wordings. Download the text, and run `rulecard proof` on it."}
    return {
        "wordings": [_shown(each) for each in proofs(pack, reviewed)],
        "can_seal": any(each.state not in ("sealed", "number missing") for each in reviewed),
    }


def sealed(loaded: Loaded) -> str:
    """The editor's text, which is the only one here that can be written to."""
    own = loaded.sources[OWN_FILE]
    return sealed_texts(replace(loaded, sources={OWN_FILE: own})).get(OWN_FILE, own.text)


def _shown(proof: Proof) -> dict[str, Any]:
    at = proof.reviewed.wording.at
    return {
        "heading": proof.heading,
        "place": f"line {at.line}" if at.file == OWN_FILE else f"inherited from {at.file}, line {at.line}",
        "state": _STATES[proof.reviewed.state],
        "is_stale": proof.reviewed.is_stale,
        "words": proof.words,
        "exact": plain_lines(proof.exact) or ["(Nothing.)"],
    }

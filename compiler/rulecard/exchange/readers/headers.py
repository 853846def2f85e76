"""What the usual headings of columns mean."""

import re

_MEANINGS = {
    "title": "results?|names?|titles?|events?|outcomes?|entry|entries|items?|ergebnis|résultat|resultado",
    "text": "text|effects?|descriptions?|details?|rules?|notes?|comments?|explanation",
    "flavour": "flavou?r(?: text)?",
    "table": "table(?: name)?",
    "table notes": "table notes",
    "dice": "dice|die|formula",
    "low": "(?:roll |range )?(?:min|minimum|from|low|start)(?: roll)?",
    "high": "(?:roll |range )?(?:max|maximum|to|high|end)(?: roll)?",
    "weight": "weights?|weighting|chance|probability|frequency",
}
_PATTERN = re.compile("|".join(f"({words})" for words in _MEANINGS.values()), re.IGNORECASE)


def meaning_of(heading: str) -> str:
    match = _PATTERN.fullmatch(heading.replace("_", " ").strip(" :."))
    return list(_MEANINGS)[(match.lastindex or 0) - 1] if match else ""


def is_usual_heading(heading: str) -> bool:
    return meaning_of(heading) in ("title", "text")

"""A test of the time, moved into the words of a trigger: "when round 3 ends", "during the battle, as soon as…"."""

import re
from dataclasses import replace

from rulecard.model.checked import expressions as e
from rulecard.wording import english
from rulecard.wording import tree as w
from rulecard.wording.expressions import claim
from rulecard.wording.rewriting import all_of, conjuncts
from rulecard.wording.view import View

_UNDER_WAY = re.compile(r"([a-z -]+) is under way")


def numbered(view: View, event: w.Phrase, tests: list[e.Expression]) -> tuple[w.Phrase, list[e.Expression]]:
    """ "you enter a zone" as "you enter zone 3", by a test of the fact that counts that period; and the other tests."""
    for test in tests:
        match test:
            case e.Comparison(_, e.Fact(name), e.Constant()) | e.IsIn(e.Fact(name)) | e.Between(e.Fact(name)):
                period = english.spaced(name)
            case _:
                continue
        before, found, after = f"{event.template} ".partition(f"{english.indefinite(period)} ")
        if name not in view.pack.periods or not found or not isinstance(said := claim(view, test), w.Stated):
            continue
        which = re.fullmatch(rf"(?:it is|you are in) ((?:an? )?{re.escape(period)} .*)", said.phrase.template)
        is_exact = isinstance(test, e.IsIn) or (isinstance(test, e.Comparison) and test.operator == "is")
        if which and (is_exact or not after):  # "round 3 or later ends" would not do
            values = (*event.values, (name, replace(said.phrase, template=which[1])))
            template = f"{before}{{{name}}} {after}".rstrip()
            return replace(event, template=template, values=values), [each for each in tests if each is not test]
    return event, tests


def during(test: w.Claim) -> tuple[str, w.Claim]:
    """ "during the battle, " for a test that opens by asking if that is under way; and the rest of the test."""
    first, *rest = conjuncts(test)
    if rest and isinstance(first, w.Stated) and not (first.phrase.term or first.phrase.mark):
        found = _UNDER_WAY.fullmatch(first.phrase.template)
        return (f"during {found[1]}, ", all_of(*rest)) if found else ("", test)
    return "", test

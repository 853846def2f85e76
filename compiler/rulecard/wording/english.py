"""Small facts of English grammar."""

import re
from collections.abc import Sequence

from rulecard.model.expressions import Dice
from rulecard.model.statements import Span

_HELPING_VERB = re.compile(r"\b(is|are|has|have|can|may|must|will|was|were|does|do)\b(?: (not|no)\b)?")
_SMALL_NUMBERS = {"1": "one"}
_ORDER = re.compile(
    "(accept|add|cancel|discard|draw|gain|give|go|ignore|keep|make|move|pay|pick|place|put|redo|remove|reroll|reveal"
    "|roll|skip|spend|swap|take|treat|use) "
)


def spaced(name: str) -> str:
    return name.replace("_", " ")


def number(value: int, signed: bool = False) -> str:
    return f"−{-value}" if value < 0 else f"+{value}" if signed else str(value)


def counted(amount: str, singular: str, plural: str) -> str:
    return f"{_SMALL_NUMBERS[amount]} {singular}" if amount in _SMALL_NUMBERS else f"{amount} {plural}"


def dice(node: Dice) -> str:
    if node.digits:
        return "D" + str(node.sides) * node.count
    return f"{node.count}D{node.sides}" + (f" (keep the {node.keep} {node.kept})" if node.keep else "")


def rolls(spans: Sequence[Span]) -> str:
    def one(span: Span) -> str:
        if span.low is None or span.high is None:
            return f"{number(span.high or 0)} or less" if span.low is None else f"{number(span.low)}+"
        if span.low == span.high:
            return number(span.low)
        return f"{number(span.low)} to {number(span.high)}" if span.low < 0 else f"{span.low}–{span.high}"

    return ", ".join(map(one, spans))


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def sentence(text: str) -> str:
    return capitalised(text) + ("" if text.endswith((".", "!", "?", '."', ".”")) else ".") if text else ""


def indefinite(noun: str) -> str:
    """ "the piece" or "piece" as "a piece"."""
    noun = noun.removeprefix("the ")
    return ("an " if noun[:1].lower() in "aeio" or noun.startswith("un") else "a ") + noun


def series(items: Sequence[str], conjunction: str = "and") -> str:
    """Items joined, with a comma before the last if they are long enough to need it."""
    if len(items) < 2:
        return "".join(items)
    if any(", " in item for item in items[:-1]):
        return "; ".join(items[:-1]) + f"{';' if len(items) > 2 else ','} {conjunction} {items[-1]}"
    heavy = any(re.search(", | and | or ", item) for item in items) or (len(items) > 2 and max(map(len, items)) > 24)
    return ", ".join(items[:-1]) + f"{',' * heavy} {conjunction} {items[-1]}"


def without_repeated_subject(clauses: Sequence[str], subjects: Sequence[str]) -> list[str]:
    """ "it is red", "it has wings" as "it is red", "has wings". Only a run that starts the list is shortened."""
    subject = next((each + " " for each in subjects if each and clauses and clauses[0].startswith(each + " ")), "")
    if not subject or not all(clause.startswith(subject) for clause in clauses):
        return list(clauses)
    first, *rest = [clause.removeprefix(subject) for clause in clauses]
    verb = first.partition(" ")[0] + " "
    if all(clause.startswith(verb) and clause.count(" ") == 1 for clause in (first, *rest)):
        rest = [clause.removeprefix(verb) for clause in rest]
    return [clauses[0], *rest]


def negated(statement: str) -> str:
    match = _HELPING_VERB.search(statement)
    if not match:
        return f"it is not the case that {statement}"
    before, verb, after = statement[: match.start()], match[1], statement[match.end() :]
    if match[2]:
        return f"{before}{verb}{' any' if match[2] == 'no' else ''}{after}"
    if verb in ("has", "have") and not re.match(r" (already |just )?(\w+(ed|en)|been|won|left|lost|made|had)\b", after):
        return before + ("does not have" if verb == "has" else "do not have") + after
    return before + ("cannot" if verb == "can" else f"{verb} not") + after.replace(" already ", " yet ", 1)


def question(statement: str) -> str:
    match = _HELPING_VERB.search(statement)
    if not match or re.search(r"\b(that|whose|if)\b|,", statement[: match.start()]) or " and " in statement:
        return f"Is it true that {statement}?"
    subject, verb, rest = statement[: match.start()], match[1], statement[match.start() + len(match[1]) + 1 :]
    if verb in ("has", "have") and not re.match(r"(already |not )?\w+(ed|en)\b", rest):
        verb, rest = "does" if verb == "has" else "do", f"have {rest}"
    return f"{verb.capitalize()} {subject}{rest}".rstrip() + "?"


def now(statement: str) -> str:
    """A state of affairs, as news."""
    return re.sub(
        r"^([^,]*?\b(?:is|are))\b( not\b)?", lambda match: f"{match[1]} {'no longer' if match[2] else 'now'}", statement
    )


def tidied(text: str) -> str:
    """Mends what filling in a template leaves clumsy."""
    text = re.sub(r"\b([Aa]dd|[Rr]emove|[Ii]gnore) 0 (?=[a-z]+(?: [a-z]+)?(?<!thi)s\b)(?!to |from )", r"\1 no ", text)
    return re.sub(r"(?<![\w.−+-])([12]) times\b", lambda match: "once" if match[1] == "1" else "twice", text)


def offered(who: str, outcome: str) -> str:
    """Only an order can follow "may". The longer form suits anything."""
    if _ORDER.match(outcome):
        return f"{who} may {outcome}"
    return f"if {who} so {'choose' if who == 'you' else 'chooses'}, {as_order(outcome)}"


def as_order(statement: str) -> str:
    """A bare modifier needs a verb once it stands beside other things to do."""
    return f"apply {statement}" if statement.startswith(("+", "−")) else statement


def without_aside(title: str) -> str:
    return re.sub(r" \(.*\)$", "", title)


def plural_verbs(clause: str) -> str:
    return re.sub(
        r"\b(that|and|or) (is|has|does)\b",
        lambda match: f"{match[1]} " + {"is": "are", "has": "have", "does": "do"}[match[2]],
        clause,
    )


def possessive(owner: str, noun: str) -> str:
    if owner == "it":
        return f"its {noun}"
    if owner.count(" ") > 3 or (owner.count("'s") and owner.count(" ") > 1):
        return f"the {noun} of {owner}"
    return f"{owner}' {noun}" if owner.endswith("s") and not owner.endswith("ss") else f"{owner}'s {noun}"

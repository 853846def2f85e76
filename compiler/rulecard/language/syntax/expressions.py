"""Builds expression nodes from parsed lines."""

from typing import Any

from rulecard.language.dice import dice_of
from rulecard.language.syntax.dice import read_dice
from rulecard.language.syntax.parsed import Parsed, new_name, signed, whole_number, word, words
from rulecard.language.syntax.tokens import Token
from rulecard.model import expressions as e
from rulecard.model.diagnostics import Mistake, Place
from rulecard.model.statements import Span

_OPERATORS = {"either": "or", "both": "and", "times": "*", "is at least": ">=", "is at most": "<="}
_PREFIXES: dict[str, Any] = {"negate": "not", "minus": "-", "half": "half of", "size": "number of", "first": "first of"}


def optional(parsed: Parsed | None) -> e.Expression | None:
    return expression(parsed) if parsed else None


def expression(parsed: Parsed) -> e.Expression:
    form, parts, at = parsed
    operator: Any
    match form, parts:
        case "number", [digits]:
            return e.Number(whole_number(digits.value, at), at=at)
        case "text", [string]:
            return e.Text(string.value, at=at)
        case "yes" | "no", _:
            return e.Truth(form == "yes", at=at)
        case "nothing", _:
            return e.Nothing(at=at)
        case "dice", [token, *options]:
            return read_dice(token, options, None, _target(options), at)
        case "named_pool", [name, token, *options]:
            return read_dice(token, options, e.Name(name.value, at=name.at), _target(options), at)
        case "pool", [amount, token, *options]:
            return read_dice(token, options, expression(amount), _target(options), at)
        case "between", [value, sign, low, high]:
            if (test := " ".join(words(sign))) not in ("is", "is not", "is in", "is not in"):
                raise Mistake(
                    "unexpected-word", "A range goes after `is` or `is not`.", sign.at, "Write `x is 2 to 5`."
                )
            within = e.Between(expression(value), expression(low), expression(high), at=at)
            return e.Unary("not", within, at=at) if "not" in test else within
        case "name", [name]:
            return e.Name(name.value, at=at)
        case "call", [name, given]:
            return e.Call(name.value, arguments(given), at=at)
        case "list_of", items:
            return e.ListOf(tuple(expression(item) for item in items if item), at=at)
        case "field_of", [name, owner]:
            return e.FieldOf(name.value, expression(owner), at=at)
        case "filtered", [name, source, where]:
            return group(name, source, where, at)
        case "search", [quantifier, name, source, where]:
            return e.Search(quantifier.parts[0].value, group(name, source, where, at), at=at)
        case "bare_search", [quantifier, name]:
            return e.Search(quantifier.parts[0].value, group(name, None, None, at), at=at)
        case "among", [extreme, value, source]:
            return e.Among(extreme.parts[0].value, expression(value), expression(source), at=at)
        case _, [operand]:
            inner = expression(operand)
            if form == "minus" and isinstance(inner, e.Number):
                return e.Number(-inner.value, at=at)
            return e.Unary(_PREFIXES[form], inner, at=at)
        case "divide", [left, right, rounded]:
            if word(rounded) not in ("", "up", "down"):
                hint = "Write `rounded up` or `rounded down`."
                raise Mistake("unexpected-word", f"`{rounded.value}` doesn't fit here.", rounded.at, hint)
            operator = "/ up" if word(rounded) == "up" else "/"
        case "binary", [left, sign, right]:
            operator = " ".join(words(sign))
        case _:
            operator, (left, right) = form, parts
    operator = _OPERATORS.get(operator, operator)
    return e.Binary(operator, expression(left), expression(right), at=at)


def _target(options: list[Parsed]) -> e.Expression | None:
    return next((expression(each.parts[1]) for each in options if each.form == "counting"), None)


def dice(token: Token) -> e.Dice:
    return dice_of(token.value, token.at)


def group(name: Token, source: Parsed | None, where: Parsed | None, at: Place) -> e.Group:
    if source:
        return e.Group(expression(source), new_name(name), optional(where), at=at)
    return e.Group(e.Name(name.value, at=name.at), "", optional(where), at=at)


def arguments(parsed: Parsed | None) -> tuple[e.Argument, ...]:
    return tuple(argument(each) for each in parsed.parts) if parsed else ()


def argument(parsed: Parsed) -> e.Argument:
    label, value = parsed.parts
    return e.Argument(expression(value), word(label), at=parsed.at)


def spans(parsed: Parsed) -> tuple[Span, ...]:
    return tuple(map(_span, parsed.parts))


def _span(parsed: Parsed) -> Span:
    low, high = signed(parsed.parts[0]), signed(parsed.parts[-1])
    # Percentile tables write 100 as 00.
    if parsed.parts[-1].parts[-1].value == "00" and parsed.form in ("one_roll", "roll_range"):
        low, high = low or 100, 100
    return Span(None if parsed.form == "rolls_to" else low, None if parsed.form == "rolls_from" else high, at=parsed.at)

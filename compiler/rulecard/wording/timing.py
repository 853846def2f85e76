"""When a drawn rule starts, how long it waits and when it ends, in words."""

from collections.abc import Iterator

from rulecard.model.checked import expressions as e
from rulecard.model.checked.rules import Lasts, Starts
from rulecard.model.meaning.behaviour import Behaviour, Lines
from rulecard.model.pack import Pack
from rulecard.wording import english
from rulecard.wording import tree as w
from rulecard.wording.expressions import claim
from rulecard.wording.sentences import condition_text
from rulecard.wording.speech import Speaker
from rulecard.wording.view import View


def start(view: View, starts: Starts) -> str:
    if starts.condition:
        return f"as soon as {condition_text(view, starts.condition, marked=True)}"
    whens = {"next": f"in the next {english.spaced(starts.period)}", "when needed": "when it first acts"}
    return whens.get(starts.how, "at once")


def is_brief(view: View, lasts: Lasts | None) -> bool:
    return bool(lasts and lasts.period != view.pack.longest_period)


def is_one_spell(starts: Starts, lasts: Lasts | None) -> bool:
    """Whether it lasts just as long as what starts it."""
    start, end = starts.condition, lasts.condition if lasts else None
    return any(isinstance(one, e.Not) and one.operand == other for one, other in ((start, end), (end, start)))


def span(view: View, starts: Starts, lasts: Lasts | None) -> str:
    """Both ends in a few words that can open a sentence, such as "in the next zone only"; "" if they take more."""
    longest, period = view.pack.longest_period, english.spaced(lasts.period) if lasts else ""
    if starts.condition and lasts:
        if lasts.condition:
            until = claim(view, lasts.condition)
            if is_one_spell(starts, lasts) and isinstance(until, w.Stated):
                return f"while {condition_text(view, starts.condition, marked=True)}"
            return f"from then until {Speaker().claim(until).text}" if isinstance(until, w.Stated) else ""
        return (
            f"from then to the end of the {period}"
            if lasts.how == "period" and not is_brief(view, lasts) and not lasts.more
            else ""
        )
    if lasts and lasts.how == "period" and lasts.more and starts.how == "at once" and lasts.period != longest:
        return f"for this {period} and the next{'' if lasts.more == 1 else f' {lasts.more}'}"
    if (
        lasts
        and lasts.how == "period"
        and lasts.more
        and starts.how == "next"
        and lasts.period == starts.period != longest
    ):
        return f"in the next {period} and the {'one' if lasts.more == 1 else lasts.more} after it"
    if starts.condition or (lasts and (lasts.how != "period" or lasts.more)):
        return ""
    is_whole = not lasts or lasts.period == longest
    if starts.how == "next":
        if lasts and lasts.period == starts.period and not is_whole:
            return f"in the next {period} only"
        return f"from the next {english.spaced(starts.period)} to the end of the {period}" if lasts and is_whole else ""
    if not lasts or (starts.how == "when needed" and not is_whole):
        return ""
    return f"for the rest of {'the' if is_whole else 'this'} {period}"


def ending(view: View, starts: Starts, lasts: Lasts | None) -> str:
    """For a rule that does no more until it ends: when that is, or "" if it takes more than a few words."""
    is_this_period = starts.how == "at once" and lasts and lasts.how == "period" and not lasts.more
    return (
        f"when this {english.spaced(lasts.period)} ends" if lasts and is_this_period and is_brief(view, lasts) else ""
    )


def duration(view: View, lasts: Lasts, starts: Starts | None) -> str:
    longest, period = english.spaced(view.pack.longest_period), english.spaced(lasts.period)
    if lasts.condition:
        again = " again, and is then used up" if starts and is_one_spell(starts, lasts) else ""
        return f"lasts until {condition_text(view, lasts.condition, marked=True)}{again}"
    if lasts.how == "forever":
        return f"kept from {longest} to {longest}" if longest else "lasts for the whole game"
    if period == longest and not lasts.more:
        return f"lasts the rest of the {period}"
    which = f"this {period}" if starts and starts.how == "at once" else f"that {period}"
    if not starts or starts.how == "when needed":
        which = f"the {period} in which it {'first acts' if starts else 'starts'}"
    return f"lasts for {which} and {lasts.more} more" if lasts.more else f"lasts to the end of {which}"


def has_a_last_chance(pack: Pack, behaviour: Behaviour) -> bool:
    """A rule that would lapse with its period still acts at the very moment that ends it."""
    period = pack.periods.get(behaviour.waits)
    is_brief = period and behaviour.slots and behaviour.waits != pack.longest_period
    return bool(period and is_brief and period.moment in behaviour.triggers)


def waiting(view: View, lines: Lines) -> Iterator[str]:
    """Whether a rule that can't act yet may be held, and how long it can wait."""
    hold, waits = lines.hold, lines.waits
    if hold and hold.slots:
        most = view.pack.slots[hold.slots].count
        among = f" as “{english.spaced(hold.slots)}”" if len(view.pack.slots) > 1 else ""
        yield f"if it cannot act at once, you may hold it{among} until it can"
        yield f"at most {most} can be held at a time, and none can be given up"
    elif hold:
        yield "cannot be held"
    if waits and waits.period == view.pack.longest_period:
        yield f"can wait for the whole {english.spaced(waits.period)}"
    elif waits:
        unheld = " and is not held" if hold and hold.slots else ""
        period = english.spaced(waits.period)
        yield f"if it is still waiting to act when the {period} ends{unheld}, it lapses, as if never drawn"

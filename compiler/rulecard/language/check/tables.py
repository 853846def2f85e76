"""Every roll that can come up must have exactly one row."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from rulecard.language.check.context import Checker
from rulecard.model.diagnostics import Diagnostic, Mistake, Place
from rulecard.model.dice import Runs, TooIntricate, merged, possible, rolls_text
from rulecard.model.expressions import Expression, Number
from rulecard.model.statements import Span

_FAR = 2**64  # beyond every number, so it stands for an open end
_ANY_NUMBER: Runs = ((-_FAR, _FAR),)


def _ends(span: Span) -> tuple[int, int]:
    return -_FAR if span.low is None else span.low, _FAR if span.high is None else span.high


def _span(low: int, high: int) -> Span:
    return Span(None if low <= -_FAR else low, None if high >= _FAR else high)


def _within(runs: Runs, low: int, high: int) -> Iterator[tuple[int, int]]:
    for index in range(bisect_left(runs, low, key=lambda run: run[1]), len(runs)):
        if runs[index][0] > high:
            return
        yield max(runs[index][0], low), min(runs[index][1], high)


def _gaps(low: int, high: int, covered: Runs) -> Iterator[tuple[int, int]]:
    for start, end in _within(covered, low, high):
        if start > low:
            yield low, start - 1
        low = end + 1
    if low <= high:
        yield low, high


def uncovered(span: Span, others: Sequence[Span]) -> list[Span]:
    return [_span(*gap) for gap in _gaps(*_ends(span), covered(others))]


def covered(spans: Sequence[Span]) -> Runs:
    return merged([_ends(each) for each in spans])


def results(rolls: Sequence[Span], dice: Expression) -> Runs:
    """The results of the dice that these rolls cover: on one die, `5+` and `5, 6` are the same."""
    try:
        runs = possible(dice) or _ANY_NUMBER
    except (TooIntricate, ZeroDivisionError):
        runs = _ANY_NUMBER
    return merged([run for span in rolls for run in _within(runs, *_ends(span))])


def rolls_left(rolls: tuple[Span, ...], taken: Runs, dice: Expression) -> tuple[Span, ...]:
    """What is left of a row's rolls. A span that is cut begins and ends on results that the dice can give."""
    left: list[Span] = []
    for span in rolls:
        if (gaps := [_span(*gap) for gap in _gaps(*_ends(span), taken)]) == [span]:
            left.append(span)
            continue
        for gap, runs in ((each, results((each,), dice)) for each in gaps):
            if runs:
                left.append(Span(None if gap.low is None else runs[0][0], None if gap.high is None else runs[-1][1]))
    return tuple(left)


def _few(ranges: Sequence[tuple[int, int]]) -> str:
    return rolls_text([_span(*each) for each in ranges[:8]]) + (", …" if len(ranges) > 8 else "")


def check_coverage(
    checker: Checker, dice: Expression, rows: Sequence[tuple[Span, ...]], at: Place, name: str
) -> list[int]:
    """Report gaps, overlaps and impossible rolls. Gives each row's lowest roll."""
    if isinstance(dice, Number) and dice.value > 1:
        raise Mistake("bad-dice", "This is a number, not dice.", dice.at, f"For one die, write `1d{dice.value}`.")
    try:
        known = possible(dice)
    except TooIntricate:
        raise Mistake(
            "limit", "These dice give too many scattered results to check.", dice.at, "Use smaller dice."
        ) from None
    except ZeroDivisionError:
        raise Mistake(
            "bad-dice", "These dice can divide by zero.", dice.at, "Divide by something that is never 0."
        ) from None
    return _check_within(checker, known or _ANY_NUMBER, rows, at, name, bool(known))


def _check_within(
    checker: Checker, runs: Runs, rows: Sequence[tuple[Span, ...]], at: Place, name: str, known: bool
) -> list[int]:
    before = len(checker.diagnostics)
    spans = [span for rolls in rows for span in rolls if _check_span(checker, span, runs)]
    _check_overlaps(checker, spans, runs)
    covered = merged([_ends(span) for span in spans])
    gaps = [gap for low, high in runs for gap in _gaps(low, high, covered)]
    backwards = any(each.code == "backwards-range" for each in checker.diagnostics[before:])
    if gaps and not backwards and name not in checker.doubtful:
        hint = (
            "Add a row for them, or widen a neighbour." if rows else 'Add rows on indented lines, as in `2-4 "Storm"`.'
        )
        if not known:
            hint = "The roll depends on the game, so any number can come up. Open the ends: `2 or less`, `12+`."
        elif name not in checker.pack.tables:
            hint = f"Add a line for them, even if only `{_few(gaps[:1])}: nothing happens`."
        elif (change := checker.pack.changed.get(("table", name))) and change.how == "changed" and change.at == at:
            hint = f"This replaces the whole table. To change only some rows, write `amend table {name}`."
        checker.error("table-gap", f"No row covers a roll of {_few(gaps)}.", at, hint)
    return [min((_lowest(span, runs) for span in rolls), default=0) for rolls in rows]


def is_scattered(dice: Expression) -> bool:
    try:
        return len(possible(dice) or ()) > 1
    except (TooIntricate, ZeroDivisionError):
        return False  # the check of its rows reports these


def check_modified_coverage(
    checker: Checker, dice: Expression, rows: Sequence[tuple[Span, ...]], at: Place, name: str
) -> list[int]:
    """With modifiers, rows may lie beyond the dice, and a total past either end reads as that end."""
    try:
        natural = possible(dice)
    except (TooIntricate, ZeroDivisionError):
        return check_coverage(checker, dice, rows, at, name)
    return check_reach(checker, (natural[0][0], natural[-1][1]) if natural else (), rows, at, name)


def check_reach(
    checker: Checker, ends: Sequence[int], rows: Sequence[tuple[Span, ...]], at: Place, name: str
) -> list[int]:
    """The rows must reach both ends with no gap, and may go past them."""
    reach = [*ends, *(end for rolls in rows for span in rolls for end in _ends(span))]
    return _check_within(checker, ((min(reach, default=0), max(reach, default=0)),), rows, at, name, True)


def _lowest(span: Span, runs: Runs) -> int:
    low, high = next(_within(runs, *_ends(span)), _ends(span))
    return low if low > -_FAR else min(high, _FAR // 2 - 1)


def _check_span(checker: Checker, span: Span, runs: Runs) -> bool:
    low, high = _ends(span)
    if low > high:
        hint = f"Write `{rolls_text([Span(high, low)])}`."
        checker.error("backwards-range", f"This range runs backwards, from {low} down to {high}.", span.at, hint)
        return False
    if len(runs) == 1 and runs[0][0] <= low and high <= runs[0][1]:
        return True
    hint = f"The dice give {_few(runs)}."
    if next(_within(runs, low, high), None) is None:
        message = f"A roll of {rolls_text([span])} can't come up."
        if span.low is None or span.high is None:  # usual in tables that are rolled with a modifier
            checker.diagnostics.append(Diagnostic("unreachable-row", message, span.at, hint, "warning"))
        else:
            checker.error("impossible-roll", message, span.at, hint)
    elif outside := [gap for gap in _gaps(low, high, ((runs[0][0], runs[-1][1]),)) if -_FAR < gap[0] <= gap[1] < _FAR]:
        message = f"Part of this row can't come up: {_few(outside)}."
        checker.diagnostics.append(Diagnostic("unreachable-row", message, span.at, hint, "warning"))
    return True


def _check_overlaps(checker: Checker, spans: list[Span], runs: Runs) -> None:
    furthest: Span | None = None
    written = {id(span): index for index, span in enumerate(spans)}  # an overlay's rows come last
    for span in sorted(spans, key=_ends):
        low, high = _ends(span)
        if furthest and low <= (reach := _ends(furthest)[1]):
            shared = (low, min(high, reach))
            first, second = sorted((furthest, span), key=lambda each: written[id(each)])
            message = f"Two rows cover a roll of {_few([next(_within(runs, *shared), shared)])}."
            checker.error("table-overlap", message, second.at, "Narrow one of them.", (first.at, "the other row"))
        if furthest is None or high > _ends(furthest)[1]:
            furthest = span

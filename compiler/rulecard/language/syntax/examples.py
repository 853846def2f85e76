"""Builds examples and scripts from a parsed line and the lines under it."""

from rulecard.language.syntax import statements
from rulecard.language.syntax.expressions import arguments, expression
from rulecard.language.syntax.outline import Line
from rulecard.language.syntax.parsed import Parsed, Reading, leaf, word, words
from rulecard.language.syntax.statements import append_statement, simple_statement
from rulecard.model import examples as x
from rulecard.model.diagnostics import Mistake
from rulecard.model.expressions import Expression
from rulecard.model.sequences import PlayStep
from rulecard.model.statements import Set, Statement


def read_example(reading: Reading, parsed: Parsed, line: Line) -> x.Example | None:
    name, title, after = parsed.parts
    steps: list[x.Step] = []

    def read(detail: Parsed, child: Line) -> None:
        leaf(child)
        steps.append(step(detail))

    if not reading.each(line.children, "in_example", read):
        reading.document.doubtful.add(word(name))
        return None
    return x.Example(word(name), title.value, tuple(steps), word(after), at=(after or name or title).at)


def read_script(reading: Reading, parsed: Parsed, line: Line) -> x.Script:
    name, title = parsed.parts
    body: list[Statement] = []
    plays: list[str] = []
    policy: dict[str, list[Expression]] = {"hold_if": [], "prefer": []}
    steps: list[PlayStep] = []

    def read_step(detail: Parsed, child: Line) -> None:
        step, inline = detail.parts
        steps.append(PlayStep(step.value, "", statements.body(reading, inline, child), at=step.at))

    def read(detail: Parsed, child: Line) -> None:
        if detail.form == "follow":
            plays.append(detail.parts[0].value)
            reading.each(child.children, "in_play", read_step)
            return
        if detail.form not in policy:
            if plays:
                hint = "Move it above `play`."
                raise Mistake("misplaced-line", "The game is over by this line.", detail.at, hint)
            append_statement(reading, body, detail, child)
            return
        leaf(child)
        if detail.form == "hold_if" and policy["hold_if"]:
            raise Mistake("duplicate-line", "The script has already settled this.", detail.at, "Join them with `or`.")
        policy[detail.form] += map(expression, detail.parts)

    reading.each(line.children, "in_script", read)
    hold_if, prefers = next(iter(policy["hold_if"]), None), tuple(policy["prefer"])
    return x.Script(
        name.value, title.value, tuple(body), hold_if, prefers, "".join(plays[-1:]), tuple(steps), at=name.at
    )


def step(parsed: Parsed) -> x.Step:
    form, parts, at = parsed
    if form in ("given", "arrange", "ask_for", "next_step"):
        *parts, answering = parts
        answers = tuple(map(expression, answering.parts)) if answering else ()
        if form == "given":
            return x.Given(Set(expression(parts[0]), expression(parts[1]), at=at), answers, at=at)
        if form == "arrange":
            return x.Given(simple_statement(Parsed("perform", parts, at)), answers, at=at)
        if form == "next_step":
            return x.Request("next", word(parts[0]), (), word(parts[1]), answers, at=at)
        verb, request, player = parts
        name, given = request.parts
        return x.Request(
            verb.parts[0].value.replace("draw", "roll"), name.value, arguments(given), word(player), answers, at=name.at
        )
    match form, parts:
        case "choose", [ruling, chosen]:
            return x.Choose(ruling.value, chosen.value, at=at)
        case "switch", [position, option]:
            return x.Switch(option.value, words(position) == ("on",), at=option.at)
        case "expect", [condition]:
            return x.Expect(expression(condition), at=at)
        case "expect_refused", [rule]:
            return x.ExpectRefused(word(rule), at=at)
    return x.ExpectTold(parts[0].value, form == "expect_told", at=at)

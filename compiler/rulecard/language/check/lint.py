"""Warnings about a pack that checks: what only a rules compiler can know."""

from collections.abc import Iterator

from rulecard.model import rules as r
from rulecard.model import types as t
from rulecard.model.checked import declarations as d
from rulecard.model.checked import expressions as e
from rulecard.model.checked.rules import Clause, Starts
from rulecard.model.checked.statements import Draw, Ignore, Refuse, RollTable
from rulecard.model.diagnostics import Diagnostic, Place, listed
from rulecard.model.examples import Choose
from rulecard.model.meaning.behaviour import Behaviour
from rulecard.model.meaning.logic import cannot_hold
from rulecard.model.nodes import Node, walk
from rulecard.model.pack import Pack
from rulecard.model.vocabulary import Thing
from rulecard.model.written_pack import kind_of

_MUST_BE_USED = ("fact", "value", "action", "tag", "ruling", "scale", "slots", "thing")


def warnings(pack: Pack, used: set[tuple[str, str]]) -> list[Diagnostic]:
    plain = {name for name, table in pack.tables.items() if not table.lines}
    rules = [rule for rule in pack.rules.values() if rule.lines or rule.tags or rule.table not in plain]
    behaviours = [pack.meaning.behaviour(rule.name) for rule in rules]
    return [
        *_unused(pack, used),
        *_rulings_without_examples(pack),
        *_names_of_removed_rules(pack),
        *_twins_left_behind(pack),
        *_refused_rolls(pack, behaviours),
        *_endless_chains(pack, behaviours),
        *(
            each
            for behaviour in behaviours
            for each in (
                *_exclusive_tags(pack, behaviour.rule),
                *_never(pack, behaviour, used),
                *_tags_switched_off(pack, behaviour),
                *_never_held(behaviour),
                *_once_twice(behaviour),
                *_idle_repeat(behaviour),
                *_diverted_draws(pack, behaviour),
            )
        ),
    ]


def _warning(code: str, message: str, at: Place, hint: str, *also: tuple[Place, str]) -> Diagnostic:
    return Diagnostic(code, message, at, hint, "warning", also)


def _unused(pack: Pack, used: set[tuple[str, str]]) -> Iterator[Diagnostic]:
    used = used | {("value", name) for tests in pack.meaning.field_tests.values() for name, _ in tests}
    for each in pack.declarations:
        kind = kind_of(each)
        if kind in _MUST_BE_USED and (kind, each.plural if isinstance(each, Thing) else each.name) not in used:
            what = "this footnote" if getattr(each, "code", "") else f"the {kind} `{each.name}`"
            yield _warning("unused-name", f"Nothing uses {what}.", each.at, "Use it in a rule, or take it out.")


def _rulings_without_examples(pack: Pack) -> Iterator[Diagnostic]:
    chosen = {step.ruling for example in pack.examples for step in example.steps if isinstance(step, Choose)}
    for ruling in pack.rulings.values():
        if ruling.name not in chosen:
            other = next(each.name for each in ruling.readings if each.name != ruling.default)
            hint = f"Add an example that starts with `choose {ruling.name}: {other}`."
            yield _warning("untested-ruling", f"No example tries another reading of `{ruling.name}`.", ruling.at, hint)


def _names_of_removed_rules(pack: Pack) -> Iterator[Diagnostic]:
    gone = {name: change for (kind, name), change in pack.changed.items() if kind == "rule" and name not in pack.rules}
    for owner in (each for each in pack.checked if gone and not isinstance(each, d.Example)):
        excluded = {id(each) for each in map(_only_excluded, walk(owner))}
        for node in (each for each in walk(owner) if id(each) not in excluded):
            if isinstance(node, e.Constant) and node.type == t.RULE and (name := str(node.value)) in gone:
                message = f"This takes away `{name}`, which `{owner.name}` names. From now on it counts as never drawn."
                hint = f"If that is not what you want, amend `{owner.name}` too."
                yield _warning("removed-rule", message, gone[name].at, hint, (node.at, "it is named here"))


def _only_excluded(node: Node) -> e.Expression | None:
    """The rule that this merely rules out, and so will not miss."""
    match node:
        case Clause(condition=e.Status(rule, test), body=(Ignore(),)) if test != "new":
            return rule
        case e.Comparison("is not", _, rule):
            return rule
    return None


def _twins_left_behind(pack: Pack) -> Iterator[Diagnostic]:
    for (kind, name), change in pack.changed.items():
        rule = pack.rules.get(name) if kind == "rule" and change.how == "changed" else None
        twin = pack.rules.get(rule.twin) if rule else None
        if rule and twin and twin.title == rule.title and ("rule", twin.name) not in pack.changed:
            # Only what it would otherwise borrow: its own timing and guards differ from the twin's already.
            own = (each for each in rule.lines if each.at.file == change.at.file and each.at.line >= change.at.line)
            borrowed = (
                isinstance(each, r.Lasts) or (isinstance(each, r.Clause) and each.moment != "gain") for each in own
            )
            if any(borrowed) and rule.at.file != change.at.file:
                message = (
                    f"“{rule.title}” is also in {pack.tables[twin.table].title}, and this leaves that one as it is."
                )
                yield _warning("easily-misread", message, change.at, f"To change both, write `amend rule {twin.name}`.")


def _refused_rolls(pack: Pack, behaviours: list[Behaviour]) -> Iterator[Diagnostic]:
    clauses = (
        each for behaviour in behaviours for each in behaviour.own_lines if isinstance(each, Clause) and each.table
    )
    for clause in clauses:
        refusals = (each for each in walk(clause) if isinstance(each, Refuse))
        played = (each for each in pack.checked if not isinstance(each, d.Example | d.Script))
        rolls = (
            each for each in walk(*played) if isinstance(each, RollTable | e.Result) and each.table == clause.table
        )
        if (refusal := next(refusals, None)) and (roll := next(rolls, None)):
            message = (
                "When a rule calls for this roll, `refuse` also refuses whatever led to it, so the game may stick."
            )
            hint = f"To skip only the roll, write `on roll {clause.table} if …: ignore this`."
            yield _warning("easily-misread", message, refusal.at, hint, (roll.at, "one does so here"))


def _never_held(behaviour: Behaviour) -> Iterator[Diagnostic]:
    """Only what waits to act is held, and a row with no `once` is in force as soon as it is drawn."""
    own = behaviour.own_lines
    is_by_default = behaviour.starts.how == "at once" and not any(isinstance(each, Starts) for each in own)
    acts = {each.moment for each in own if isinstance(each, Clause)}
    if behaviour.slots and is_by_default and acts and acts.isdisjoint((*r.LIFECYCLE, r.WATCH)):
        message = f"“{behaviour.rule.title}” starts at once, so it will never be held."
        hint = (
            "Add `starts when needed` to have it wait for its first chance. If it is meant, say so: `starts at once`."
        )
        yield _warning("easily-misread", message, behaviour.rule.at, hint)


def _once_twice(behaviour: Behaviour) -> Iterator[Diagnostic]:
    once = {each.trigger: each for each in behaviour.own_lines if isinstance(each, Clause) and each.once}
    if len(once) > 1 and not any(each.once_each for each in once.values()) and behaviour.rule.kind == "row":
        message = f"Only one of these will ever act: the first `once` to do so uses up all of “{behaviour.rule.title}”."
        hint = "To have both, write `once each` on both. If one or the other is meant, write `end this` in each."
        first, second, *_ = once.values()
        yield Diagnostic("easily-misread", message, second.at, hint, "warning", ((first.at, "the other"),))


def _diverted_draws(pack: Pack, behaviour: Behaviour) -> Iterator[Diagnostic]:
    """A house rule that hands out a row by name seldom means a tag to send it elsewhere, if a twin has no such tag."""
    change = pack.changed.get(("rule", behaviour.rule.name))
    for node in walk(*behaviour.clauses) if change else ():
        is_ours = change and node.at.file == change.at.file
        if not (is_ours and isinstance(node, Draw) and not node.instead and isinstance(node.rule, e.Constant)):
            continue
        row = pack.rules.get(str(node.rule.value))
        tags = [tag for tag in row.tags if _diverts(pack, tag)] if row and row.twin else []
        if row and tags and set(tags).isdisjoint(pack.rules[row.twin].tags):
            message = (
                f"“{row.title}” has the tag {tags[0]} ({pack.tags[tags[0]].title}), so this may give another result."
            )
            yield _warning("easily-misread", message, node.at, f"To give it in any case, write `draw {row.twin}`.")


def _diverts(pack: Pack, tag: str) -> bool:
    clauses = (each for each in pack.meaning.tag_lines[tag] if isinstance(each, Clause) and each.moment == "draw")
    return any(isinstance(node, RollTable | Draw) and node.instead for node in walk(*clauses))


def _idle_repeat(behaviour: Behaviour) -> Iterator[Diagnostic]:
    match [each for each in behaviour.own_lines if isinstance(each, Clause) and each.moment == "repeat"]:
        case [Clause(body=(Ignore(),), condition=condition) as clause] if condition:
            message = "With any `on repeat` clause, a repeat is not gained again, so this condition changes nothing."
            hint = "To let the other repeats count, write `on draw if …: ignore this`."
            yield _warning("easily-misread", message, clause.at, hint)


def _tags_switched_off(pack: Pack, behaviour: Behaviour) -> Iterator[Diagnostic]:
    """`applies if` also holds back what a row's tags do when it is drawn, which its author seldom means."""
    own = next((each for each in behaviour.rule.lines if isinstance(each, r.Applies)), None)
    lent = ((tag, line) for tag in behaviour.rule.tags for line in pack.tags[tag].lines if isinstance(line, r.Clause))
    if own and (tags := list(dict.fromkeys(tag for tag, line in lent if line.moment in r.ARRIVAL))):
        message = f"While this is false, {listed(tags)} will not work for “{behaviour.rule.title}” either."
        hint = "To keep the tags working, put the condition on the clause, as in `on wave if …:`."
        yield _warning("easily-misread", message, own.at, hint)


def _exclusive_tags(pack: Pack, rule: r.Rule) -> Iterator[Diagnostic]:
    change = pack.changed.get(("rule", rule.name))
    for tag in rule.tags:
        for line in pack.tags[tag].lines:
            if isinstance(line, r.Excludes) and (others := [each for each in line.tags if each in rule.tags]):
                message = f"“{rule.title}” has both {tag} and {listed(others)}, which exclude each other."
                yield _warning(
                    "exclusive-tags", message, (change or rule).at, "Keep one of them.", (line.at, "declared here")
                )


def _never(pack: Pack, behaviour: Behaviour, used: set[tuple[str, str]]) -> Iterator[Diagnostic]:
    rule, starts = behaviour.rule, behaviour.starts
    triggers = [each for each in behaviour.clauses if each.moment not in r.LIFECYCLE]
    if starts.condition and cannot_hold(pack, starts.condition):
        yield _warning(
            "never-starts", f"“{rule.title}” can never start: this can't be true.", starts.at, "Check the condition."
        )
    elif starts.how == "when needed" and not triggers:
        hint = "Give it a clause on one of the game's moments, or a `starts` line of its own."
        yield _warning(
            "never-starts",
            f"“{rule.title}” waits for a trigger, but has none.",
            rule.at,
            hint,
            (starts.at, "it waits because of this"),
        )
    for clause in behaviour.clauses:
        moment = pack.moments.get(clause.moment)
        if clause.condition and cannot_hold(pack, clause.condition):
            yield _warning(
                "never-starts",
                "This clause can never act: its condition can't be true.",
                clause.at,
                "Check the condition.",
            )
        elif moment and moment.only_by_rule and ("signal", moment.name) not in used:
            message = f"This clause can never act: no rule signals `{moment.name}`."
            yield _warning("never-starts", message, clause.at, f"Add `signal {moment.name}` to a rule.")


def _endless_chains(pack: Pack, behaviours: list[Behaviour]) -> Iterator[Diagnostic]:
    """A chain can't end when, whatever is rolled, drawing leads straight on to another draw."""
    leads_to: dict[tuple[str, str], list[tuple[str, str]]] = {}
    for behaviour in behaviours:
        always = ("draw", "gain", "start") if behaviour.starts.how == "at once" else ("draw", "gain")
        guarded = any(
            each.moment in r.ARRIVAL and (each.condition or each.moment == "repeat") for each in behaviour.clauses
        )
        for clause in behaviour.clauses:
            if clause.moment in always and not clause.condition and not (guarded and clause.moment != "draw"):
                match clause.body[:1]:
                    case (RollTable(name),):
                        leads_to["rule", behaviour.rule.name] = [("table", name)]
                    case (Draw(e.Constant(str(name))),):
                        leads_to["rule", behaviour.rule.name] = [("rule", name)]
    for table in (each for each in pack.tables.values() if not each.deck or each.deck.reshuffled):
        leads_to["table", table.name] = [("rule", row.name) for row in table.rows]
    led_from: dict[tuple[str, str], list[tuple[str, str]]] = {}
    for key, onward in leads_to.items():
        for each in onward:
            led_from.setdefault(each, []).append(key)
    ending = [key for key in led_from if key not in leads_to]
    while ending:
        ending += [key for key in led_from.get(ending.pop(), ()) if leads_to.pop(key, None) is not None]
    for kind, name in leads_to:
        if kind == "table" or ("table", pack.rules[name].table) not in leads_to:
            at = pack.tables[name].at if kind == "table" else pack.changed.get((kind, name), pack.rules[name]).at
            drawn = f"from `{name}`" if kind == "table" else f"`{name}`"
            message = f"Drawing {drawn} always leads to another draw, so the chain can't end."
            yield _warning("endless-chain", message, at, "Let at least one result stand.")

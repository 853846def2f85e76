"""A pack's whole glossary."""

from rulecard.model.pack import Pack
from rulecard.publish.glossary import parts, rules, vocabulary
from rulecard.publish.glossary.entries import Section


def glossary(pack: Pack) -> list[Section]:
    named = parts.parts(pack)
    sections = (
        (
            "Moments",
            "The points in a game at which a rule can act. A clause names one after “on”, and can read or change its "
            "fields. It need name a stage only to settle an order.",
            vocabulary.moments(pack),
        ),
        ("Facts", "What any clause can ask about, or change.", vocabulary.facts(pack)),
        ("Things", "What is in the game, with the fields that each one has.", vocabulary.things(pack)),
        ("Scales", "The values that a fact or a field can take.", vocabulary.scales(pack)),
        (
            "Periods and slots",
            "When a drawn row starts, how long it lasts, and where it is held.",
            vocabulary.periods(pack),
        ),
        ("Conditions", "What a clause can ask, after “if”.", named["condition"]),
        (
            "Values",
            "Numbers, things and lists that are worked out. Change one, and every rule follows.",
            named["value"],
        ),
        ("Actions", "What a clause can have done.", named["action"]),
        ("Steps", "The steps of play, after any of which your own can go.", rules.sequences(pack)),
        ("Tables", "A new row takes its rolls from the rows that had them.", rules.tables(pack)),
        ("Rules", "Standing rules, abilities and options, by the names that amend them.", rules.rules(pack)),
        ("Tag names", "They go in square brackets after a row's title.", rules.tags(pack)),
        ("Readings", "Questions that the rules leave open, and the other ways to play them.", rules.rulings(pack)),
        ("Positions", "Named examples, from which your own can go on.", rules.examples(pack)),
        ("Inner workings", "Parts that one rule is made of. You need them only to change that rule.", named["inner"]),
        ("Assumptions", "What simulation takes a typical game to be. They have no bearing on play.", named["script"]),
    )
    found = (Section(title, intro, tuple(entries)) for title, intro, entries in sections)
    return [each for each in found if each.entries]

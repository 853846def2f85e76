"""The forms that clauses are grown from, by what they give.

`<kind>` is a hole. `<kind +n>` has a new name in view, which the form writes as `@n`: `n` is a number and `m` a mule,
and `it` is a mule with no name. `$n` is the innermost name, and `$N` the next. Where a name is not in view, a constant
stands for it, so any subtree can be moved anywhere. A form with `~` is a named part: its use, `~`, and its declaration.
"""

STAND_INS = {"n": "2", "m": "abe", "miles": "food", "pace": "gold", "power": "scars", "tally": "gold", "this": "crow"}

_PICKS = ["", " at random", " by choice", " chosen by blue", " latest load first"]
_NUMBER_PICKS = ["", " at random", " by choice", " lowest first", " highest first"]
_LIFE = ["draw", "gain", "start", "repeat", "end"]
_COMPARATORS = ["is", "is not", "<", "<=", ">", ">="]

# Each is a weight and the forms that share it.
FORMS = {
    "num": [
        (10, ["0", "1", "2", "-1", "gold", "food", "scars", "bounty", "coins", "$miles", "$power", "$tally"]),
        (5, ["$n", "$n", "$N"]),
        (4, ["1d2", "1d2", "1d3", "2d2", "2d2 keep highest 1", "2d2 keep lowest 1"]),
        (1, ["2d2cs>=2", "2d2 counting <= 1", "1d3r1", "1dF", "2d2 counting 2+ rerolling misses"]),
        (1, ["(<num>)d2", "(<num>)d2 counting 2+", "2d2 counting >= (<num>)", "(<num>)d2 counting <= (<num>)"]),
        (6, ["<num> + <num>", "<num> - <num>", "<num> * <num>"]),
        (
            3,
            [
                "<num> / 2 rounded up",
                "<num> / 2 rounded down",
                "<num> / <num> rounded down",
                "half of <num>",
                "- <num>",
            ],
        ),
        (2, ["load of <mule>", "packs of <mule>"]),
        (1, ["result of toll", "rank of <card>", "number of <cards>"]),
        (2, ["number of <mules>", "number of <nums>", "first of <nums>"]),
        (1, [f"{end} <num +it> among <mules>" for end in ("highest", "lowest")]),
        (
            1,
            [
                "lesser(<num>, <num>)",
                "greater(<num>, <num>)",
                "distance(<space>, <space>)",
                'distance(<mule>, "C3")',
                "row of <space>",
                "column of <space>",
                "number of <spaces>",
            ],
        ),
        (
            3,
            [
                "PART ~ value PART\n  <num>",
                'PART ~ value PART "TITLE"\n  <num>',
                "PART(<num>) ~ value PART(@n: number)\n  <num +n>",
                'PART(<num>) ~ value PART(@n: number) "TITLE"\n  <num +n>',
                "PART(<mule>) ~ value PART(@m: mule)\n  <num +m>",
                "PART ~ value PART\n  <num> if <test>\n  <num>",
                "PART(<num>) ~ value PART(@n: number)\n  <num +n> if <test +n>\n  <num +n>",
            ],
        ),
    ],
    "test": [
        (10, ["wet", "dark", "lost"]),
        (1, ["yes", "no", "winter", "mud is mild", "mud is deep", "any mule", "no mule"]),
        (10, ["<test> and <test>", "<test> or <test>"]),
        (4, ["not <test>"]),
        (5, [f"<num> {each} <num>" for each in _COMPARATORS]),
        (1, [f"<force> {each} <force>" for each in _COMPARATORS]),
        (1, ["<test> is <test>", "<test> is not <test>", "<mule> is <mule>", "<nums> is <nums>"]),
        (1, ["<num> is <num> to <num>", "<num> is not <num> to <num>", "<force> is <force> to gale"]),
        (1, ["<num> is odd", "<num> is even", "bounty is nothing", "leader is nothing"]),
        (2, ["<num> is in <nums>", "<num> is not in <nums>", "<mule> is in <mules>", "<space> is in <spaces>"]),
        (4, ["lame of <mule>", "lame of $m", "<mule> has hardy"]),
        (1, [f"<row> is {each}" for each in ("new", "live", "pending", "waiting", "active", "spent")]),
        (1, [f"{each}(<space>, <space>)" for each in ("adjacent", "together", "same_board", "next_board")]),
        (
            4,
            [
                f"{word} {group}"
                for word in ("any", "no")
                for group in ("mule where <test +it>", "@m in <mules> where <test +m>", "@n in <nums> where <test +n>")
            ],
        ),
        (
            3,
            [
                "PART ~ condition PART\n  <test>",
                'PART ~ condition PART "TITLE"\n  <test>',
                "PART(<num>) ~ condition PART(@n: number)\n  <test +n>",
                "PART(<mule>) ~ condition PART(@m: mule)\n  <test +m>",
                'PART(<mule>) ~ condition PART(@m: mule) "TITLE"\n  <test +m>',
                "PART ~ condition PART\n  <test> if <test>\n  <test>",
            ],
        ),
    ],
    "force": [(1, ["wind", "wind", "fresh", "gale"]), (0.2, ["first of (f in force where f > wind)"])],
    "mule": [(6, ["$m", "$m", "$M", "bea", "leader"]), (1, ["first of <mules>"])],
    "mules": [
        (6, ["mules", "mules", "team"]),
        (1, ["[<mule>, <mule>]", "[<mule>]", "<mules> + <mules>"]),
        (2, ["(@m in <mules> where <test +m>)", "(mule where <test +it>)"]),
    ],
    "nums": [
        (3, ["tolls"]),
        (4, ["[<num>, <num>]", "[<num>]", "numbers(1, <num>)", "numbers(<num>, 2)"]),
        (2, ["<nums> + <nums>", "(@n in <nums> where <test +n>)"]),
    ],
    "space": [(4, ["camp", "space(1, 3, 3)", "place of <mule>"]), (1, ["space(1, <num>, 2)", "first of <spaces>"])],
    "spaces": [
        (1, ["spaces", "[camp]"]),
        (
            3,
            [
                "between(<space>, <space>)",
                "beyond(<space>, <space>, <num>)",
                "route(<space>, <space>, <spaces>)",
                "alongside(<space>, <space>, <spaces>)",
            ],
        ),
    ],
    "row": [(4, ["crow", "comet", "$this"]), (1, ["first of omens"])],
    "card": [(2, ["ace", "knave"]), (1, ["result of tarot", "first of <cards>"])],
    "cards": [(1, ["hand of tarot", "discards of tarot", "pile of tarot"])],
    "do": [
        (4, ["add 1 to gold", "add 1 to food", "set wet to yes", "set dark to no", "set gold to 0"]),
        (12, ["<do>\n<do>"]),
        (
            10,
            [
                form.replace("X", target)
                for target in ("gold", "food", "$miles", "$pace", "$tally", "load of <mule>")
                for form in ("set X to <num>", "add <num> to X", "lower X by <num>")
            ],
        ),
        (2, ["set wet to <test>", "set lost to <test>", "set lame of <mule> to yes", "set lame of <mule> to <test>"]),
        (1, ["raise wind by <num>", "lower wind by <num>", "set wind to <force>", "set camp to <space>"]),
        (1, ["set leader to <mule>", "set leader to nothing", "set bounty to nothing", "set bounty to <num>"]),
        (1, ["add <num> to tolls", "remove <num> from tolls", "set tolls to <nums>", "set tolls to []"]),
        (1, ["add <mule> to team", "remove <mule> from team", "remove <mule>", "add mule(load: <num>) to mules"]),
        (
            2,
            [
                *(f"remove <num> mules{pick}" for pick in _PICKS),
                *(f"remove 1 mule where <test +it>{pick}" for pick in _PICKS),
                *(f"remove 1 @n in tolls{pick}" for pick in _NUMBER_PICKS),
                "remove all mules where <test +it>",
                "remove all @m in team where <test +m>",
            ],
        ),
        (3, ["let @n be <num>\n<do +n>", "let @n be <num>\n<do +n>", "let @m be <mule>\n<do +m>"]),
        (
            10,
            [
                "if <test>:\n  <do>",
                "if <test>:\n  <do>",
                "if <test>:\n  <do>\notherwise:\n  <do>",
                "if <test>:\n  <do>\notherwise if <test>:\n  <do>",
            ],
        ),
        (2, ["if 1d3 >= <num>:\n  <do>", "if 1d3 is 1:\n  <do>", "if 1d3 is 1:\n  <do>\notherwise:\n  <do>"]),
        (
            4,
            [
                "for each @m in <mules>:\n  <do +m>",
                "for each mule where <test +it>:\n  <do +it>",
                "for each @n in <nums>:\n  <do +n>",
            ],
        ),
        (
            4,
            [
                *(f"for {many} @m in <mules>{pick}:\n  <do +m>" for many in ("1", "<num>", "each") for pick in _PICKS),
                *(
                    f"for {many} @n in <nums>{pick}:\n  <do +n>"
                    for many in ("1", "2", "each")
                    for pick in _NUMBER_PICKS
                ),
            ],
        ),
        (3, ["offer:\n  <do>", "offer:\n  <do>", "offer blue:\n  <do>"]),
        (1, ["offer:\n  <do>\notherwise:\n  <do>", "offer:\n  <do>\n  $end"]),
        (
            1.5,
            [
                'choose:\n  "Left":\n    <do>\n  "Right":\n    <do>',
                'choose:\n  "Left" if <test>:\n    <do>\n  "Right":\n    <do>',
                'choose as blue:\n  "Left":\n    <do>\n  "Right" if <test>:\n    <do>',
            ],
        ),
        (2, ["roll 1d3:\n  1:\n    <do>\n  2-3:\n    <do>", "roll 1d3:\n  1-2:\n    <do>\n  3:\n    <do>"]),
        (1, ["roll omens", "roll omens$instead", "draw crow", "draw comet", "draw crow$instead"]),
        (
            3,
            [
                "signal hit",
                "signal hit(power: <num>)",
                "signal hit(victim: <mule>)",
                "signal hit(victim: <mule>, power: <num>)",
                "signal hit(power: <num>):\n  <do +power>",
            ],
        ),
        (1, ["draw from tarot", "shuffle tarot", "discard <card>", "stack <card>", "remove <card> from tarot"]),
        (0.5, ['tell "pay {toll}"', 'tell "pay {1d2 * 2}"', "for 1 card in <cards> by choice:\n  discard card"]),
        (2, ["refuse if <test>"]),
        (0.5, ["reveal pit", "reveal snare"]),
        (1, ['tell "rest"', 'tell "pay {$n}"', 'flavour "rest"', 'tell "count {gold}"']),
        (4, ["stop", "stop", "nothing happens", "$ignore", "$end"]),
        (
            5,
            [
                "PART ~ action PART\n  <do>",
                'PART ~ action PART "TITLE"\n  <do>',
                "PART(<num>) ~ action PART(@n: number)\n  <do +n>",
                'PART(<num>) ~ action PART(@n: number) "TITLE"\n  <do +n>',
                "PART(<mule>) ~ action PART(@m: mule)\n  <do +m>",
            ],
        ),
    ],
    # The first word says what holds the lines: a standing rule, an ability or a row.
    "rule": [
        (10, ["option\non march:\n  <do +march>", "option\non march if <test +march>:\n  <do +march>"]),
        (1, [f"row\nonce on {moment}:\n  <do>\non march:\n  add 1 to food" for moment in _LIFE]),
        (1, [f"row\non {moment}:\n  <do>\non march:\n  add 1 to food" for moment in _LIFE]),
        (1, ["option\nwhen <test>:\n  <do>", "option\non march:\n  <do +march>\non march:\n  <do +march>"]),
        (1, ["ability\non march as rider:\n  <do +march>", "ability\non march:\n  <do +march>"]),
        (
            3,
            [
                f"row\n{once}on march{test}:\n  <do +march>"
                for once in ("", "once ")
                for test in ("", " if <test +march>")
            ],
        ),
        (2, ["row\non start:\n  <do>", "row\non use:\n  <do>", "row\non draw:\n  <do +arrival>"]),
        (0.5, ["row\nremembers tally: number, starts 1\non march:\n  <do +tally>\n  add tally to gold"]),
    ],
}

PLAIN = {"num": "food", "test": "wet", "force": "wind", "mule": "bea", "mules": "mules", "nums": "tolls"}
PLAIN |= {
    "space": "camp",
    "spaces": "[camp]",
    "row": "crow",
    "card": "ace",
    "cards": "pile of tarot",
    "do": "add 1 to gold",
}

# For each kind, a form that makes use of one, and what that form gives.
HOLDERS = {
    "num": ("do", "set gold to <num>"),
    "test": ("do", "set lost to <test>"),
    "force": ("do", "set wind to <force>"),
    "mule": ("do", "set leader to <mule>"),
    "mules": ("do", "set team to <mules>"),
    "nums": ("do", "set tolls to <nums>"),
    "space": ("do", "set camp to <space>"),
    "spaces": ("num", "number of <spaces>"),
    "card": ("do", "stack <card>"),
    "cards": ("num", "number of <cards>"),
    "row": ("test", "<row> is new"),
    "do": ("rule", "row\nremembers tally: number, starts 1\non march:\n  <do +march>"),
}

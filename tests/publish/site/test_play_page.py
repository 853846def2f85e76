import json
import re
from itertools import pairwise

from playwright.sync_api import expect

from publish.site.samples import HOSTILE, PHONE
from publish.site.users import Player
from support import roll, rulecard, signal

NEXT = {"op": "next"}


def answer(value):
    return {"op": "answer", "value": value}


def taps(player, act, *given):
    """How many it takes, and what is then said."""
    before = player.taps
    said = act(*given)
    return player.taps - before, said


def is_in_view(page, selector):
    """Whether a finger could touch its middle without scrolling."""
    return page.eval_on_selector(
        selector,
        """node => {
          const { x, y, width, height } = node.getBoundingClientRect();
          return node.contains(document.elementFromPoint(x + width / 2, y + height / 2));
        }""",
    )


def tap_twice(player, selector):
    """In one place, a fifth of a second apart by the events' own clock, however busy the machine is."""
    player.pause()
    box, session = player.page.locator(selector).bounding_box(), player.page.context.new_cdp_session(player.page)
    start = player.page.evaluate("Date.now() / 1000")
    for late in (0, 0.2):
        for kind in ("mousePressed", "mouseReleased"):
            where = {"x": box["x"] + 10, "y": box["y"] + 10, "timestamp": start + late}
            session.send("Input.dispatchMouseEvent", {"type": kind, "button": "left", "clickCount": 1, **where})
        player.wait()
    player.page.wait_for_timeout(400)


def test_a_mission_is_led_to_its_end_within_the_budget_and_goes_as_on_the_command_line(site, visit, tmp_path):
    player = Player(page := visit(f"{site('tft')}/play.html"))
    assert page.locator("#table button:visible").count() == 17  # two dice, their roller, the step and the bar's three
    player.press("#next")
    player.answer(4)
    assert taps(player, player.press, "#next")[0] == 1 and page.inner_text("#where") == "Mission 1, zone 2"
    count, said = taps(player, player.roll, 3, 6)
    assert count == 2 and "Chicken Dance is waiting" in said
    player.roll(6, 2)

    player.reload()
    expect(page.locator("#asked")).to_contain_text("Flak Targeting Failure can't act yet")
    assert "Flak Targeting Failure is held" in player.answer("yes")
    expect(page.locator("#cues [data-word]")).to_have_text(
        ["A wave appearsChicken Dance", "You check for flakFlak Targeting Failure"]
    )
    assert is_in_view(page, "#cues [data-word=wave]")
    assert taps(player, lambda: (player.say("wave"), player.answer(3)))[0] == 2
    assert "Remove 3 fighters" in player.roll(6)
    player.press("button:text-is('Undo')")  # the die alone
    assert "Remove 2 fighters at random." in player.roll(3)
    assert "Remove 2 fighters at random." in player.reload()
    assert "events.rules" in player.press("text=Why?")

    player.roll(2, 4)
    player.answer("yes")
    tap_twice(player, "#next")
    expect(page.locator("#where")).to_have_text("Mission 1, zone 3")
    tap_twice(player, "#dock .faces >> nth=0 >> text=2")
    assert page.locator("#live li").count() == 2  # and not 22 as well
    player.press("#dock .faces >> nth=1 >> text=2")
    assert "redoes a roll" in player.press("#live button")
    player.press("#next", "#next")
    assert "level lighter, to medium" in player.answer("heavy")
    player.unfold("#note")
    page.fill("#note textarea", HOSTILE)
    player.press("#note button")
    assert taps(player, player.press, *["#next"] * 7)[0] == 7  # bomb run, turn, flak, three zones, landing
    assert "Remove −2 and −1" in player.answer("−1", "−2", "Done")
    assert "Came home" in player.answer("no")
    expect(page.locator("#lead button")).to_have_text(["Start another mission"])
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]

    requests = [NEXT, answer(4), NEXT, roll("events"), answer(36), roll("events"), answer(62), answer(True)]
    requests += [signal("wave"), answer(3), answer(3), roll("events"), answer(24), answer(True), NEXT]
    requests += [roll("events"), answer(22), {"op": "use", "rule": "events 22"}, NEXT, NEXT, answer("heavy")]
    requests += [*[NEXT] * 7, answer([-1, -2]), answer(False)]
    ran = rulecard("run", "tft", input="\n".join(map(json.dumps, [*requests, {"op": "state"}])))
    state = json.loads(ran.stdout.splitlines()[-1])
    player.unfold("#game")
    campaign = ["--campaign", tmp_path / "group.db"]
    assert rulecard("games", "import", player.downloaded("#export"), *campaign).returncode == 0
    assert json.loads(rulecard("run", "tft", *campaign, input='{"op": "state"}').stdout) == state

    player.unfold("#names")
    page.get_by_label("The bomber's name").fill("Lucky Penny")
    player.press("#names button", "#lead button", "#next")
    player.answer(5)
    player.reload()
    player.unfold("#earlier")
    expect(page.locator("#earlier")).to_contain_text("Remove 2 fighters at random.")
    player.unfold("#report")
    report = page.frame_locator("#report iframe").locator("body")
    expect(report).to_contain_text("Lucky Penny climbs away.")
    page.select_option("#report [name=mission]", "1")
    expect(report).to_contain_text(HOSTILE)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    player.press("#copy")
    expect(page.locator("#copied")).to_have_text("Copied.")
    assert "[b]Came home.[/b]" in (copied := page.evaluate("navigator.clipboard.readText()"))
    assert player.downloaded("#save").read_text(encoding="utf-8") == copied


def test_a_patrol_is_led_to_its_end_with_real_dice_and_cards(site, visit):
    player = Player(page := visit(f"{site('patrol')}/play.html"))

    def choose(words):
        return player.press("#next", f"#question button:has-text('{words}')")

    def dusk(card):
        player.press("#next")
        player.roll(3, 4)
        return player.answer(card)

    choose("Recruit")
    assert taps(player, dusk, "Informer")[0] == 4
    choose("Stand offshore")
    player.press("#next")
    player.answer("yes")
    assert "(rolled 6; +3 from other rules) under Offshore: Schooner" in player.roll(3, 3)
    choose("Crowd on sail")
    assert "Lose 1 rigging" in player.roll(4)
    choose("Board her")
    player.roll(6)
    assert "Add 12 to prize money" in player.roll(6)
    expect(page.locator("#standing")).to_contain_text("Rigging: 2")
    for card in ("Fog", "Fog", "Fever", "Squall", "Full moon"):
        dusk(card)
        choose("Stay in port")
    assert "Commendation" in player.press("#next")
    expect(page.locator("#lead button")).to_have_text(["Start another patrol"])
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_a_second_tab_several_games_and_a_log_from_the_command_line(site, visit, tmp_path):
    player = Player(page := visit(f"{site('house.rules')}/play.html?seed=0"))
    assert "9: Cloud" in player.press("text=Roll for me")  # 6 and 3: see tests/engine/test_seeded.py

    other = Player(visit(page.url, beside=page))
    assert f"Clear {HOSTILE}" in other.roll(6, 6)
    assert "another tab" in player.say("sail")
    assert "the speed" in player.say("sail").lower()
    other.unfold("#game")
    assert '"moment":"sail"' in other.downloaded("#export").read_text()

    other.page.fill("#rename input", "First")
    other.press("#rename button")
    player.unfold("#game")
    page.fill("#fresh input", "Second")
    player.press("#fresh button")
    assert "Storm" in player.roll(1, 1) and "Storm" in player.reload()
    assert "First" in other.reload()
    player.unfold("#game")
    player.press("[aria-label='Open First']")
    assert '"moment":"sail"' in player.downloaded("#export").read_text()
    player.press("[aria-label='Delete Second']")
    expect(page.locator("#others li")).to_have_count(0)

    (tmp_path / "bad.jsonl").write_text("nonsense")
    page.set_input_files("#import", tmp_path / "bad.jsonl")
    expect(page.locator("#now")).to_contain_text("not the start of a Rulecard log")
    rulecard("play", "tft", "--campaign", tmp_path / "c.db", input="36\n")
    rulecard("games", "export", "--campaign", tmp_path / "c.db", "-o", tmp_path / "tft.jsonl")
    page.set_input_files("#import", tmp_path / "tft.jsonl")
    expect(page.locator("#now")).to_contain_text("This is a game of Target For Today")

    bomber = Player(page := visit(f"{site('tft')}/play.html"))
    bomber.unfold("#game")
    page.set_input_files("#import", tmp_path / "tft.jsonl")
    expect(page.locator("#live")).to_contain_text("Chicken Dance")
    bomber.wait()
    bomber.reload()
    expect(page.locator("#live")).to_contain_text("Chicken Dance")


def test_two_players_share_a_phone_to_the_end_of_a_battle_and_keep_their_mines(site, visit):
    player = Player(page := visit(f"{site('troopers')}/play.html"))

    def offered():
        return page.eval_on_selector_all("#lead [data-word]", "all => all.map(each => each.dataset.word)")

    def pass_to(side):
        assert not re.search("[123]-[A-H][1-8]", page.locator("#table").text_content())
        return player.answer(f"I am {side}")

    player.say("setup")
    player.fill(scenario="no_mans_land")
    assert offered() == ["enlist", "mine", "ready"] and page.locator("[data-ground]").count() == 48
    player.say("mine")
    assert page.locator("#board .open").count() == 64 and is_in_view(page, "[data-space='2-H8']")
    assert taps(player, player.tap, "2-H1", "2-H2")[0] == 2
    player.press("text=Stop", "[data-word=enlist]", "#details >> text=Runner")
    player.fill()
    player.say("ready")
    expect(page.locator("#asked")).to_contain_text("mines to lay: 8")
    player.answer("yes")
    pass_to("B")
    assert page.locator(".secret").count() == 0
    player.press(
        "[data-word=mine]", "[data-space='2-A1']", "text=Stop", "[data-word=enlist]", "#details >> text=Marksman"
    )
    player.fill()
    player.say("ready")
    player.answer("yes")
    pass_to("A")

    player.tap("1-C1")
    expect(page.locator("#picking")).to_contain_text("Move 3, Range 2, TBH 4.")
    assert "not allowed" in player.tap("1-C5")
    assert "reaches 1-C4" in player.tap("1-C4")
    player.reload()
    pass_to("A")
    for here, there in pairwise(["1-C4", "1-C7", "2-C2", "2-C5", "2-C8", "3-C3", "3-D5", "3-D8"]):
        player.say("done")
        pass_to("B")
        assert is_in_view(page, "[data-space='3-C6']")
        if here == "2-C8":  # B fires, and looks at his own mine while the die is asked for
            player.tap("3-C6", here, "2-A1")
            expect(page.locator("#picking")).to_contain_text("B's mine at 2-A1")
            player.roll(1)
            assert "2-A1" not in pass_to("A")
            player.answer("Leadership")
            pass_to("B")
        player.say("done")
        pass_to("A")
        assert is_in_view(page, f"[data-space='{here}']")
        assert taps(player, player.tap, here, there)[0] == 2
        assert is_in_view(page, f"[data-space='{there}']") and is_in_view(page, "#now")
    assert "A wins." in page.inner_text("#dock") and offered() == ["setup"]
    player.unfold("#facts")
    page.select_option("#facts select >> nth=0", label="The promotion roll")
    page.select_option("#facts select >> nth=1", "yes")
    assert "The promotion roll is switched on" in player.press("#facts button")


def test_pieces_are_placed_in_turns_with_no_handover_and_no_mine_in_view(site, visit):
    player = Player(page := visit(f"{site('troopers')}/play.html"))
    player.type("setup no_mans_land", "mine 2c1", "enlist runner", "as b")
    player.answer("I am B")
    player.type("mine 2c8", "enlist medic", "as a")
    player.answer("I am A")
    player.press("[data-word=deploy]", "#picking >> text=Runner", "[data-space='1-A1']")
    expect(page.locator("#picking")).to_contain_text("B places a piece")
    assert page.locator(".secret, .side > details:visible, #question:visible").count() == 0
    player.press("#picking >> text=Medic")
    assert "not allowed" in player.tap("1-A2")
    assert taps(player, player.tap, "3-A8", "1-B1", "3-B8", "1-C1", "3-C8")[0] == 5  # only Sweepers are left
    player.answer("I am A")
    assert page.locator("#board .piece").count() == 6 and page.locator(".secret").count() == 1


def test_a_kept_game_that_cannot_be_opened_is_left_as_it_is(site, visit):
    player = Player(page := visit(f"{site('house.rules')}/play.html"))
    page.evaluate("""async () => {
      const saves = await import("./assets/saves.js");
      await saves.keep({heading: '{"rulecard":"log","format":99}\\n', first: 0, entries: ["later\\n"]}, []);
    }""")
    assert "format 99" in player.reload()
    assert "nothing is being saved" in player.say("sail")
    player.unfold("#game")
    page.fill("#fresh input", "Second")
    player.press("#fresh button")
    assert "format 99" not in player.reload()
    expect(page.locator("#where")).to_have_text("Second")
    player.unfold("#game")
    assert "format 99" in player.press("[aria-label='Open Unnamed']")
    assert player.downloaded("#export").read_text() == '{"rulecard":"log","format":99}\nlater\n'

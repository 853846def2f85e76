import json

from playwright.sync_api import expect

from publish.site.samples import HOSTILE
from publish.site.users import Player
from support import roll, rulecard, signal


def answer(value):
    return {"op": "answer", "value": value}


def test_a_mission_on_a_phone_goes_as_on_the_command_line(site, visit, tmp_path):
    player = Player(page := visit(f"{site('tft')}/play.html"))
    player.say("zone")
    player.say("events")
    assert "Chicken Dance is waiting" in player.answer(3, 6)
    player.say("events")
    player.answer(6, 2)

    player.reload()
    expect(page.locator("#asked")).to_contain_text("Flak Targeting Failure can't act yet")
    assert "Flak Targeting Failure is held" in player.answer("yes")
    expect(page.locator(".awaited [data-word]")).to_have_text(["WaveA wave appears", "FlakFlak fires"])
    page.click("[aria-label='Wave, with details']")
    player.fill(count="3")
    assert "Remove 2 fighters at random." in player.answer(3)
    assert "Remove 2 fighters at random." in player.reload()
    assert "events.rules" in player.press("text=Why?")

    player.say("events")
    player.answer(2, 2)
    assert "Undone" in player.press("button:text-is('Undo')")
    expect(page.locator("#live li")).to_have_count(1)
    player.press("button:text-is('Redo')")
    assert "redoes a roll" in player.press("#live button")
    page.click("[aria-label='Zone, with details']")
    player.fill(target="yes")
    player.say("flak")
    assert "level, to medium" in player.answer("heavy")
    player.unfold("#facts")
    page.select_option("#facts select >> nth=0", label="Engine no. 2: running")
    page.select_option("#facts select >> nth=1", "no")
    assert "Engine no. 2 is stopped" in player.press("#facts button")
    for word in ("run", "zone", "zone", "landing"):
        player.say(word)
    assert page.evaluate("document.documentElement.scrollWidth") <= 375

    requests = [signal("enter_zone"), roll("events"), answer(36), roll("events"), answer(62), answer(True)]
    requests += [signal("wave", count=3), answer(3), roll("events"), answer(22), {"op": "use", "rule": "events 22"}]
    requests += [signal("enter_zone", target=True), signal("flak"), answer("heavy")]
    requests += [{"op": "set", "facts": {"engine_2.running": False}}]
    requests += [signal(moment) for moment in ("bomb_run", "enter_zone", "enter_zone", "landing")]
    ran = rulecard("run", "tft", input="\n".join(map(json.dumps, [*requests, {"op": "state"}])))
    *replies, state = map(json.loads, ran.stdout.splitlines())
    player.unfold("#game")
    log = player.downloaded("#export")
    logged = [told["text"] for line in log.read_text().splitlines() for told in json.loads(line).get("effects", ())]
    assert list(filter(None, logged)) == [told["text"] for reply in replies for told in reply["effects"]]
    campaign = ["--campaign", tmp_path / "group.db"]
    assert rulecard("games", "import", log, *campaign).returncode == 0
    assert json.loads(rulecard("run", "tft", *campaign, input='{"op": "state"}').stdout) == state

    player.unfold("#report")
    expect(page.frame_locator("#report iframe").locator("body")).to_contain_text("Remove 2 fighters at random.")
    assert "[b]" in player.downloaded("[data-form=bbcode]").read_text()


def test_rolled_dice_a_log_from_the_command_line_and_a_second_tab(site, visit, tmp_path):
    player = Player(page := visit(f"{site('house.rules')}/play.html?seed=0"))
    player.say("weather")
    assert "9: Cloud" in player.answer("Roll for me")  # 6 and 3: see tests/engine/test_seeded.py

    other = Player(visit(page.url, beside=page))
    other.say("weather")
    assert f"Clear {HOSTILE}" in other.answer(6, 6)
    assert "another tab" in player.say("sail")
    assert "the speed" in player.say("sail").lower()

    (tmp_path / "bad.jsonl").write_text("nonsense")
    player.unfold("#game")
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


def test_two_players_share_a_phone_and_keep_their_mines(site, visit):
    player = Player(page := visit(f"{site('troopers')}/play.html"))
    player.say("setup")
    player.fill(scenario="no_mans_land")
    player.say("enlist")
    page.select_option("[aria-label='Add to The army']", "marksman")
    player.fill()
    player.say("mine")
    player.tap("2-C1")
    expect(page.locator(".secret")).to_have_count(1)
    player.say("ready")
    expect(page.locator("#board")).to_be_hidden()
    player.answer("I am B")
    player.type("enlist rifleman", "deploy rifleman 3c6")
    assert "2-C1" not in page.inner_text("#table") and page.locator(".secret").count() == 0
    player.say("ready")
    player.answer("I am A")

    player.say("move")
    assert "not allowed" in player.tap("1-C1", "1-C5")
    assert "reaches 1-C2" in player.tap("1-C1", "1-C2")
    player.reload()
    expect(page.locator("#board")).to_be_hidden()
    player.answer("I am A")
    expect(page.locator("[data-space='1-C2']")).to_have_attribute("title", "A's Marksman at 1-C2")
    player.unfold("#facts")
    page.select_option("#facts select >> nth=0", label="The promotion roll")
    page.select_option("#facts select >> nth=1", "yes")
    assert "The promotion roll is switched on" in player.press("#facts button")


def test_a_kept_game_that_cannot_be_opened_is_left_until_it_is_given_up(site, visit):
    player = Player(page := visit(f"{site('house.rules')}/play.html"))
    page.evaluate("""async () => {
      const saves = await import("./assets/saves.js");
      await saves.keep({heading: '{"rulecard":"log","format":99}\\n', first: 0, entries: ["later\\n"]}, []);
    }""")
    assert "format 99" in player.reload()
    assert "nothing is being saved" in player.say("sail")
    player.unfold("#game")
    assert player.downloaded("#export").read_text() == '{"rulecard":"log","format":99}\nlater\n'
    assert "format 99" in player.reload()
    player.unfold("#game")
    page.fill("#game [name=name]", "Second")
    player.press("#game form button")
    assert "format 99" not in player.reload()
    expect(page.locator("#where")).to_have_text("Second")

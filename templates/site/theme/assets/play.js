// The Play page: sends each line to the companion, and keeps the log before it shows the result.
import { $, base64Of, button, download, make, withCode } from "./dom.js";
import { startEngine, started } from "./engine.js";
import { Records } from "./records.js";
import { chosenDraft, offerRules, refuseRules, sayWhose } from "./rulesets.js";
import * as saves from "./saves.js";
import { Screen, paragraphs } from "./screen.js";
import { ignoreDoubleTaps } from "./taps.js";

const LOG_BYTES = 200_000_000;
const seed = () => new URLSearchParams(location.search).get("seed")?.match(/^\d+$/)?.[0] ?? `${crypto.getRandomValues(new BigUint64Array(1))[0]}`;
const problem = (text) => ({ style: "error", text });
let engine, records;
const call = async (...request) => (await (engine ??= startEngine("play")))(...request);
const act = (step) => busy(async () => show(await kept(await step())));
const screen = new Screen({ enter: (text) => act(() => call("enter", text)), ask: call, busy });
let underWay; // the promise of what is being done
let said = []; // the lines in view
let unreadable; // a kept log that could not be opened, which is left as it is

/** A tap while a step is under way is dropped, so that it can't answer a question that has not been seen. */
async function busy(work) {
  if (underWay) return;
  $("#table").ariaBusy = true;
  await (underWay = work().catch((error) => $("#now").replaceChildren(...paragraphs([problem(error.message)]))));
  underWay = null;
  $("#table").ariaBusy = false;
}

/** The screen that is shown at once after a reload, when no one knows who is holding the phone. */
function forAnyone({ log, lines, placing, ...shown }) {
  return shown.secretive ? { ...shown, player: "", handover: false, question: null, board: null, offers: null, live: [] } : shown;
}

/** Its controls wait for the engine. */
async function showLastScreen() {
  try {
    const last = await saves.lastSeen();
    $("#now").replaceChildren(...paragraphs(last.lines));
    $("#table").hidden = false;
    if (last.screen) await screen.draw(last.screen);
  } catch {
    // There is none, or another release drew it otherwise.
  }
}

async function kept(shown) {
  // What a step has done so far stays in view until its last question is answered.
  const soFar = shown.goes_on && screen.shown?.question && !shown.handover ? said.filter((line) => line.style !== "error") : [];
  shown.lines = [...soFar, ...shown.lines];
  if (unreadable) {
    shown.lines.push(problem(`The game kept in this browser can't be opened, so nothing is being saved. ${unreadable.why}`));
    shown.lines.push(problem("Under “Games”, you can download its log, or start a new game beside it."));
    return shown;
  }
  try {
    await saves.keep(shown.log, shown.secretive ? [] : shown.lines, forAnyone(shown));
  } catch (error) {
    if (error instanceof saves.PlayedElsewhere) {
      return { ...(await resume()), lines: [problem("The game has been played on in another tab, so this was not done.")], isNew: true };
    }
    await call("forget_what_is_kept");
    shown.lines.push(problem("This browser won't keep the game. Under “Games”, download its log before you leave."));
  }
  return shown;
}

async function resume() {
  const saved = await saves.load().catch(() => null);
  unreadable = null;
  try {
    if (saved) {
      const shown = await call("resume", saved.log, seed(), true);
      return { ...shown, lines: shown.lines.length || shown.secretive ? shown.lines : saved.lines };
    }
  } catch (error) {
    unreadable = { log: saved.log, why: error.message };
  }
  return call("start", "", seed());
}

/** Takes up a game afresh, with nothing left on the page of the one before. */
const sitDown = (open) =>
  act(async () => {
    const shown = await open();
    screen.drawSettings(await call("settings"));
    screen.shown = records.chosen = undefined;
    return shown;
  });

/** If another tab has played on, this one follows it. */
async function catchUp() {
  while (underWay) await underWay;
  if (!(await saves.isPlayedElsewhere())) return;
  await sitDown(resume);
  while (underWay) await underWay;
}

async function show(shown) {
  const now = $("#now");
  const older = shown.goes_on && screen.shown?.question ? now.querySelectorAll("p:not(.error)").length : 0;
  const isRefusal = screen.shown && !shown.isNew && !shown.log.entries.length && shown.lines.at(-1)?.style === "error";
  const isCatchingUp = screen.shown?.handover;
  now.replaceChildren(...paragraphs((said = shown.lines)));
  now.hidden = false;
  if (shown.handover) for (const form of document.querySelectorAll(".side form")) form.reset();
  const isChoosing = !$("#details").hidden || !$("#picking").hidden;
  if (!isRefusal || !isChoosing) await screen.draw(shown);
  now.scrollTop = isCatchingUp ? now.scrollHeight : older && now.children[older] ? now.children[older].offsetTop - now.offsetTop : 0;
  if (document.activeElement === document.body) ($("#question .main") ?? $("#question button") ?? $("#lead button"))?.focus({ preventScroll: true });
  $("#older").replaceChildren(...(shown.other_rules ? [`${shown.other_rules} `, button("Start a new game with the new rules", () => startGame(""))] : []));
  $("#rename [name=name]").defaultValue = shown.name;
  await Promise.all([records.draw(), listGames()]);
}

/** Beside those that are kept already. */
const addGame = (open) =>
  sitDown(async () => {
    const shown = await open();
    const taken = (await saves.games().catch(() => [])).map((each) => each.name);
    let name = shown.name;
    for (let number = 2; taken.includes(name); number++) name = `${shown.name} ${number}`;
    saves.useGame();
    unreadable = null;
    return name === shown.name ? shown : { ...shown, name, log: { ...shown.log, heading: (await call("rename", name)).log.heading } };
  });

const startGame = (name) => addGame(() => call("start", name, seed()));

async function listGames() {
  const others = $("#game").open ? (await saves.games().catch(() => [])).filter((each) => !each.isOpen) : [];
  const item = ({ place, name, where }) => {
    const open = () =>
      sitDown(() => {
        saves.useGame(place);
        return resume();
      });
    const forget = () => confirm(`Delete “${name}” from this browser? That can't be undone.`) && saves.forgetGame(place).then(listGames);
    const about = make("span", {}, make("b", {}, name), where && make("span", { className: "aside" }, ` ${where}`));
    return make("li", { className: "row" }, about, button("Open", open, { ariaLabel: `Open ${name}` }), button("Delete", forget, { ariaLabel: `Delete ${name}` }));
  };
  $("#others").replaceChildren(...others.map(item));
}

function listen() {
  const submitted = (selector, action) =>
    $(selector).addEventListener("submit", async (event) => {
      event.preventDefault();
      const values = Object.fromEntries(new FormData(event.target));
      await action(values);
      if (!$("#now .error")) event.target.reset();
    });
  records = new Records({ call, act, catchUp, screen });
  ignoreDoubleTaps($("#table"));
  document.addEventListener("visibilitychange", () => document.hidden || catchUp());
  for (const each of document.querySelectorAll("[data-enter]")) each.onclick = () => screen.enter(each.dataset.enter);
  submitted("#typing form", ({ line }) => screen.enter(line));
  submitted("#note form", ({ text }) => screen.enter(`/note ${text}`));
  submitted("#rename", ({ name }) => act(() => call("rename", name)));
  submitted("#fresh", ({ name }) => startGame(name));
  $("#facts").ontoggle = async () => screen.drawSettings(await call("settings"));
  $("#game").ontoggle = listGames;
  $("#export").onclick = async () => {
    await catchUp();
    download(`${screen.shown.name}.jsonl`, unreadable?.log ?? (await call("log")));
  };
  $("#import").onchange = async ({ target }) => {
    const [file] = target.files;
    if (file) await addGame(async () => call("open_file", await base64Of(file, LOG_BYTES), seed()));
    target.value = "";
  };
}

async function start(draft) {
  engine = startEngine(draft ? "workshop" : "play");
  sayWhose(draft);
  await saves.useDraft(draft?.id);
  await Promise.all([engine, showLastScreen()]);
  const { ok, messages } = draft ? await call("play_with", draft.text) : { ok: true };
  if (!ok) {
    const { line, own, file, message, hint } = messages.find((each) => each.severity === "error");
    return refuseRules([`“${draft.name}” has a mistake, at line ${line}${own ? "" : ` of ${file}`}. `, ...withCode(`${message} ${hint}`)]);
  }
  listen();
  $("#table").hidden = false;
  await sitDown(resume);
  $("#table").disabled = false;
  started();
}

const listRules = offerRules(call);
try {
  const draft = await chosenDraft().catch((error) => refuseRules([error.message]));
  listRules();
  if (draft !== undefined) await start(draft);
} catch (error) {
  failedToStart(error.message);
}

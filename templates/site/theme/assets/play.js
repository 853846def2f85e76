// The Play page: sends each line to the companion, and keeps the log before it shows the result.
import { $, base64Of, button, download, make, withCode } from "./dom.js";
import { startEngine, started } from "./engine.js";
import { chosenDraft, offerRules, refuseRules, sayWhose } from "./rulesets.js";
import * as saves from "./saves.js";
import { Screen, paragraphs } from "./screen.js";

const LOG_BYTES = 200_000_000;
const EARLIER_STEPS = 100;
const ENDINGS = { bbcode: "txt", markdown: "md", html: "html" };
const screen = new Screen((text) => act(() => call("enter", text)));
const seed = () => new URLSearchParams(location.search).get("seed")?.match(/^\d+$/)?.[0] ?? `${crypto.getRandomValues(new BigUint64Array(1))[0]}`;
const problem = (text) => ({ style: "error", text });
let engine;
const call = async (...request) => (await (engine ??= startEngine("play")))(...request);
let isBusy = false;
let unreadable; // a kept log that could not be opened, which is left alone until the player gives it up

/** A second tap while a step is under way is dropped, so that it can't answer a question that has not been seen. */
async function act(step) {
  if (isBusy) return;
  $("#table").ariaBusy = isBusy = true;
  try {
    show(await kept(await step()));
  } catch (error) {
    $("#now").replaceChildren(...paragraphs([problem(error.message)]));
    scrollTo(0, 0);
  }
  $("#table").ariaBusy = isBusy = false;
}

/** The screen that is shown at once after a reload, when no one knows who is holding the phone. */
function forAnyone({ log, lines, ...shown }) {
  return shown.secretive ? { ...shown, player: "", handover: false, question: null, board: null, commands: [], live: [] } : shown;
}

/** Its controls wait for the engine. */
async function showLastScreen() {
  try {
    const last = await saves.lastSeen();
    if (last.screen) screen.draw(last.screen);
    $("#now").replaceChildren(...paragraphs(last.lines));
    $("#table").hidden = false;
  } catch {
    // There is none, or another release drew it otherwise.
  }
}

async function kept(shown) {
  if (unreadable) {
    shown.lines.push(problem(`The game kept in this browser can't be opened, so nothing is being saved. ${unreadable.why}`));
    shown.lines.push(problem("Under “This game”, download its log, and then start a new game."));
    return shown;
  }
  try {
    await saves.keep(shown.log, shown.secretive ? [] : shown.lines, forAnyone(shown));
  } catch (error) {
    if (error instanceof saves.PlayedElsewhere) {
      return { ...(await resume()), lines: [problem("The game has been played on in another tab, so this was not done.")] };
    }
    await call("forget_what_is_kept");
    shown.lines.push(problem("This browser won't keep the game. Under “This game”, download its log before you leave."));
  }
  return shown;
}

async function resume() {
  const saved = await saves.load().catch(() => null);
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

function show(shown) {
  const [now, earlier, before] = [$("#now"), $("#earlier .lines"), screen.shown];
  for (const each of now.querySelectorAll(".error")) each.remove();
  // What a request has done so far stays in view until its last question is answered.
  const goesOn = before?.question && !shown.went_back;
  if (!goesOn && now.children.length) earlier.prepend(make("div", {}, ...now.children));
  if (before?.handover || shown.handover) earlier.replaceChildren();
  earlier.children[EARLIER_STEPS]?.remove();
  now.append(...paragraphs(shown.lines));
  const isRefusal = !shown.log.entries.length && shown.lines.at(-1)?.style === "error";
  if (isRefusal && !$("#details").hidden) screen.clearTaps();
  else screen.draw(shown);
  if (document.activeElement === document.body) ($("#question .main") ?? $("#question button"))?.focus({ preventScroll: true });
  scrollTo(0, 0);
  if ($("#report").open) showReport();
  const startAfresh = () => replaceGame(() => call("start", "", seed()));
  $("#older").replaceChildren(...(shown.other_rules ? [`${shown.other_rules} `, button("Start a new game with the new rules", startAfresh)] : []));
}

async function showReport() {
  $("#report iframe").srcdoc = await call("report", "html", $("[name=every]").checked);
}

async function replaceGame(step) {
  if (!confirm("This takes the place of the game that is kept in this browser. Have you downloaded its log, if you want it?")) return;
  await act(async () => {
    const shown = await step();
    unreadable = null;
    await saves.load().catch(() => null);
    for (const old of document.querySelectorAll(".lines")) old.replaceChildren();
    return shown;
  });
}

function listen() {
  const submitted = (selector, action) =>
    $(selector).addEventListener("submit", (event) => {
      event.preventDefault();
      action(event.target.elements);
      event.target.reset();
    });
  for (const each of document.querySelectorAll("[data-enter]")) each.onclick = () => screen.enter(each.dataset.enter);
  for (const each of document.querySelectorAll("[data-form]")) {
    const { form } = each.dataset;
    each.onclick = async () => download(`${screen.shown.name}.${ENDINGS[form]}`, await call("report", form, $("[name=every]").checked));
  }
  submitted("#typing form", ({ line }) => screen.enter(line.value));
  submitted("#game form", ({ name: { value } }) => replaceGame(() => call("start", value, seed())));
  $("#facts").ontoggle = async () => screen.drawSettings(await call("settings"));
  $("#report").ontoggle = $("[name=every]").onchange = showReport;
  $("#export").onclick = async () => download(`${screen.shown.name}.jsonl`, unreadable?.log ?? (await call("log")));
  $("#import").onchange = async ({ target }) => {
    const [file] = target.files;
    if (file) await replaceGame(async () => call("open_file", await base64Of(file, LOG_BYTES), seed()));
    target.value = "";
  };
}

async function start(draft) {
  engine = startEngine(draft ? "workshop" : "play");
  sayWhose(draft);
  saves.useDraft(draft?.id);
  await Promise.all([engine, showLastScreen()]);
  const { ok, messages } = draft ? await call("play_with", draft.text) : { ok: true };
  if (!ok) {
    const { line, own, file, message, hint } = messages.find((each) => each.severity === "error");
    return refuseRules([`“${draft.name}” has a mistake, at line ${line}${own ? "" : ` of ${file}`}. `, ...withCode(`${message} ${hint}`)]);
  }
  await act(async () => {
    const shown = await resume();
    screen.drawSettings(await call("settings"));
    screen.shown = null;
    $("#now").replaceChildren();
    return shown;
  });
  listen();
  $("#table").hidden = $("#table").disabled = false;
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

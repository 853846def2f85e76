// The Play page: sends each line to the companion, and keeps the log before it shows the result.
import { $, download, make } from "./dom.js";
import { failedToStart, fetched, startEngine } from "./engine.js";
import * as saves from "./saves.js";
import { Screen, paragraphs } from "./screen.js";

const LOG_BYTES = 200_000_000;
const EARLIER_STEPS = 100;
const ENDINGS = { bbcode: "txt", markdown: "md", html: "html" };
const screen = new Screen((text) => act(() => call("enter", text)));
const seed = () => new URLSearchParams(location.search).get("seed")?.match(/^\d+$/)?.[0] ?? `${crypto.getRandomValues(new BigUint64Array(1))[0]}`;
const problem = (text) => ({ style: "error", text });
let call;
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

async function kept(shown) {
  if (unreadable) {
    shown.lines.push(problem(`The game kept in this browser can't be opened, so nothing is being saved. ${unreadable.why}`));
    shown.lines.push(problem("Under “This game”, download its log, and then start a new game."));
    return shown;
  }
  try {
    await saves.keep(shown.log, shown.secretive ? [] : shown.lines);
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

async function base64Of(file) {
  if (file.size > LOG_BYTES) throw new Error("This log is past the limit of 200 MB.");
  const reader = new FileReader();
  await new Promise((resolve, reject) => {
    reader.onload = resolve;
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
  return reader.result.split(",")[1] ?? "";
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
    if (file) await replaceGame(async () => call("open_file", await base64Of(file), seed()));
    target.value = "";
  };
}

try {
  call = await startEngine("play", await (await fetched("play.json")).text());
  await act(resume);
  screen.drawSettings(await call("settings"));
  listen();
  $("#starting").hidden = true;
  $("#table").hidden = false;
} catch (error) {
  failedToStart(error);
}

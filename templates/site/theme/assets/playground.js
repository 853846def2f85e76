// The playground: checks the text as it is typed, and keeps it. The editor works while the engine starts.
import { additionFor, anchorIn, buildsOn } from "./changing.js";
import { $, button, make, withCode } from "./dom.js";
import { DraftBar } from "./draftbar.js";
import { NO_SUCH_DRAFT, draftWithId, idIn, newDraft, receivedDraft } from "./drafts.js";
import { startEditor } from "./editor.js";
import { ruleTextOf, startEngine, started } from "./engine.js";
import { fetched } from "./fetching.js";
import { isShared, linkTo, sharedText } from "./links.js";
import { offerPasting } from "./pasting.js";
import { Preview } from "./preview.js";
import { downloadRules, share } from "./sharing.js";

const PAUSE = 250; // milliseconds without typing, before a check
const engine = startEngine("workshop");
const call = async (...request) => (await engine)(...request);
const own = (object, key) => (Object.hasOwn(object, key) ? object[key] : null);
let given, editor, drafts, preview, timer;
let checked = {};
let view = "cards";
let isChecking = false;
let isAsked = false;

const warn = (text = "") => ($("#warning").textContent = text);

function later() {
  $("#workshop").ariaBusy = true;
  clearTimeout(timer);
  timer = setTimeout(refresh, PAUSE);
}

/** However fast the typing, only one check is under way, and one more waits. */
async function refresh() {
  timer = clearTimeout(timer);
  isAsked = true;
  if (isChecking) return;
  $("#workshop").ariaBusy = isChecking = true;
  await engine.catch(() => new Promise(() => {})); // the page says why, once
  while (isAsked) {
    isAsked = false;
    try {
      const text = editor.getValue();
      if (text !== checked.text) showVerdict((checked = { text, ...(await call("check", text)) }));
      const asked = view;
      const shown = await call("view", asked, editor.getCursorPosition().row + 1);
      if (asked === view) await preview.show(shown);
      const isCurrent = checked.ok && text === editor.getValue();
      $("#print").disabled = !(isCurrent && asked === view && shown?.page);
      $("#seal").disabled = !(isCurrent && asked === view && shown?.can_seal);
    } catch (error) {
      warn(error.message);
    }
  }
  isChecking = false;
  $("#workshop").ariaBusy = Boolean(timer);
}

function showVerdict({ ok, messages }) {
  editor.showMessages(messages.filter((each) => each.own));
  const item = ({ own, file, line, column, severity, message, hint }) => {
    const label = [make("b", {}, `${own ? "Line" : `${file}, line`} ${line}: `), ...withCode(message), make("span", { className: "aside" }, ...withCode(hint))];
    const goTo = () => own && (editor.gotoLine(line, column - 1), editor.focus());
    return make("li", {}, button(label, goTo, { className: severity === "error" ? "wrong" : "" }));
  };
  $("#messages").replaceChildren(...messages.map(item));
  $("#preview").classList.toggle("stale", !ok);
  $("#play").disabled = !ok;
  $("#verdict").textContent = ok ? `No errors${messages.length ? ", but see the warnings" : ""}.` : "To print or play these rules, mend this:";
  $("#verdict").className = ok ? "" : "error";
}

function textChanged() {
  $("#print").disabled = $("#seal").disabled = $("#link").hidden = true;
  warn();
  later();
}

function showMeaning() {
  const word = editor.wordAtCursor();
  const link = ([words, href]) => make("a", { href, target: "_blank" }, words);
  const found = own(given.meanings, word.toLowerCase()) ?? [];
  $("#meaning").replaceChildren(...(found.length ? [make("code", {}, word), ...found.flatMap((each) => [" · ", link(each)])] : []));
}

function append(text, line) {
  const { session } = editor;
  if (text) session.insert({ row: session.getLength(), column: 0 }, text);
  editor.showLine(line);
}

/** One overlay gathers all of a player's changes, so a new draft is begun only if this one can't take the rule. */
function changeRule(anchor, draft) {
  const blocks = own(given.changes, anchor);
  if (!blocks) throw new Error("The rule that this link is for is no longer on this site.");
  const fits = draft && buildsOn(draft.text, given.extends);
  if (!fits || draft !== drafts.draft) drafts.open(fits ? draft : newDraft(given.heading));
  const { added, line } = additionFor(editor.getValue(), blocks);
  append(added, line);
}

async function followAddress() {
  const { hash } = location;
  let fault;
  try {
    if (isShared(hash)) drafts.open(receivedDraft(await sharedText(hash), { shared: true }));
    else if (anchorIn(hash)) changeRule(anchorIn(hash), drafts.draft ?? drafts.latest);
    else if (draftWithId(idIn(hash))) drafts.open(draftWithId(idIn(hash)));
    else if (idIn(hash)) throw new Error(NO_SUCH_DRAFT);
  } catch (error) {
    fault = error.message;
  }
  drafts.draft ? drafts.show() : drafts.open();
  warn(fault);
}

async function play() {
  drafts.keep();
  const { isKept, address, text } = drafts.draft;
  location.href = `play.html${isKept ? address : new URL(await linkTo(text)).hash}`;
}

async function tidy() {
  const text = editor.getValue();
  const tidied = await call("tidy", text);
  if (tidied === null) warn("Mend the errors first.");
  else if (tidied !== text && text === editor.getValue()) editor.setValue(tidied, -1);
}

/** Only the text whose words are on show is sealed: a keystroke withdraws the button. */
async function seal() {
  const text = editor.getValue();
  try {
    const sealed = await call("seal", text);
    if (sealed !== text && text === editor.getValue()) editor.rewrite(sealed);
  } catch (error) {
    warn(error.message);
  }
}

async function openFile({ target }) {
  const [file] = target.files;
  try {
    if (file) drafts.open(receivedDraft(await ruleTextOf(file, call), { file }));
  } catch (error) {
    warn(error.message);
  }
  target.value = "";
}

function listen() {
  editor.whenEdited((text) => (drafts.edit(text), textChanged()));
  editor.on("changeSelection", () => (showMeaning(), (view === "chart" || view === "cards") && later()));
  for (const each of document.querySelectorAll("[data-view]")) {
    each.onclick = () => {
      $("[aria-pressed=true]").ariaPressed = false;
      each.ariaPressed = $("#print").disabled = true;
      view = each.dataset.view;
      refresh();
    };
  }
  $("#undo").onclick = () => editor.undo();
  $("#redo").onclick = () => editor.redo();
  $("#print").onclick = () => preview.print();
  $("#download").onclick = () => downloadRules(editor.getValue(), given.files);
  $("#share").onclick = () => share(editor.getValue());
  $("#play").onclick = play;
  $("#tidy").onclick = tidy;
  $("#seal").onclick = seal;
  $("#open").onclick = () => $("#file").click();
  $("#file").onchange = openFile;
  offerPasting(
    (...typed) => call("read_table", editor.getValue(), ...typed),
    (rules) => append(`\n${rules}`, editor.session.getLength()),
  );
  addEventListener("hashchange", followAddress);
}

try {
  engine.then(started, (error) => failedToStart(error.message));
  given = await (await fetched("playground.json")).json();
  editor = await startEditor("editor", given.keywords, (...place) => call("completions", ...place));
  drafts = new DraftBar(given.starter, ({ text }) => (editor.open(text), textChanged()));
  preview = new Preview(Object.keys(given.changes), (anchor) => (changeRule(anchor, drafts.draft), $("#editor").scrollIntoView({ block: "nearest" })));
  listen();
  $("#workshop").hidden = false;
  await followAddress();
} catch (error) {
  failedToStart(error.message);
}

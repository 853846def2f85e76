// The playground: checks the text as it is typed, and keeps it.
import { $, button, download, make, withCode } from "./dom.js";
import { startEditor } from "./editor.js";
import { failedToStart, fetched, startEngine } from "./engine.js";
import { isShared, linkTo, sharedText } from "./links.js";
import { printPreview, showPreview } from "./preview.js";

const PAUSE = 250; // milliseconds without typing, before a check
const DRAFT = `rulecard draft 1 ${new URL(".", location).pathname}`;
const LONG_LINK = 8000;
let call, editor, starter, timer, checked;
let view = "cards";
let name = "house_rules";
let isChecking = false;
let isAsked = false;
let keepsLink = false;

function say(text, isWrong = false) {
  $("#verdict").textContent = text;
  $("#verdict").className = isWrong ? "error" : "";
}

function later() {
  $("#workshop").ariaBusy = true;
  clearTimeout(timer);
  timer = setTimeout(refresh, PAUSE);
}

/** However fast the typing, only one check is under way, and one more waits. */
async function refresh() {
  isAsked = true;
  if (isChecking || !call) return;
  isChecking = true;
  while (isAsked) {
    isAsked = false;
    try {
      const text = editor.getValue();
      if (text !== checked) showVerdict(await call("check", (checked = text)));
      const asked = view;
      const shown = await call("view", asked, editor.getCursorPosition().row + 1);
      if (asked === view) showPreview(shown);
      $("#print").disabled = !shown?.page;
    } catch (error) {
      say(error.message, true);
    }
  }
  $("#workshop").ariaBusy = isChecking = false;
}

function showVerdict({ ok, messages, name: packName }) {
  name = packName;
  editor.showMessages(messages.filter((each) => each.own));
  const item = ({ own, file, line, column, severity, message, hint }) => {
    const label = [make("b", {}, `${own ? "Line" : `${file}, line`} ${line}: `), ...withCode(message), make("span", { className: "aside" }, ...withCode(hint))];
    const goTo = () => own && (editor.gotoLine(line, column - 1), editor.focus());
    return make("li", {}, button(label, goTo, { className: severity === "error" ? "wrong" : "" }));
  };
  $("#messages").replaceChildren(...messages.map(item));
  $("#preview").classList.toggle("stale", !ok);
  say(ok ? `No errors${messages.length ? ", but see the warnings" : ""}.` : "The preview waits until this is mended:", !ok);
}

/** Text that came by a link is kept in the link, so that opening one never replaces the reader's own draft. */
async function keep() {
  $("#link").hidden = true;
  try {
    if (keepsLink) history.replaceState(null, "", await linkTo(editor.getValue()));
    else localStorage.setItem(DRAFT, editor.getValue());
  } catch {
    $("#download").className = "main";
    $("#download").textContent = "Download (this browser is not keeping it)";
  }
}

function draft() {
  try {
    return localStorage.getItem(DRAFT) ?? starter;
  } catch {
    return starter;
  }
}

async function share() {
  const link = await linkTo(editor.getValue());
  $("#link").hidden = false;
  $("#link input").value = link;
  $("#link input").select();
  const copied = await navigator.clipboard?.writeText(link).then(() => true, () => false);
  say(`${copied ? "The link is copied." : "Copy the link."}${link.length > LONG_LINK ? " It is long, so a forum may cut it short." : ""}`);
}

async function addTable(event) {
  if (event.submitter.value !== "add") return;
  event.preventDefault();
  const { pasted, dice } = event.target.elements;
  const { rules, messages } = await call("import_table", pasted.value, dice.value);
  $("dialog ul").replaceChildren(...messages.map((each) => make("li", { className: each.severity }, ...withCode(`Line ${each.line}: ${each.message} ${each.hint}`))));
  if (!rules) return;
  editor.navigateFileEnd();
  editor.session.insert(editor.getCursorPosition(), `\n${rules}`);
  editor.renderer.scrollCursorIntoView();
  event.target.reset();
  if (messages.length) $("dialog ul").prepend(make("li", {}, make("b", {}, "It is added at the end of your text.")));
  else $("dialog").close();
}

function listen() {
  editor.session.on("change", keep);
  editor.session.on("change", later);
  editor.selection.on("changeCursor", () => (view === "chart" || view === "cards") && later());
  for (const each of document.querySelectorAll("[data-view]")) {
    each.onclick = () => {
      $("[aria-pressed=true]").ariaPressed = false;
      each.ariaPressed = $("#workshop").ariaBusy = true;
      view = each.dataset.view;
      refresh();
    };
  }
  $("#print").onclick = printPreview;
  $("#download").onclick = () => download(`${name}.rules`, editor.getValue());
  $("#share").onclick = share;
  $("#reset").onclick = () => confirm("Put the first text back? Ctrl-Z undoes it.") && editor.setValue(starter, -1);
  $("#tidy").onclick = async () => {
    const text = editor.getValue();
    const tidied = await call("tidy", text);
    if (tidied === null) say("Mend the errors first.", true);
    else if (tidied !== text && text === editor.getValue()) editor.setValue(tidied, -1);
  };
  $("#paste").onclick = () => {
    $("dialog ul").replaceChildren();
    $("dialog").showModal();
  };
  $("dialog form").onsubmit = addTable;
  addEventListener("hashchange", () => isShared() && location.reload());
}

try {
  const material = await (await fetched("playground.json")).text();
  const given = JSON.parse(material);
  starter = given.starter;
  [call, editor] = await Promise.all([startEngine("playground", material), startEditor("editor", given.keywords)]);
  const shared = isShared() ? await sharedText().catch((error) => error) : null;
  keepsLink = typeof shared === "string";
  editor.session.setValue(keepsLink ? shared : draft());
  listen();
  await refresh();
  if (shared instanceof Error) say(shared.message, true);
  $("#starting").hidden = true;
  $("#workshop").hidden = false;
  editor.resize();
} catch (error) {
  failedToStart(error);
}

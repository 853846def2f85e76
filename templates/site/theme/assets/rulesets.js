// Whose rules the Play page runs: the published ones, or a draft's. Each has a game of its own.
import { $, button, make } from "./dom.js";
import { NO_SUCH_DRAFT, allDrafts, draftWithId, idIn, receivedDraft } from "./drafts.js";
import { ruleTextOf } from "./engine.js";
import { isShared, linkTo, sharedText } from "./links.js";

const LAST = `rulecard playing 1 ${new URL(".", location).pathname}`;
const PUBLISHED = "#published";

function lastPlayed(hash) {
  try {
    if (hash) localStorage.setItem(LAST, hash);
    return draftWithId(idIn(localStorage.getItem(LAST)));
  } catch {
    return null;
  }
}

/** The draft that the address names, or else the one that was last played; null for the published rules. */
export async function chosenDraft() {
  const { hash } = location;
  if (!isShared(hash) && !idIn(hash) && hash !== PUBLISHED) return lastPlayed();
  const draft = isShared(hash) ? receivedDraft(await sharedText(hash), { shared: true }) : draftWithId(idIn(hash));
  if (!draft && hash !== PUBLISHED) throw new Error(NO_SUCH_DRAFT);
  lastPlayed(draft?.address ?? PUBLISHED);
  if (draft?.isKept) history.replaceState(null, "", draft.address);
  return draft;
}

const described = ({ name, shared }) => (shared ? `your copy of the shared rules “${name}”` : `your draft “${name}”`);

export function sayWhose(draft) {
  $("#whose").textContent = `Playing ${draft ? described(draft) : `the published rules, “${$("#rules").dataset.title}”`}`;
  $("#rules select").value = draft?.address ?? PUBLISHED;
  $("#edit").href = `playground.html${draft?.isKept ? draft.address : isShared(location.hash) ? location.hash : ""}`;
  $("#edit").textContent = draft ? "Edit these rules" : "Write house rules";
  for (const event of ["storage", "pageshow"]) {
    addEventListener(event, () => {
      if (draft?.isChangedElsewhere) $("#newer").replaceChildren(`“${draft.name}” has been edited since. `, button("Take the new text", () => location.reload()));
    });
  }
}

export function refuseRules(why) {
  $("#starting").hidden = $("#table").hidden = true;
  $("#rules").open = true;
  $("#whose").textContent = "These rules can't be played";
  $("#refused").replaceChildren(...why);
}

/** `call` waits for the engine. */
export function offerRules(call) {
  const list = () => {
    const { value } = $("#rules select");
    const option = (draft) => make("option", { value: draft.address }, draft.shared ? `${draft.name} (shared copy)` : draft.name);
    $("#rules select").replaceChildren(make("option", { value: PUBLISHED }, "The published rules"), ...allDrafts().map(option));
    $("#rules select").value = value;
  };
  const refused = (error) => $("#refused").replaceChildren(error.message);
  const go = async (draft) => (location.hash = draft.isKept ? draft.address : new URL(await linkTo(draft.text)).hash);
  list();
  addEventListener("storage", list);
  addEventListener("hashchange", () => !location.hash.startsWith("#page") && location.reload());
  $("#rules select").onchange = ({ target }) => (location.hash = target.value);
  $("#rules [type=file]").onchange = async ({ target }) => {
    const [file] = target.files;
    if (file) await ruleTextOf(file, call).then((text) => go(receivedDraft(text, { file })), refused);
    target.value = "";
  };
  $("#rules form").onsubmit = async (event) => {
    event.preventDefault();
    const hash = event.target.elements.link.value.replace(/\s/g, "").replace(/^[^#]*/, "");
    if (!isShared(hash)) return refused(new Error("This is not a link from the playground's Share button."));
    await sharedText(hash).then((text) => go(receivedDraft(text, { shared: true })), refused);
  };
  return list;
}

// The playground's list of drafts, and which of them is in the editor.
import { $, make } from "./dom.js";
import { allDrafts, draftWithId, newDraft } from "./drafts.js";
import { forget } from "./saves.js";

export class DraftBar {
  /** `opened(draft)` puts a draft's text in the editor. */
  constructor(starter, opened) {
    Object.assign(this, { starter, opened });
    $("#drafts").onchange = ({ target }) => this.open(draftWithId(target.value) ?? this.draft);
    $("#manage").onclick = ({ target }) => (target.ariaExpanded = !($("#managing").hidden = !$("#managing").hidden));
    $("#new").onclick = () => this.open(newDraft(starter).save());
    $("#rename").onclick = () => this.rename();
    $("#delete").onclick = () => this.remove();
    for (const event of ["storage", "pageshow"]) addEventListener(event, () => this.draft && this.catchUp());
    addEventListener("beforeunload", (event) => this.isAtRisk && event.preventDefault());
  }

  get isAtRisk() {
    return Boolean(this.draft?.edited) && !this.draft.isKept;
  }

  /** A shared copy that has only been read does not come before the reader's own work. */
  get latest() {
    return allDrafts().find((draft) => draft.edited || !draft.shared);
  }

  open(draft = this.latest ?? newDraft(this.starter)) {
    if (this.isAtRisk && !confirm("This browser is not keeping the text in the editor. Leave it all the same?")) return this.show();
    this.draft = draft;
    this.parted = "";
    this.hasTyped = false;
    this.opened(draft);
    this.show();
  }

  edit(text) {
    this.hasTyped = true;
    this.write(() => this.draft.edit(text));
  }

  keep() {
    this.write(() => this.draft.save());
  }

  /** Takes another tab's text, unless that would lose what was typed here. */
  catchUp() {
    const { id, text, isKept, isChangedElsewhere } = this.draft;
    const theirs = isChangedElsewhere && draftWithId(id);
    if (theirs && isKept && (!this.hasTyped || theirs.text.startsWith(text))) this.open(theirs);
    else if (theirs) this.keep();
    this.show();
  }

  write(change) {
    const { id, name, isKept } = this.draft;
    change();
    if (this.draft.id !== id) this.parted = `Another tab has changed “${name}”, so the text in this tab is now the draft “${this.draft.name}”.`;
    if (this.draft.id !== id || !isKept || !this.draft.isKept) this.show();
  }

  rename() {
    const name = prompt("The name of this draft", this.draft.name)?.trim().slice(0, 80);
    if (name) this.write(() => this.draft.rename(name));
    this.show();
  }

  remove() {
    if (!confirm(`Delete “${this.draft.name}”, and any game that was played with it? This can't be undone.`)) return;
    this.draft.remove();
    forget(this.draft.id).catch(() => {});
    this.draft = null;
    this.open();
  }

  show() {
    const { draft } = this;
    const option = ({ id, name, shared }) => make("option", { value: id }, shared ? `${name} (shared copy)` : name);
    $("#drafts").replaceChildren(...[draft, ...allDrafts().filter(({ id }) => id !== draft.id)].map(option));
    const shared = draft.shared && "This is your copy of shared rules. Your edits are kept here, and change neither the link nor the sender's text.";
    const unkept = this.isAtRisk && "This browser is not keeping the text. Download it before you leave.";
    $("#kept").textContent = unkept || this.parted || shared || "";
    $("#kept").className = unkept ? "error" : "aside";
    // Only when the draft is another: Safari throws if the address changes often.
    if (draft.isKept && location.hash !== draft.address) history.replaceState(null, "", draft.address);
  }
}

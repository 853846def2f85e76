// Named drafts of rule text, kept in the browser on every keystroke.
// Format 1: the key TEXT + "#" + id holds the text, and ABOUT + "#" + id holds {name, shared, edited}, if anything.
// The keys of the draft whose id is "first" end before the "#".
const PLACE = new URL(".", location).pathname;
const [TEXT, ABOUT] = [`rulecard draft 1 ${PLACE}`, `rulecard draft about 1 ${PLACE}`];
const MARK = "#draft=";
const keyOf = (kind, id) => (id === "first" ? kind : `${kind}#${id}`);
const newId = () => Math.random().toString(36).slice(2, 10);
const titleOf = (text) => text.match(/^pack[ \t]+\S+[ \t]+["“„]((?:[^"”\\\n]|\\.)+)/im)?.[1].replace(/\\(.)/g, "$1").slice(0, 80);

/** A browser may refuse all storage. */
function tried(work, otherwise = null) {
  try {
    return work() ?? otherwise;
  } catch {
    return otherwise;
  }
}

function freeName(wanted) {
  const taken = new Set(allDrafts().map((draft) => draft.name));
  let name = wanted;
  for (let number = 2; taken.has(name); number++) name = `${wanted.replace(/ \(\d+\)$/, "")} (${number})`;
  return name;
}

class Draft {
  /** `kept` is the text that this tab last read from storage or wrote there. */
  constructor(id, text, kept, { name, shared = false, edited = 0 }) {
    Object.assign(this, { id, text, kept, name, shared, edited });
  }

  get isKept() {
    return this.kept === this.text;
  }

  get address() {
    return MARK + this.id;
  }

  get isChangedElsewhere() {
    return ![null, this.kept].includes(tried(() => localStorage.getItem(keyOf(TEXT, this.id))));
  }

  /** If another tab has written to the draft, both texts are kept: this one goes on under a new id and name. */
  save() {
    if (this.isChangedElsewhere) Object.assign(this, { id: newId(), name: freeName(this.name), kept: null });
    tried(() => {
      localStorage.setItem(keyOf(TEXT, this.id), this.text);
      this.kept = this.text;
      localStorage.setItem(keyOf(ABOUT, this.id), JSON.stringify({ name: this.name, shared: this.shared, edited: this.edited }));
    });
    return this;
  }

  edit(text) {
    Object.assign(this, { text, edited: Date.now() }).save();
  }

  rename(name) {
    if (name !== this.name) this.name = freeName(name);
    this.save();
  }

  remove() {
    for (const kind of [TEXT, ABOUT]) tried(() => localStorage.removeItem(keyOf(kind, this.id)));
  }
}

export function draftWithId(id) {
  const text = tried(() => localStorage.getItem(keyOf(TEXT, id)));
  if (text === null) return null;
  const about = tried(() => JSON.parse(localStorage.getItem(keyOf(ABOUT, id))), { edited: 1 });
  return new Draft(id, text, text, { name: titleOf(text) ?? "My rules", ...about });
}

/** The one that was last edited comes first. */
export function allDrafts() {
  const keys = tried(() => Object.keys(localStorage), []).filter((key) => key === TEXT || key.startsWith(`${TEXT}#`));
  const drafts = keys.map((key) => draftWithId(key.slice(TEXT.length + 1) || "first")).filter(Boolean);
  return drafts.sort((one, other) => other.edited - one.edited || one.name.localeCompare(other.name));
}

/** It is not kept until it is saved. */
export function newDraft(text, { name = titleOf(text) ?? "My rules", shared = false } = {}) {
  return new Draft(newId(), text, null, { name: freeName(name), shared });
}

/** For text that came by a link or in a file. The same text again gives the same draft, and so the same game. */
export function receivedDraft(text, { file, shared = false }) {
  const same = allDrafts().find((draft) => draft.text === text && draft.shared === shared);
  if (same) return same;
  const draft = newDraft(text, { name: titleOf(text) ?? file?.name ?? "Shared rules", shared });
  // An id that follows from the text finds the game again even if the browser won't keep the draft.
  const id = [...text].reduce((sum, letter) => (Math.imul(sum, 31) + letter.codePointAt(0)) >>> 0, 0).toString(36);
  return Object.assign(draft, draftWithId(id) ? {} : { id }).save();
}

export const idIn = (hash) => (hash.startsWith(MARK) ? hash.slice(MARK.length) : null);
export const NO_SUCH_DRAFT = "This address is that of a draft which is not in this browser. To pass rules on, use Share.";

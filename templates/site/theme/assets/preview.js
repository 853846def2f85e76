// The right-hand side of the playground.
import { $, make, withCode } from "./dom.js";

export class Preview {
  /** `change(anchor)` is called for "Change this rule", which the rules with these `anchors` offer. */
  constructor(anchors, change) {
    this.anchors = anchors;
    addEventListener("message", ({ source, data }) => {
      if (!source || source !== this.frame?.contentWindow) return;
      if (anchors.includes(data.change)) change(data.change);
      if (data.overflow === undefined) return;
      $("#overflow").textContent = data.overflow;
      this.shown();
    });
  }

  async show(view) {
    $("#sealing").hidden = !view?.wordings?.length;
    if (view?.page) return this.showPage(view);
    $("#preview").replaceChildren(...partsOf(view));
    $("#overflow").textContent = "";
    this.frame = null;
  }

  print() {
    this.frame.contentWindow.postMessage({ print: true }, "*");
  }

  /** The frame shares no origin with this page. The old one stays until the new one is ready, so that typing does not flicker. */
  async showPage({ page, show, bare }) {
    if (this.frame?.srcdoc !== page) {
      this.frame = make("iframe", { title: "The printed rules", className: "loading", sandbox: "allow-scripts allow-modals", srcdoc: page });
      await new Promise((onload) => $("#preview").append(Object.assign(this.frame, { onload })));
    }
    await new Promise((resolve) => {
      this.shown = resolve;
      this.frame.contentWindow.postMessage({ show, bare, changes: this.anchors }, "*");
    });
    while (this.frame.previousSibling) this.frame.previousSibling.remove();
    this.frame.className = "";
  }
}

function partsOf(view) {
  if (!view) return [make("p", {}, "Mend the errors to see this.")];
  if (view.wordings) return proofs(view);
  if (view.tables) return odds(view);
  return view.failures ? examples(view) : [make("pre", {}, view.text)];
}

/** A table's number, such as 5-2, stays on one line. */
const unbroken = (text) => text.split(/(\b\d{1,3}-\d{1,3}[A-Z]?\b)/).map((part, at) => (at % 2 ? make("span", { className: "unbroken" }, part) : part));

function proofs({ wordings }) {
  const column = (label, lines) => make("div", {}, make("b", { className: "aside" }, label), ...lines.map((line) => make("p", {}, ...unbroken(line))));
  const proof = ({ heading, place, state, is_stale: isStale, words, exact }) =>
    make(
      "section",
      { className: "proof" },
      make("h2", {}, heading, make("span", { className: "aside" }, ` (${place})`)),
      make("p", { className: isStale ? "state error" : "state" }, state),
      make("div", { className: "pair" }, column("Author's words", words), column("Exact wording", exact)),
    );
  const none = "Write a `says` line in a rule, and your words are shown here beside the exact wording, ready to seal.";
  return wordings.length ? wordings.map(proof) : [make("p", {}, ...withCode(none))];
}

function odds({ tables }) {
  const cell = (className, ...inside) => make("td", { className }, ...inside);
  const line = ({ roll, title, chance, was, share }) =>
    make(
      "tr",
      {},
      cell("roll", roll),
      cell("", title),
      cell("", make("meter", { value: share, ariaHidden: "true" })),
      cell("", chance, was && make("b", {}, `, was ${was}`)),
    );
  const table = ({ title, rows, note }) => make("table", { className: "results" }, make("caption", {}, note ? `${title}. ${note}` : title), make("tbody", {}, ...rows.map(line)));
  return tables.length ? tables.map(table) : [make("p", {}, "These rules have no tables.")];
}

function examples({ passed, set_aside: setAside, failures }) {
  const aside = setAside ? `, and ${setAside} are set aside because they touch a changed rule` : "";
  const failure = ({ title, expected, found }) => make("p", {}, make("b", { className: "error" }, title), ` Expected: ${expected}. Found: ${found}`);
  return [make("p", {}, `${passed} passed, ${failures.length} failed${aside}.`), ...failures.map(failure)];
}

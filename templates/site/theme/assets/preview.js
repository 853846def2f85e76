// The right-hand side of the playground.
import { $, make } from "./dom.js";

export function showPreview(view) {
  if (view?.page) return showPage(view);
  const parts = !view ? [make("p", {}, "Mend the errors to see this.")] : view.tables ? odds(view) : view.failures ? examples(view) : [make("pre", {}, view.text)];
  $("#preview").replaceChildren(...parts);
}

export const printPreview = () => $("#preview iframe:not(.loading)").contentWindow.postMessage({ print: true }, "*");

/** The frame shares no origin with this page. The old one stays until the new one is ready, so that typing does not flicker. */
function showPage({ page, show, bare }) {
  const tell = (frame) => frame.contentWindow.postMessage({ show, bare }, "*");
  const current = $("#preview iframe:last-child");
  if (current?.srcdoc === page && !current.className) return tell(current);
  const frame = make("iframe", { title: "The printed rules", className: "loading", sandbox: "allow-scripts allow-modals", srcdoc: page });
  frame.onload = () => {
    tell(frame);
    setTimeout(() => {
      while (frame.previousSibling) frame.previousSibling.remove();
      frame.className = "";
    }, 50);
  };
  $("#preview").append(frame);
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

// "Paste a table": shows what was read as the text changes, and adds just that.
import { $, make, withCode } from "./dom.js";

const PAUSE = 250; // milliseconds
const KEY = `rulecard pasted 1 ${new URL(".", location).pathname}`;

/** `read(pasted, dice, columns)` asks the engine. `add(rules)` puts rule text in the editor. */
export function offerPasting(read, add) {
  const [dialog, adder, shown] = [$("dialog"), $("[value=add]"), $("#read")];
  const { pasted, dice, columns } = $("dialog form").elements;
  let timer, rules;
  let turn = 0;

  function changed() {
    const own = ++turn;
    adder.disabled = shown.ariaBusy = true;
    clearTimeout(timer);
    timer = setTimeout(async () => {
      const nothing = { rules: "", tables: [], messages: [] };
      const failed = ({ message }) => ({ ...nothing, messages: [{ severity: "error", message, hint: "" }] });
      const found = pasted.value.trim() ? await read(pasted.value, dice.value, columns.value).catch(failed) : nothing;
      if (own !== turn) return;
      rules = found.rules;
      shown.replaceChildren(...found.messages.map(remark), ...found.tables.flatMap(table), ...(rules ? [asText(rules)] : []));
      adder.disabled = !rules;
      shown.ariaBusy = false;
    }, PAUSE);
  }

  $("#paste").onclick = () => {
    dialog.showModal();
    pasted.select(); // so that the next paste takes its place
    changed();
  };
  pasted.oninput = dice.oninput = columns.oninput = () => {
    changed();
    remembered(() => sessionStorage.setItem(KEY, pasted.value));
  };
  // Enter in a box must not add what has not been looked at.
  $("dialog form").onsubmit = (event) => event.preventDefault();
  $("[value=close]").onclick = () => dialog.close();
  adder.onclick = () => {
    adder.disabled = true;
    add(rules);
    // Closed at once, it would let the second half of a double click fall on whatever lies beneath.
    setTimeout(() => dialog.close(), 400);
  };
  pasted.value = remembered(() => sessionStorage.getItem(KEY)) ?? "";
}

function remembered(work) {
  try {
    return work();
  } catch {
    return null; // the box still holds the text
  }
}

const asText = (rules) => make("details", {}, make("summary", {}, "The text that is added"), make("pre", {}, rules));

function remark({ severity, line, message, hint }) {
  return make("p", { className: severity === "error" ? "error" : "aside" }, ...withCode(`${line ? `Line ${line}: ` : ""}${message} ${hint}`));
}

function table({ title, dice, count, rows, name, wanted }) {
  const row = ([roll, result]) => make("tr", {}, make("td", { className: "roll" }, roll), make("td", {}, result));
  const caption = make("caption", {}, `${title}: ${count} ${count === 1 ? "row" : "rows"} on ${dice}`);
  const renamed = `The name \`${wanted}\` is taken, so this table is named \`${name}\`, and replaces nothing.`;
  return [
    name !== wanted && make("p", { className: "aside" }, ...withCode(renamed)),
    make("table", { className: "results" }, caption, make("tbody", {}, ...rows.map(row))),
    rows.length > 0 && rows.length < count && make("p", { className: "aside" }, `… and ${count - rows.length} more.`),
  ].filter(Boolean);
}

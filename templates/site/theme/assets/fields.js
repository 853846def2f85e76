// Inputs for a moment's fields. Each gives the words that a player would type at the terminal.
import { button, make } from "./dom.js";

const YES_OR_NO = [{ label: "yes", enter: "yes" }, { label: "no", enter: "no" }];

const isList = (field) => field.type.startsWith("list of ");

export function inputFor(field, label = field.label) {
  const options = field.type === "yes/no" ? YES_OR_NO : field.type.endsWith("space") ? [] : field.options;
  const select = (first) =>
    make("select", {}, make("option", { value: "" }, first), ...options.map((each) => make("option", { value: each.enter }, each.label)));
  const usual = field.required ? "" : field.asked ? "ask if it matters" : field.usual || "as usual";
  const input = options.length && !isList(field) ? select(usual || "choose…") : make("input", { autocomplete: "off" });
  Object.assign(input, { name: field.name, required: field.required, placeholder: usual });
  if (field.type === "number" || field.type === "modifier") input.type = "number";
  const node = make("div", {}, make("label", {}, label, input));
  if (options.length && isList(field)) {
    const count = make("output", { className: "aside" });
    const items = () => input.value.split(",").map((each) => each.trim()).filter(Boolean);
    const change = (list) => {
      input.value = list.join(", ");
      input.scrollLeft = input.scrollWidth;
      count.value = `${list.length} picked`;
    };
    const keys = options.map((each) => button(each.label, () => change([...items(), each.enter])));
    node.append(make("p", { className: "row small" }, ...keys, button("⌫", () => change(items().slice(0, -1)), { ariaLabel: "Take the last one off" }), count));
  }
  const words = () => (field.type === "text" && input.value ? `"${input.value.replaceAll('"', "'")}"` : input.value.trim());
  return { field, input, node, words };
}

/** Lists go last, because one of described things takes in the rest of the line. */
export function typed(inputs) {
  const given = inputs.filter((each) => each.words()).sort((one, other) => isList(one.field) - isList(other.field));
  return given.map((each) => `${each.field.name} ${each.words()}`).join(" ");
}

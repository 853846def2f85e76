// A question and its keys. Every key only types a line for the companion.
import { button, make, row } from "./dom.js";

const MOST_FACES = 20;
const MOST_DICE = 3;

export const hasKeys = ({ count, sides }) => count <= MOST_DICE && sides <= MOST_FACES;

/** A row of faces for each die, so that no roll takes two taps on one key. The last die that is tapped sends the roll. */
export function diceKeys({ count, sides }, send) {
  const faces = Array(count).fill(0);
  return faces.map((_, die) => {
    const keys = Array.from({ length: sides }, (_, index) =>
      button(`${index + 1}`, () => {
        faces[die] = index + 1;
        keys.forEach((key, at) => (key.ariaPressed = at === index));
        if (faces.every(Boolean)) send(faces.join(" "));
      }),
    );
    return make("div", { className: `keys faces${sides % 6 ? "" : " six"}`, role: "group", ariaLabel: count > 1 ? `Die ${die + 1}` : "The die" }, ...keys);
  });
}

export function question({ text, dice, answers, keys = [], menu, type, hint }, enter) {
  const isList = type.startsWith("list of ");
  const input = make("input", { ariaLabel: "Answer", autocomplete: "off", required: true, placeholder: dice ? hint.split(",")[0] : "Another answer" });
  const send = make("button", {}, isList ? "Done" : "OK");
  const form = make("form", { className: "row" }, input, send);
  form.onsubmit = (event) => {
    event.preventDefault();
    enter(input.value);
  };
  if (dice || type === "number") input.inputMode = "numeric";
  if (isList) input.placeholder = "One after another";
  const add = (each) => {
    input.value = `${input.value} ${each.label}`.trim();
    send.className = "main";
    for (const other of choices) other.hidden = true;
  };
  const usual = answers.find((each) => each.usual)?.label;
  const key = (each) => button(each.label, () => (isList ? add(each) : enter(each.enter)), { className: each.label === usual ? "main" : "" });
  const offered = answers.filter((each) => !keys.some(({ label }) => label === each.label));
  const choices = offered.map((each) => button(each.label, () => enter(each.enter), { className: each.usual ? "main" : "" }));
  if (dice) choices.push(button("Roll all", () => enter("roll all"), { title: "Roll until no more dice are asked for" }));
  const isOpenEnded = dice ? !hasKeys(dice) : !(menu || ["", "yes/no"].includes(type));
  return [
    make("p", { id: "asked", className: "prompt" }, text),
    ...(dice && hasKeys(dice) ? diceKeys(dice, enter) : []),
    keys.length && make("div", { className: `keys${keys.length % 6 ? "" : " six"}` }, ...keys.map(key)),
    isOpenEnded && form,
    choices.length && row(...choices),
  ];
}

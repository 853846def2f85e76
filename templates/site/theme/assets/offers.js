// What the companion offers: the lead in the dock, the cues of the rules in play, and the rest folded away.
import { $, button, fill, make, row } from "./dom.js";
import { diceKeys, hasKeys } from "./keys.js";

const aside = (text) => make("p", { className: "aside" }, text);
const sentence = (text) => `${text[0].toUpperCase()}${text.slice(1)}.`;

/** `does` has `enter(line)`, `start(command)` and `openDetails(command)`. */
export function drawOffers({ offers, players }, does) {
  const placed = (...places) => offers?.commands.filter((each) => places.includes(each.place)) ?? [];
  const key = (command, label, about, properties) => {
    const node = button([label, about && make("span", {}, about)], () => does.start(command), properties);
    node.dataset.word = command.word;
    return node;
  };
  const tile = (command, label, about) => {
    const mayAdd = command.fields.length && !players.length && !command.fields.some((each) => each.required);
    const more = mayAdd && button("⋯", () => does.openDetails(command), { ariaLabel: `${command.label}, with details` });
    return make("div", { className: `command ${command.place}` }, key(command, label, about), more);
  };
  const awaited = placed("awaited").map((each) => tile(each, each.says, each.waiting.join(", ")));
  const cues = [awaited.length && make("div", { className: "commands" }, ...awaited), ...(offers?.facts ?? []).map((each) => fact(each, does))];
  fill($("#cues"), cues.some(Boolean) && aside("Say so when it happens:"), ...cues);

  const label = (name) => players.find((each) => each.name === name).label;
  const passes = (offers?.others ?? []).map((name) => button(`Pass to ${label(name)}`, () => does.enter(`/as ${name}`)));
  $("#commands").replaceChildren(...placed("more").map((each) => tile(each, each.label, each.says)), ...passes);
  $("#more").hidden = !$("#commands").children.length;
  if (!offers) return fill($("#lead"));

  const verbs = placed("piece").map((each) => each.label.toLowerCase());
  const left = placed("piece").flatMap((each) => each.left).map(sentence);
  const advice = [...offers.unplaced, verbs.length && `Tap a piece to ${verbs.join(" or ")}.`, ...left].filter(Boolean).join(" ");
  const now = placed("now").map((each) => key(each, players.length ? each.label : each.says, each.left.join(", "), { title: each.says }));
  const next = placed("next").map((each) => key(each, players.length ? each.label : each.says, "", { className: "main", title: each.says }));
  fill(
    $("#lead"),
    offers.outcome && make("p", { id: "outcome", className: "prompt" }, offers.outcome),
    advice && aside(advice),
    ...(offers.draw ? draw(offers.draw, does) : []),
    now.length + next.length && row(...now, ...next),
  );
}

function fact({ word, now, waiting, changes }, does) {
  const about = make("span", {}, now, make("span", { className: "aside" }, waiting.join(", ")));
  const keys = changes.map((each) => button(each.label, () => does.enter(each.enter)));
  return make("div", { className: "fact" }, about, ...(keys.length ? keys : [button("Change", () => does.openSetting(word))]));
}

/** The main table's dice are always at hand, so a draw takes no more taps than it has dice. */
function draw(table, { enter }) {
  if (!hasKeys(table)) return [row(button(`Roll on ${table.title}`, () => enter(table.word)))];
  const roll = button("Roll for me", () => enter(`/roll ${table.word}`));
  const heading = make("p", { className: "draw" }, make("span", { className: "aside" }, `${table.title}: tap your ${table.count > 1 ? "dice" : "die"}`), roll);
  return [heading, ...diceKeys(table, (faces) => enter(`${table.word} ${faces}`))];
}

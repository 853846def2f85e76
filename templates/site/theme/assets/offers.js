// What the companion offers: the lead in the dock, the cues of the rules in play, and the rest folded away.
import { $, button, fill, make, row } from "./dom.js";
import { diceKeys, hasKeys } from "./keys.js";

const aside = (text) => make("p", { className: "aside" }, text);
const sentence = (text) => `${text[0].toUpperCase()}${text.slice(1)}.`;

/** `does` has `enter(line)`, `start(command)` and `openDetails(command)`. */
export function drawOffers({ offers, players, lines = [] }, does) {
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
  const waiters = [...new Set(offers?.facts.map((each) => each.waiting.join(", ")))];
  const facts = (who) => offers.facts.filter((each) => each.waiting.join(", ") === who).flatMap((each) => fact(each, does));
  const group = (heading, tiles) => (tiles.length ? [aside(heading), make("div", { className: "commands" }, ...tiles)] : []);
  fill($("#cues"), ...group("Say so when it happens:", awaited), ...waiters.flatMap((who) => group(who ? `For ${who}, say so if this changes:` : "Say so if this changes:", facts(who))));

  const label = (name) => players.find((each) => each.name === name).label;
  const passes = (offers?.others ?? []).map((name) => button(`Pass to ${label(name)}`, () => does.enter(`/as ${name}`)));
  $("#commands").replaceChildren(...placed("more").map((each) => tile(each, each.label, each.says)), ...passes);
  fill($("#turns"), offers?.turns.length && row(...offers.turns.flatMap((each) => each.changes).map((each) => button(each.label, () => does.enter(each.enter)))));
  $("#more").hidden = !$("#commands").children.length && $("#turns").hidden;
  if (!offers) return fill($("#lead"));

  const verbs = placed("piece").map((each) => each.label.toLowerCase());
  const left = placed("piece").flatMap((each) => each.left).map(sentence);
  const advice = [...offers.unplaced, verbs.length && `Tap a piece to ${verbs.join(" or ")}.`, ...left].filter(Boolean).join(" ");
  const now = placed("now").map((each) => key(each, players.length ? each.label : each.says, each.left.join(", "), { title: each.says }));
  const words = (each) => (offers.outcome ? `Start another ${offers.period}` : players.length ? each.label : each.says);
  const next = placed("next").map((each) => key(each, words(each), "", { className: "main", title: each.says }));
  if (offers.step) next.push(button(offers.step.title, () => does.enter("/next"), { id: "next", className: "main" }));
  fill(
    $("#lead"),
    offers.outcome && !lines.some((each) => each.text.endsWith(offers.outcome)) && make("p", { id: "outcome", className: "prompt" }, offers.outcome),
    advice && aside(advice),
    ...(offers.draw ? draw(offers.draw, does) : []),
    now.length + next.length && row(...now, ...next),
  );
}

/** A key for each other value that it may take, with its present one. */
function fact({ word, now, changes }, does) {
  const key = (label, act) => make("div", { className: "command awaited" }, button([label, make("span", {}, now)], act));
  return changes.length ? changes.map((each) => key(each.label, () => does.enter(each.enter))) : [key("Change it", () => does.openSetting(word))];
}

/** The main table's dice are always at hand, so a draw takes no more taps than it has dice. */
function draw(table, { enter }) {
  if (!hasKeys(table)) return [row(button(`Roll on ${table.title}`, () => enter(table.word)))];
  const roll = button("Roll for me", () => enter(`/roll ${table.word}`));
  const heading = make("p", { className: "draw" }, make("span", { className: "aside" }, `If you roll on ${table.title}:`), roll);
  return [heading, ...diceKeys(table, (faces) => enter(`${table.word} ${faces}`))];
}

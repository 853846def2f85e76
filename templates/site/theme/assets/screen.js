// Draws what the companion shows. Every button only types a line for it.
import { drawBoards } from "./board.js";
import { $, button, make, withCode } from "./dom.js";
import { inputFor, isList, typed } from "./fields.js";

const MOST_FACES = 20;
const MOST_TAPPED_DICE = 6;
const titled = (word) => word[0].toUpperCase() + word.slice(1).replaceAll("_", " ");
const row = (...children) => make("p", { className: "row" }, ...children);

export const paragraphs = (lines) => lines.map((line) => make("p", { className: line.style }, ...withCode(line.text)));

export class Screen {
  constructor(enter) {
    this.enter = enter;
  }

  draw(shown) {
    this.shown = shown;
    const player = shown.players.find((each) => each.name === shown.player)?.label;
    $("#where").textContent = [shown.where || shown.name, player].filter(Boolean).join(" · ");
    const question = shown.handover ? this.handover(player) : shown.question ? this.question(shown.question) : [];
    $("#question").replaceChildren(...question);
    $("#question").hidden = !question.length;
    $("#board").replaceChildren(...(shown.board ? drawBoards(shown.board, (...tap) => this.tapped(...tap)) : []));
    $("#board").hidden = !shown.board;
    $("#table").classList.toggle("with-board", Boolean(shown.board));
    $("#live").replaceChildren(...shown.live.map((rule) => this.liveRule(rule)));
    const commands = shown.commands.toSorted((one, other) => (other.kind === "table") - (one.kind === "table"));
    const others = shown.players.filter((each) => each.name !== shown.player && shown.commands.length);
    const passes = others.map((each) => button(`Pass to ${each.label}`, () => this.enter(`/as ${each.name}`)));
    $("#commands").replaceChildren(...commands.map((each, at) => this.command(each, at === 0 && each.kind === "table")), ...passes);
    for (const each of $("#commands").querySelectorAll(".command button")) each.disabled = Boolean(shown.question);
    for (const each of document.querySelectorAll(".bar button")) each.disabled = shown.handover;
    this.closeDetails();
  }

  handover(player) {
    const asked = make("p", { id: "asked" }, `Pass this to ${player}.`);
    return [asked, row(button(`I am ${player}`, () => this.enter(""), { className: "main" }))];
  }

  question({ text, dice, answers, menu, type, hint }) {
    const choices = answers.map((each) => button(each.label, () => this.enter(each.enter), { className: each.usual ? "main" : "" }));
    const input = make("input", { ariaLabel: "Answer", autocomplete: "off", required: true, placeholder: hint.split(",")[0] });
    const form = make("form", { className: "row" }, input, make("button", {}, "Answer"));
    form.onsubmit = (event) => {
      event.preventDefault();
      this.enter(input.value);
    };
    if (dice || type === "number") input.inputMode = "numeric";
    if (!dice) input.placeholder = "or type another";
    const isOpenEnded = dice || !(menu || ["", "yes/no"].includes(type));
    const all = dice && button("Roll all", () => this.enter("roll all"), { title: "Roll until no more dice are asked for" });
    return [make("p", { id: "asked" }, text), dice && this.faces(dice, input), isOpenEnded && form, row(...choices, all)].filter(Boolean);
  }

  /** A key for each face. The last die that is tapped sends the roll. */
  faces({ count, sides }, input) {
    if (sides > MOST_FACES || count > MOST_TAPPED_DICE) return null;
    const key = (face) =>
      button(`${face}`, () => {
        input.value = `${input.value} ${face}`.trim();
        if (input.value.split(/\s+/).length >= count) this.enter(input.value);
      });
    return make("p", { className: "row faces" }, ...Array.from({ length: sides }, (_, index) => key(index + 1)));
  }

  liveRule({ status, title, count, limit, waits, text, enter }) {
    const summary = make(
      "summary",
      {},
      make("span", { className: `badge ${status}` }, status),
      make("b", {}, title + (count > 1 ? ` ×${count}` : "")),
      make("span", { className: "aside" }, [limit, waits].filter(Boolean).join("; ")),
    );
    const use = enter && button("Use", () => this.enter(`/${enter}`), { ariaLabel: `Use ${title}` });
    return make("li", {}, make("details", {}, summary, make("p", {}, text)), use);
  }

  command(command, isMain) {
    const { kind, word, says, fields } = command;
    const isAwaited = this.shown.live.some((rule) => rule.cues.includes(word));
    const needsDetails = fields.some((field) => field.required) || (fields.length > 0 && this.shown.players.length > 0);
    const label = [kind === "table" ? says : titled(word), kind !== "table" && make("span", {}, says)];
    const first = button(label, () => (needsDetails ? this.openDetails(command) : this.enter(word)), { className: isMain ? "main" : "" });
    const more = fields.length && !needsDetails && button("⋯", () => this.openDetails(command), { ariaLabel: `${titled(word)}, with details` });
    first.dataset.word = word;
    return make("div", { className: `command${isAwaited ? " awaited" : ""}` }, first, more);
  }

  openDetails({ word, says, fields }) {
    const form = $("#details");
    this.inputs = fields.map((field) => inputFor(field));
    const [needed, rest] = [true, false].map((is) => this.inputs.filter((each) => each.field.required === is).map((each) => each.node));
    const tapped = this.inputs.filter((each) => this.shown.board && each.field.required && this.isOnBoard(each.field));
    const taps = tapped.map((each) => each.field.label.toLowerCase()).join(", then ");
    const isAllTaps = tapped.length > 0 && tapped.length === needed.length;
    const folded = make("details", {}, make("summary", {}, "Or fill it in"), ...(isAllTaps ? [...needed, ...rest] : []));
    form.replaceChildren(
      make("p", {}, says, taps && make("span", { className: "aside" }, `Tap ${taps}.`)),
      ...(isAllTaps ? [folded] : [...needed, ...rest]),
      row(make("button", { className: "main", onclick: () => (folded.open = true) }, "Go"), button("Cancel", () => this.closeDetails())),
    );
    form.onsubmit = (event) => {
      event.preventDefault();
      this.enter(`${word} ${typed(this.inputs)}`);
    };
    form.hidden = false;
    (isAllTaps ? folded.firstChild : this.inputs[0].input).focus({ preventScroll: true });
    if (!this.shown.board) form.scrollIntoView({ block: "nearest" });
  }

  closeDetails() {
    this.inputs = [];
    $("#details").hidden = true;
    $("#details").replaceChildren();
    this.clearTaps();
  }

  clearTaps() {
    const picked = [...document.querySelectorAll(".picked")];
    for (const square of picked) square.classList.remove("picked");
    for (const each of this.inputs) if (picked.length && this.isOnBoard(each.field)) each.input.value = "";
  }

  isOnBoard(field) {
    const ids = Object.values(this.shown.board.spaces).flatMap((things) => things.map((each) => each.id));
    return field.type === "space" || (!isList(field) && field.options.some((each) => ids.includes(each.enter)));
  }

  /** A tap answers an open question, or fills the next needed field, or else says what is there. */
  tapped(space, things, square) {
    if (this.shown.question && !this.shown.question.dice) return this.enter(space);
    const next = this.inputs.find((each) => each.field.required && !each.input.value && this.isOnBoard(each.field));
    if (!next) return $("#now").replaceChildren(make("p", { className: "note" }, square.title));
    const own = things.toSorted((one, other) => (other.player === this.shown.player) - (one.player === this.shown.player));
    const value = next.field.type === "space" ? space : own.find((thing) => next.field.options.some((each) => each.enter === thing.id))?.id;
    if (!value) return;
    next.input.value = value;
    square.classList.add("picked");
    if ($("#details").checkValidity()) $("#details").requestSubmit();
  }

  /** One menu of all that can be set, and an input for the one that is chosen. */
  drawSettings(settings) {
    if (this.settings === (this.settings = JSON.stringify(settings))) return;
    const groups = new Map(settings.map((each) => [each.group, []]));
    for (const entry of settings.entries()) groups.get(entry[1].group).push(entry);
    const menu = make(
      "select",
      {},
      ...[...groups].map(([label, inside]) => make("optgroup", { label }, ...inside.map(([value, each]) => make("option", { value }, each.label)))),
    );
    const place = make("div");
    let chosen;
    menu.onchange = () => {
      chosen = inputFor({ ...settings[menu.value], required: true }, "Is now");
      place.replaceChildren(chosen.node);
    };
    const form = $("#facts form");
    form.onsubmit = (event) => {
      event.preventDefault();
      this.enter(`${settings[menu.value].word} ${chosen.words()}`);
    };
    $("#facts").hidden = !settings.length;
    if (!settings.length) return;
    menu.onchange();
    form.replaceChildren(make("label", {}, "What", menu), place, row(make("button", {}, "Set")));
  }
}

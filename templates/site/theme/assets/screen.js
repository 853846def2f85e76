// Draws what the companion shows. Every button only types a line for it.
import { bringIntoView, drawBoards, squareAt, steerByArrows } from "./board.js";
import { $, button, fill, make, row, withCode } from "./dom.js";
import { inputFor, typed } from "./fields.js";
import { question } from "./keys.js";
import { drawOffers } from "./offers.js";
import { Picking } from "./picking.js";

const FEW_FIELDS = 3;

/** A number such as 5-8 is not broken at its hyphen. */
const unbroken = (text) => text.split(/\b(\d+-\w{1,4})\b/).map((part, at) => (at % 2 ? make("span", { className: "whole" }, part) : part));
const words = (text) => withCode(text).flatMap((part) => (typeof part === "string" ? unbroken(part) : part));

export const paragraphs = (lines) => lines.map((line) => make("p", { className: line.style }, ...words(line.text)));

export class Screen {
  /** `ask` calls the engine, and `busy` runs something that does so while no other tap is taken. */
  constructor({ enter, ask, busy }) {
    Object.assign(this, { enter, ask, busy, picking: new Picking(this), lastTaps: new Map() });
    steerByArrows($("#board"));
    new ResizeObserver(() => document.documentElement.style.setProperty("--dock", `${$("#dock").offsetHeight}px`)).observe($("#dock"));
  }

  async draw(shown) {
    const isSamePlayer = this.shown?.player === shown.player && !this.shown.handover;
    const isNewView = !isSamePlayer || this.shown.where !== shown.where;
    const focused = document.activeElement?.dataset.space;
    this.shown = shown;
    const player = (this.player = shown.players.find((each) => each.name === shown.player)?.label);
    $("#where").textContent = [shown.where || shown.name, player].filter(Boolean).join(" · ");
    fill($("#question"), ...(shown.handover ? this.handover(player) : shown.question ? question(shown.question, this.enter) : []));
    fill($("#board"), ...(shown.board ? drawBoards(shown.board, shown.ground, (space) => this.tapped(space)) : []));
    $("#table").classList.toggle("with-board", Boolean(shown.board));
    $("#live").replaceChildren(...shown.live.map((rule) => this.liveRule(rule)));
    $("#standing").textContent = shown.standing.map((each) => each.replace(": ", ":\u00a0")).join(" · ");
    drawOffers(shown, this);
    if (shown.offers) this.showNewCues();
    for (const each of document.querySelectorAll(".bar button")) each.disabled = shown.handover;
    $(".side").hidden = shown.handover && !shown.placing;
    $("#table").classList.toggle("passing", shown.handover);
    fill($("#details"));
    if (focused) squareAt(focused)?.focus({ preventScroll: true });
    await this.picking.goOn(isSamePlayer);
    if (shown.board && isNewView && !$("#board .open")) this.showOwnGround();
  }

  /** What a rule has come to wait for must not be hidden under the dock, or scrolled away. */
  showNewCues() {
    const before = this.cues;
    this.cues = [...document.querySelectorAll("#cues button")].map((each) => each.textContent);
    if (before && !this.shown.board && this.cues.some((each) => !before.includes(each))) scrollBy(0, $("#table").getBoundingClientRect().top);
  }

  tapped(space) {
    this.lastTaps.set(this.shown.player, space);
    fill($("#details"));
    this.picking.tapped(space);
  }

  /** A player's pieces, or else his ground. If they are spread too far, the space that he last tapped. */
  showOwnGround() {
    const { board, ground, player, players } = this.shown;
    const pieces = Object.keys(board.spaces).filter((space) => board.spaces[space].some((each) => each.layer === "piece" && each.player === player));
    const home = Object.keys(ground?.sides ?? {}).filter((space) => players[ground.sides[space]].name === player);
    bringIntoView(pieces.length ? pieces : home, pieces.filter((each) => each === this.lastTaps.get(player)));
  }

  handover(player) {
    const asked = make("p", { id: "asked", className: "prompt" }, `Pass this to ${player}.`);
    return [asked, row(button(`I am ${player}`, () => this.enter(""), { className: "main" }))];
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

  /** With players, whatever has fields is asked about, since no rule will ask for them later. */
  start(command) {
    if (command.fields.some((each) => each.required)) return this.busy(() => this.picking.start(command));
    return command.fields.length && this.shown.players.length ? this.openDetails(command) : this.enter(command.word);
  }

  openDetails({ word, says, fields, left = [] }, given = {}) {
    const form = $("#details");
    const inputs = fields.filter((each) => !(each.name in given)).map((field) => inputFor(field));
    const isShown = (each, at) => each.field.required || (!inputs[0].field.required && (!at || inputs.length <= FEW_FIELDS));
    const [first, rest] = [true, false].map((is) => inputs.filter((each, at) => isShown(each, at) === is).map((each) => each.node));
    this.picking.clear();
    fill(
      form,
      make("p", { className: "prompt" }, says, left.length && make("span", { className: "aside" }, left.join(", "))),
      ...first,
      rest.length && make("details", {}, make("summary", {}, "More choices"), ...rest),
      row(make("button", { className: "main" }, "Go"), button("Cancel", () => fill(form))),
    );
    form.onsubmit = (event) => {
      event.preventDefault();
      this.enter([word, ...Object.entries(given).flat(), typed(inputs)].join(" "));
    };
    form.querySelector("select, button").focus({ preventScroll: true });
  }

  openSetting(word) {
    const menu = $("#facts select");
    menu.value = JSON.parse(this.settings).findIndex((each) => each.word === word);
    menu.onchange();
    $("#facts").open = true;
    $("#facts").scrollIntoView({ block: "nearest" });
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

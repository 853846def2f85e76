// Taps on the board: a piece's card and where it may go, or the spaces of a command, one after another.
import { $, button, fill, make, row } from "./dom.js";
import { bringIntoView, squareAt } from "./board.js";

const MOST_LISTED = 6;
const prompt = (text, aside) => make("p", { className: "prompt" }, text, aside && make("span", { className: "aside" }, aside));

export class Picking {
  /** `screen` has `shown`, `enter`, `ask` and `openDetails`. */
  constructor(screen) {
    this.screen = screen;
  }

  clear() {
    this.doing = this.card = null;
    $("#now").hidden = false;
    this.show([], {});
  }

  /** After a step. One who is laying mines, or the like, goes on until he has no more. Pieces are placed in turns. */
  async goOn(isSamePlayer) {
    const { offers, question, board, placing } = this.screen.shown;
    const again = isSamePlayer && this.doing && offers?.commands.find((each) => each.word === this.doing.command.word);
    this.clear();
    const spaces = question?.answers.filter((each) => each.space) ?? [];
    if (spaces.length) this.show([], Object.fromEntries(spaces.map((each) => [each.space, "open"])));
    if (placing && board) await this.start({ ...placing, left: [], label: `${this.screen.player} places a piece` });
    else if (again && board && again.fields.some((each) => each.required && each.type === "space")) await this.start(again);
  }

  /** Asks for each needed field by keys or on the board, or else in a form. */
  async start(command, given = {}) {
    const choice = await this.screen.ask("next_choice", command.word, given);
    if (!choice) return this.screen.openDetails(command, given);
    this.card = null;
    this.doing = { command, given, choice };
    const keys = choice.on_board ? [] : choice.options.map((each) => button(each.label, () => this.give(each.enter)));
    const marks = choice.on_board ? choice.options.map((each) => [each.enter, "open"]) : [];
    if (this.screen.shown.placing && !choice.last && choice.options.length === 1 && !choice.on_board) {
      return this.start({ ...command, left: [choice.options[0].label] }, { ...given, [choice.field]: choice.options[0].enter });
    }
    const picked = Object.values(given).filter(squareAt).map((space) => [space, "picked"]);
    const text = `${command.label}: ${choice.on_board ? "tap" : "choose"} ${choice.label}.`;
    const stop = button("Stop", () => this.clear());
    this.show([prompt(text, command.left.join(", ")), row(...keys, stop)], Object.fromEntries([...marks, ...picked]));
  }

  give(value) {
    const { command, given, choice } = this.doing;
    const all = { ...given, [choice.field]: value };
    return choice.last ? this.screen.enter([command.word, ...Object.entries(all).flat()].join(" ")) : this.screen.busy(() => this.start(command, all));
  }

  /** A space that is not marked is tried all the same, so that the rules say why not. */
  tapped(space) {
    const { question, board } = this.screen.shown;
    const answers = question?.answers.filter((each) => each.space === space) ?? [];
    if (answers.length === 1) return this.screen.enter(answers[0].enter);
    if (this.doing?.choice.on_board) return this.give(space);
    if (this.screen.shown.handover) return;
    if (this.card?.space === space) return this.clear();
    const aimed = this.card?.uses.filter((each) => each.spaces) ?? [];
    const allowed = aimed.filter((each) => each.spaces[space]);
    if (allowed.length === 1) return this.screen.enter(allowed[0].spaces[space]);
    if (allowed.length) {
      const keys = allowed.map((each) => button(each.label, () => this.screen.enter(each.spaces[space])));
      return fill($("#picking"), prompt(`${squareAt(space).title}: which?`), row(...keys, button("Cancel", () => this.clear())));
    }
    if (aimed.length && !board.spaces[space]?.some((each) => each.layer === "piece")) return this.screen.enter(`${aimed[0].line} ${space}`);
    return this.screen.busy(async () => this.showCard(space, await this.screen.ask("cards_at", space)));
  }

  showCard(space, cards, card = cards[0]) {
    this.clear();
    if (!card) return;
    $("#now").hidden = true; // to leave room for the board
    const { offers, board } = this.screen.shown;
    const uses = offers ? card.uses : [];
    this.card = { space, uses };
    const aimed = uses.filter((each) => each.spaces);
    const marks = aimed.flatMap((use) => Object.keys(use.spaces).map((each) => [each, use.order ? "aimed" : "open"]));
    const counts = aimed.map(({ label, spaces }) => `${label}: ${Object.keys(spaces).length ? "tap a marked space" : "nothing in reach"}.`);
    const pieceAt = (each) => board.spaces[each]?.find((thing) => thing.layer === "piece");
    // A target may be too far off to be in view.
    const targets = aimed.flatMap((use) => Object.keys(use.spaces).filter(pieceAt).map((each) => button(`${use.label}: ${pieceAt(each).label}`, () => this.screen.enter(use.spaces[each]))));
    const inFull = (use) => button(`${use.label}…`, () => this.screen.openDetails(offers.commands.find((each) => each.word === use.word), use.given));
    const others = cards.filter((each) => each !== card).map((each) => button(each.title, () => this.showCard(space, cards, each)));
    const about = card.abilities.map(({ title, text }) => make("details", {}, make("summary", {}, title), make("p", {}, text)));
    const isRare = (use) => use.spaces || offers.commands.some((each) => each.word === use.word && each.place === "card");
    const rare = uses.filter(isRare).map(inFull);
    const more = rare.length && button("More…", () => more.replaceWith(...rare));
    const usual = [...targets.slice(0, MOST_LISTED), ...uses.filter((each) => !isRare(each)).map(inFull), ...others];
    const keys = make("p", { className: "row small" }, ...usual, more, button("Close", () => this.clear()));
    this.show([prompt(card.title, [...card.lines, ...counts].join(" ")), ...about, keys], Object.fromEntries([...marks, [space, "picked"]]));
  }

  show(nodes, marks) {
    fill($("#picking"), ...nodes);
    for (const square of document.querySelectorAll("[data-space]")) square.className = marks[square.dataset.space] ?? "";
    const spaces = (...kinds) => Object.keys(marks).filter((each) => kinds.includes(marks[each]));
    bringIntoView(spaces("open", "picked"), spaces("picked"));
  }
}

// The boards of a grid game, as one player sees them.
import { button, make } from "./dom.js";

const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1);
const letter = (column) => String.fromCharCode(64 + column);

function token(thing) {
  const node = make("span", { className: thing.layer === "piece" ? `piece side-${thing.side}` : `marker${thing.secret ? " secret" : ""}` });
  node.dataset.sign = thing.sign; // drawn by the style sheet, so that a screen reader gets the square's label alone
  return node;
}

/** `tapped(space, things)` is called for a tap on a square. Keyboard users type a space's name into the form instead. */
export function drawBoards(board, tapped) {
  const square = (space) => {
    const things = board.spaces[space] ?? [];
    const title = things.map((each) => each.label).join("; ") || space;
    const node = button(things.map(token), () => tapped(space, things, node), { title, ariaLabel: title, tabIndex: -1 });
    node.dataset.space = space;
    return node;
  };
  const one = (number) =>
    make(
      "div",
      { className: "squares" },
      make("span", {}, make("b", {}, board.across * board.down > 1 && `${number}-`)),
      ...upTo(board.columns).map((column) => make("span", {}, letter(column))),
      ...upTo(board.rows).flatMap((row) => [
        make("span", {}, `${row}`),
        ...upTo(board.columns).map((column) => square(`${number}-${letter(column)}${row}`)),
      ]),
    );
  const boards = make("div", { className: "boards" }, ...upTo(board.across * board.down).map(one));
  boards.style.setProperty("--across", board.across);
  boards.style.setProperty("--columns", board.columns);
  return [boards, make("p", { className: "aside" }, board.legend.map((each) => `${each.sign}\u00a0${each.kind}`).join(" · "))];
}

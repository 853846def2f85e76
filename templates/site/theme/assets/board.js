// The boards of a grid game, as one player sees them.
import { $, button, make } from "./dom.js";

const MARGIN = 8; // pixels
const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1);
const letter = (column) => String.fromCharCode(64 + column);

function token(thing) {
  const node = make("span", { className: thing.layer === "piece" ? `piece side-${thing.side}` : `marker${thing.secret ? " secret" : ""}` });
  node.dataset.sign = thing.sign; // drawn by the style sheet, so that a screen reader gets the square's label alone
  return node;
}

export const squareAt = (space) => $(`[data-space="${CSS.escape(space)}"]`);

/** Scrolls as little as it takes to show these spaces. If they don't all fit, it shows `first`, or else some of them. */
export function bringIntoView(spaces, first = []) {
  const boxes = (list) => list.map((each) => squareAt(each)?.getBoundingClientRect()).filter(Boolean);
  const [all, board, dock] = [boxes(spaces), $("#board").getBoundingClientRect(), $("#dock").getBoundingClientRect()];
  if (!all.length) return;
  const shift = (near, far, from, to) => {
    const span = (list) => [Math.min(...list.map((each) => each[near])), Math.max(...list.map((each) => each[far]))];
    const [low, high] = span(all);
    if (high - low <= to - from) return low < from ? low - from : Math.max(high - to, 0);
    if (!first.length && all.some((each) => each[near] >= from && each[far] <= to)) return 0;
    const [start, end] = span(first.length ? boxes(first) : all.slice(0, 1));
    return start >= from && end <= to ? 0 : (start + end - from - to) / 2;
  };
  const isUnderDock = getComputedStyle($("#dock")).position === "fixed";
  document.documentElement.style.setProperty("--dock", `${dock.height}px`);
  scrollBy(0, shift("top", "bottom", $(".bar").offsetHeight + MARGIN, (isUnderDock ? dock.top : innerHeight) - MARGIN));
  $("#board").scrollBy(shift("left", "right", board.left, board.right), 0);
}

/** The arrow keys go from square to square, so that the board is one stop for Tab. */
export function steerByArrows(area) {
  area.onkeydown = (event) => {
    const [across, down] = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key] ?? [];
    if (across === undefined) return;
    event.preventDefault();
    const squares = [...area.querySelectorAll("[data-space]")];
    if (event.target === area) return squares[0].focus();
    const from = event.target.getBoundingClientRect();
    const ahead = (square) => {
      const { x, y } = square.getBoundingClientRect();
      return Math.abs((x - from.x) * down + (y - from.y) * across) < MARGIN ? (x - from.x) * across + (y - from.y) * down : 0;
    };
    squares.filter((each) => ahead(each) > MARGIN).sort((one, other) => ahead(one) - ahead(other))[0]?.focus();
  };
}

/** `ground` is what to shade, if anything. */
export function drawBoards(board, ground, tapped) {
  const square = (space) => {
    const things = board.spaces[space] ?? [];
    const title = things.map((each) => each.label).join("; ") || space;
    const node = button(things.map(token), () => tapped(space), { title, ariaLabel: title, tabIndex: -1 });
    node.dataset.space = space;
    if (space in (ground?.sides ?? {})) node.style.setProperty("--ground", `var(--side-${(node.dataset.ground = ground.sides[space])}, #888)`);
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
  const legend = [...board.legend.map((each) => `${each.sign}\u00a0${each.kind}`), ground && `Shaded: ${ground.name.toLowerCase()}`];
  return [boards, make("p", { className: "aside" }, legend.filter(Boolean).join(" · "))];
}

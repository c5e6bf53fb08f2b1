// Balls, patterns and cards, drawn alike for the room and for the caller.

import { h } from "./view.js";
import { callOf, fifth, label, letter } from "./words.js";

export const ball = (game, number, ...classes) =>
  h(
    ".ball",
    {
      key: number,
      class: [`fifth-${fifth(game, number)}`, game.words.length > 0 && "word", ...classes],
      role: "img",
      "aria-label": callOf(game, number),
      "--letters": label(game, number).length,
    },
    h("span", h("small", letter(game, number)), h("b", label(game, number))),
  );

/** Every ball of the game, lit if it is marked. Five rows keep B, I, N, G and O apart. */
export function lamps(game, lamp = (attributes, words) => h("span", attributes, words)) {
  const { size, letters, words } = game;
  const rows = words.length ? Math.ceil(Math.sqrt(size / 1.6)) : Math.min(Math.ceil(size / 15), 5);
  const columns = Math.ceil(size / rows);
  const called = new Set(game.calls.map((call) => call.ball));
  const cells = [];
  for (let number = 1; number <= size; number++) {
    const colour = `fifth-${fifth(game, number)}`;
    if (letters && number % columns === 1)
      cells.push(h("b", { class: colour }, letter(game, number)));
    const state =
      (game.wild.includes(number) && "wild") ||
      (game.given.includes(number) && "given") ||
      (called.has(number) && "called");
    const latest = number === game.calls.at(-1)?.ball && "latest";
    cells.push(lamp({ class: ["lamp", colour, state, latest] }, label(game, number), number));
  }
  const longest = Math.max(2, ...words.map((word) => word.length));
  return h(
    ".lamps",
    { "--columns": columns + Boolean(letters), "--rows": rows, "--letters": longest },
    cells,
  );
}

export function shape(game, rows) {
  const free = (at) => rows.length === 5 && game.kind !== "picked" && at === 12;
  return h(
    ".shape",
    { "--columns": rows[0].length, "--rows": rows.length },
    [...rows.join("")].map((mark, at) =>
      h("i", { class: [mark === "X" && "on", free(at) && "free"] }),
    ),
  );
}

export function card(game, { columns, squares }) {
  if (!squares.length) return null;
  const free = squares.length === 25 && game.kind !== "picked" ? "★" : "";
  const texts = squares.map(({ numbers }) => numbers.map((n) => label(game, n)).join("\n") || free);
  return h(
    ".card",
    {
      "--columns": columns,
      "--rows": squares.length / columns,
      "--letters": Math.max(
        2,
        ...texts.map((words) => (words.includes("\n") ? 3.6 : words.length)),
      ),
    },
    squares.map(({ marked, winning }, at) =>
      h(
        "span",
        { class: texts[at] ? [marked && "marked", winning && "winning"] : "blank" },
        texts[at],
      ),
    ),
  );
}

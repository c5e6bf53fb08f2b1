// A card table, drawn alike for the room and for the staff who watch a hand.

import { h, render } from "./view.js";
import { counted, dollars } from "./words.js";

const SUITS = { C: ["♣", "clubs"], D: ["♦", "diamonds"], H: ["♥", "hearts"], S: ["♠", "spades"] };
const RANKS = { A: "Ace", J: "Jack", Q: "Queen", K: "King" };
const AS_TEXT = "\ufe0e"; // Or a television may draw a suit as an emoji.
const PHASES = { joining: "Take a seat", over: "Game over", void: "Void" };
const MOST_ROUNDS = 8;
const TICK_MS = 200;

// These are in ems of the board, and of a card, and agree with style/felt.css.
const SEATS_BOX = { width: 97, height: 33.4 };
const CALLED_BOX = { width: 50, height: 9.6 };
const CARD = { width: 1.08, height: 1.48, small: 2.6, largest: 6.4 };

const nameOf = (face) => `${RANKS[face[0]] ?? face.slice(0, -1)} of ${SUITS[face.at(-1)][1]}`;

/** The call to say aloud, if there is one. */
export const spoken = ({ phase, shown }) =>
  phase === "playing" && shown.length && nameOf(shown.at(-1));

function playingCard({ face, covered }, ...classes) {
  if (!face) return h("i.playing", { class: [covered ? "covered gone" : "back", ...classes] });
  const [rank, [sign, suit]] = [face.slice(0, -1), SUITS[face.at(-1)]];
  return h(
    "i.playing",
    { class: [suit, covered && "covered", ...classes], role: "img", "aria-label": nameOf(face) },
    h("b", rank),
    h("span", sign + AS_TEXT),
  );
}

/** The columns that give so many things of this shape the most room in the box, and their size. */
function packed(count, { width, height }, box) {
  const ways = Array.from({ length: Math.max(count, 1) }, (_, at) => {
    const [columns, rows] = [at + 1, Math.ceil(count / (at + 1))];
    const size = Math.min(box.width / columns / width, box.height / rows / height);
    return { columns, size };
  });
  const { columns, size } = ways.reduce((best, way) => (way.size > best.size ? way : best));
  return { columns, size: Math.min(size, CARD.largest) };
}

function called({ shown, face_down, about, phase }) {
  if (phase === "joining") return h(".turned.shrinks", h("p.about", about));
  const count = shown.length + face_down;
  const { size } = packed(count, CARD, CALLED_BOX);
  return h(
    ".turned",
    { "--size": size },
    shown.map((face, at) => playingCard({ face }, at === shown.length - 1 && "latest")),
    Array.from({ length: face_down }, () => playingCard({})),
  );
}

function stakes({ pot_cents, jackpot_cents, ante_cents, phase }) {
  const sum = (words, cents, kind) =>
    h("p.sum", { class: kind }, h("span", words), h("b", dollars(cents)));
  return h(
    ".sums.shrinks",
    phase === "joining" && sum("A seat", ante_cents, "ante"),
    sum("Pot", pot_cents),
    jackpot_cents > 0 && sum("Jackpot", jackpot_cents, "pool"),
  );
}

function middle(table) {
  const last = table.shown.at(-1);
  return h(
    ".felt",
    last && h(".last", { key: table.shown.length }, playingCard({ face: last })),
    called(table),
    stakes(table),
  );
}

function seats({ seats: all }) {
  const cards = (all[0]?.cards.length ?? 0) * CARD.width;
  const above = packed(all.length, { width: Math.max(cards, 4.2) + 0.5, height: 2.4 }, SEATS_BOX);
  const beside = packed(all.length, { width: cards + 3.4, height: 1.7 }, SEATS_BOX);
  // Above small cards a name can't be read, so it goes beside them.
  const crowded = !cards || above.size < CARD.small;
  const { columns, size } = crowded ? beside : above;
  const seat = ({ name, cards: held, state, note, won_cents }) =>
    h(
      ".seat",
      { class: state },
      h(
        "p.shrinks",
        h("b", name),
        h(
          "span",
          !(crowded && won_cents) && note,
          " ",
          won_cents > 0 && h("strong", dollars(won_cents)),
        ),
      ),
      h(
        ".held",
        held.map((card) => playingCard(card)),
      ),
    );
  return h(
    ".seats",
    { class: crowded && "crowded", "--columns": columns, "--size": size },
    all.map(seat),
  );
}

function sheet({ seats: all, bino, about, phase }) {
  const played = all[0]?.rounds.length ?? 0;
  const numbers = Array.from({ length: Math.max(bino.rounds, played) }, (_, at) => at + 1);
  const rounds = numbers.slice(Math.max(played - MOST_ROUNDS, 0)).slice(0, MOST_ROUNDS);
  const now = (round) => ({ class: round === played && phase !== "over" && "now" });
  const row = ({ name, state, note, rounds: points }) =>
    h(
      "tr",
      { class: state },
      h("th", name),
      rounds.map((round) => h("td", now(round), points[round - 1])),
      h(
        "td.total",
        points.reduce((sum, each) => sum + each, 0),
      ),
      h("td.latest", note),
    );
  const heads = rounds.map((round) => h("th", now(round), round));
  return h(
    ".felt.sheet.shrinks",
    h(
      "p.about",
      phase === "joining"
        ? `${about} It is free to play.`
        : `Round ${bino.round} of ${bino.rounds} · Hand ${bino.hand} of ${bino.hands}`,
    ),
    h(
      "table",
      h("thead", h("tr", h("th", "Round"), heads, h("th", "Total"), h("th", "This hand"))),
      h("tbody", all.map(row)),
    ),
  );
}

export const heading = (title) => h("h1", { "--letters": title.length }, title);

/** `aside` ends the heading's line. */
export const tableBoard = (table, aside) =>
  h(
    ".board.table",
    { "data-phase": table.phase, class: table.bino && "bino" },
    h("header", heading(table.title), h("p.phase", PHASES[table.phase]), aside),
    !table.bino && middle(table),
    h(
      ".commentary.shrinks",
      h("p", { role: "status" }, table.note),
      table.left_ms > 0 && h("count-down", { ms: table.left_ms }),
      h("span", counted(table.seats.length, "player")),
    ),
    table.bino ? sheet(table) : seats(table),
  );

/** <count-down ms="…">: whole seconds, from the moment that `ms` was last set. */
class CountDown extends HTMLElement {
  static observedAttributes = ["ms"];
  #end = 0;
  #timer;

  attributeChangedCallback(_name, _old, ms) {
    this.#end = performance.now() + Number(ms);
    this.#tick();
  }

  connectedCallback() {
    this.#timer = setInterval(() => this.#tick(), TICK_MS);
  }

  disconnectedCallback() {
    clearInterval(this.#timer);
  }

  #tick() {
    render(this, Math.max(Math.ceil((this.#end - performance.now()) / 1000), 0));
  }
}

customElements.define("count-down", CountDown);

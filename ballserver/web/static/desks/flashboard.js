// <hall-flashboard>: the room's view. It scales with its width, from a television to a corner.

import { ball, card, lamps, shape } from "../parts/balls.js";
import { heading, spoken, tableBoard } from "../parts/felt.js";
import { shrink } from "../parts/fitting.js";
import { Live, get } from "../parts/hall.js";
import { h } from "../parts/view.js";
import { callOf, counted, dollars } from "../parts/words.js";

const SHAPE_MS = 1100;
const RECENT_BALLS = 4;
const NO_GAME = "That was the last game. Thank you for playing.";
const NO_TABLE = "This session has no card tables.";
const PHASES = {
  selling: "On sale now",
  paused: "Paused",
  witness: "Waiting for the witness",
  halls: "Waiting for the linked halls",
  daubs: "Daub your cards",
  bingo: "Bingo! Hold your cards",
  over: "Game over",
  void: "Void: stakes returned",
};

class Flashboard extends Live {
  speaking = false;
  tablesOnly = false;
  #beats = 0;
  #spoken = "";
  #timer;

  connectedCallback() {
    super.connectedCallback();
    this.#timer = setInterval(() => (this.#beats++, this.draw()), SHAPE_MS);
  }

  disconnectedCallback() {
    super.disconnectedCallback();
    clearInterval(this.#timer);
  }

  async load() {
    const board = await get("flashboard", this.tablesOnly && { show: "tables" });
    const { table, game } = board;
    if (table) this.#speak(spoken(table), `${table.id} ${table.shown.length}`);
    else this.#speak(announced(game), game?.id);
    return board;
  }

  draw() {
    super.draw();
    shrink(this);
  }

  /** `when` tells a call from the one before it, since two packs can turn the same card twice. */
  #speak(words, when) {
    const call = `${when} ${words}`;
    if (!words || call === this.#spoken) return;
    this.#spoken = call;
    if (!this.speaking) return;
    speechSynthesis.cancel(); // A fast game must not leave the voice behind the board.
    speechSynthesis.speak(new SpeechSynthesisUtterance(words));
  }

  view({ hall, open, play_money, game, table, next_title }) {
    const aside = h(
      "p.hall",
      next_title && `Next: ${next_title} · `,
      hall,
      play_money && " · Play money",
    );
    if (table) return tableBoard(table, aside);
    if (!game) {
      const none = this.tablesOnly ? NO_TABLE : NO_GAME;
      return h(".board.idle", h("h1", hall), h("p", open ? none : "No session is open."));
    }
    return h(
      ".board",
      { "data-phase": game.phase },
      h(
        "header",
        heading(game.title),
        h("p.phase", { role: "status" }, PHASES[game.phase]),
        bubble(game),
        aside,
      ),
      lamps(game),
      h(".panes", calls(game), this.#pattern(game), prizes(game), spotlight(game) ?? facts(game)),
    );
  }

  #pattern(game) {
    if (game.horses.length) return race(game);
    if (!game.pattern) return null;
    const { name, shapes, deadly } = game.pattern;
    return h(
      ".pane.pattern",
      h("h2", deadly ? `${name} is out` : name),
      h(".fit", shape(game, shapes[this.#beats % shapes.length])),
    );
  }
}

function announced(game) {
  const last = game?.phase === "calling" && game.calls.at(-1);
  return game?.phase === "bingo" ? "Bingo!" : last && callOf(game, last.ball);
}

function calls(game) {
  const [last, ...earlier] = game.calls.slice(-RECENT_BALLS - 1).reverse();
  return h(
    ".pane.calls",
    last ? ball(game, last.ball, "now", last.passed && "passed") : h(".ball.now.none"),
    h(
      ".beside",
      h(".count", h("b", game.count), h("span", game.count === 1 ? "call" : "calls")),
      game.preview && h(".preview", ball(game, game.preview), h("span", "Next, not yet called")),
    ),
    h(
      ".recent",
      earlier.map((call) => ball(game, call.ball, call.passed && "passed")),
    ),
  );
}

function race({ horses }) {
  const lane = ({ number, called }) =>
    h(".lane", { class: called === 5 && "home", "--called": called }, h("i"), h("b", number));
  return h(".pane.race", h("h2", "The race"), h(".lanes", horses.map(lane)));
}

function prizes(game) {
  const open = game.prizes.find((row) => row.state === "open");
  const several = game.prizes.length > 1;
  const stage = several
    ? `Stage ${game.prizes.indexOf(open) + 1} of ${game.prizes.length}`
    : "Prize";
  const rows = game.prizes.filter((row) => row !== open);
  const { jackpot } = game;
  const closed = game.staged ? "Prizes paid" : "Prize table";
  return h(
    ".pane.prizes.shrinks",
    h("h2", open ? [`${stage} · `, h("span", open.title)] : closed),
    open && h("p.prize", { "--letters": open.prize.length }, open.prize),
    jackpot &&
      h(
        "p.jackpot",
        { class: !jackpot.in_reach && "missed" },
        h("span", `Jackpot in ${jackpot.within} calls`),
        h("b", dollars(jackpot.cents)),
      ),
    h(
      "ul",
      rows.map((row) => h("li", { class: row.state }, h("span", row.title), h("b", row.prize))),
    ),
  );
}

function spotlight(game) {
  if (!game.spotlight) return null;
  const { verdict, title, cents, winners, card: shown } = game.spotlight;
  const heading = { paid: "Winner", good: "Good bingo", "no-bingo": "No bingo" }[verdict];
  const chips = game.kind === "chips";
  return h(
    ".pane.spotlight",
    { key: `${shown.number}${verdict}`, class: [verdict, shown.columns > 5 && "wide"] },
    !chips && h(".fit", card(game, shown)),
    h(
      ".verdict",
      h("h2", heading),
      !chips &&
        h(
          "b",
          game.kind === "horse" ? `Horse ${shown.squares[0].numbers}` : `Card ${shown.number}`,
        ),
      shown.hall && h("span", `At ${shown.hall}`),
      h("span", title),
      cents > 0 && h("strong", dollars(cents)),
      winners > 1 && h("span", `${counted(winners, chips ? "chip" : "card")} in all`),
    ),
  );
}

const bubble = ({ bubble_broken: broken, phase }) =>
  broken !== null &&
  phase === "calling" &&
  h(
    "p.bubble",
    { class: broken && "broken" },
    broken ? "Bingo is possible" : "No bingo possible yet",
  );

function facts(game) {
  const selling = game.phase === "selling";
  const unit = game.kind === "chips" ? "chip" : "card";
  const from = game.prices_cents.length > 1 ? "From " : "";
  return h(
    ".pane.about-game.shrinks",
    h("h2", selling ? `${from}${dollars(game.prices_cents[0])} a ${unit}` : "This game"),
    h("p.about", game.void || game.about),
    game.standing !== null && h("p.bubble.broken", `${counted(game.standing, "card")} still in`),
    game.wild.length > 0 && h("p.key", h("i.wild"), "Wild numbers"),
    game.given.length > 0 && h("p.key", h("i.given"), "Given numbers"),
    game.halls > 1 && h("p.crowd", `${game.halls} linked halls`),
    game.cards > 0 &&
      h("p.crowd", `${counted(game.players, "player")} · ${counted(game.cards, unit)}`),
  );
}

customElements.define("hall-flashboard", Flashboard);

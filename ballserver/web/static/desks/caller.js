// <caller-desk>: the controls, the room's own board, the calls in order, and the games to come.

import { ball } from "../parts/balls.js";
import { ask, button, whole } from "../parts/forms.js";
import { Live, get } from "../parts/hall.js";
import { badge, empty, figure, panel, table } from "../parts/layout.js";
import { h } from "../parts/view.js";
import { callOf, dollars } from "../parts/words.js";
import { start, voidGame } from "./calling.js";
import "./flashboard.js";
import { tablesPanel } from "./tables.js";

class CallerDesk extends Live {
  load = () => get("floor");

  view(floor) {
    const { playing, tables } = floor;
    const game = playing?.game;
    const upcoming = floor.upcoming.filter((each) => !each.at_table);
    return [
      h(
        ".stack.room",
        h("hall-flashboard.night"),
        panel(
          "Calls in order",
          playing?.keyed && h("small", "Press a ball to correct it"),
          game?.calls.length ? history(playing) : empty("No ball has been called."),
        ),
      ),
      h(
        ".stack.controls",
        panel(
          game?.title ?? (tables.length ? "The floor" : "Between games"),
          game && button("Void game", () => voidGame(game), { class: "wary" }),
          h("caller-controls"),
          playing && watch(playing),
        ),
        (upcoming.length > 0 || !tables.length) &&
          panel("On sale", null, lineup(upcoming, playing)),
        tablesPanel(floor),
      ),
    ];
  }
}

function watch({ game, ready, claims }) {
  const claim = ({ card, paper }) => badge(`${paper ? "Paper card" : "Card"} ${card}`, "good");
  return [
    h(
      ".figures",
      figure("One away", ready, ready > 0 && "warn"),
      figure("Cards", game.cards),
      figure("Players", game.players),
    ),
    claims.length > 0 && [
      h("p.badges", claims.map(claim)),
      h("p.note", "Ask whether there are any other bingos, and check each before you confirm."),
    ],
  ];
}

function history({ game, keyed, settled_balls }) {
  const item = ({ ball: number, passed }, at) => {
    const shown = ball(game, number, passed && "passed");
    const open = keyed && at >= settled_balls;
    return h("li", open ? button(shown, () => correct(game, number)) : shown);
  };
  return h("ol.history", game.calls.map(item));
}

const correct = (game, was) =>
  ask({
    title: `Correct ${callOf(game, was)}`,
    note: "Any claims on this stage lapse, and must be made again.",
    fields: whole("The ball that really came out", "ball", {
      required: false,
      max: game.size,
      hint: "Leave it empty to take the ball back.",
    }),
    verb: "Correct the ball",
    to: "floor/correct",
    body: { was, ball: null },
  });

function lineup(upcoming, playing) {
  const row = (game) => [
    [h("b", game.title), h("small", `${game.cards} sold · ${dollars(game.sales_cents)}`)],
    game.players,
    [
      game.on_floor && button("Start", () => start(game), { disabled: Boolean(playing) }),
      game.standing && button("New balls", () => voidGame(game)),
    ],
  ];
  return table(["Game", ">Players", ""], upcoming.map(row), "Nothing is on sale.");
}

customElements.define("caller-desk", CallerDesk);

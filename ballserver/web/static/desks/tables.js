// The card tables, for those who may void a hand. They see no card that the room doesn't.

import { shrink } from "../parts/fitting.js";
import { tableBoard } from "../parts/felt.js";
import { ask, button, dialog, reason } from "../parts/forms.js";
import { Live, get } from "../parts/hall.js";
import { badge, panel, table } from "../parts/layout.js";
import { h } from "../parts/view.js";
import { dollars } from "../parts/words.js";

const voidHand = ({ id, title, bino }) =>
  ask({
    title: `Void this ${bino ? "game" : "hand"} of ${title}?`,
    note: bino
      ? "It ends with no winner. It can't be undone."
      : "Its stakes and bets go back. What earlier hands carried stays on the table. It can't be undone.",
    fields: reason(),
    verb: bino ? "Void the game" : "Void the hand",
    danger: true,
    to: "floor/void",
    body: { game: id },
  });

class WatchedTable extends Live {
  load = async () => ({ watched: await get(`floor/tables/${this.getAttribute("game")}`) });

  draw() {
    super.draw();
    shrink(this);
  }

  view({ watched }) {
    return watched ? tableBoard(watched) : h(".board.idle", h("p", "That is over."));
  }
}

customElements.define("watched-table", WatchedTable);

const watch = ({ id, title }) =>
  dialog(
    `${title}, game ${id}`,
    (close) =>
      h(
        ".stack",
        h("watched-table.night", { game: id }),
        h(
          "footer",
          button("Done", () => close(), { class: "primary" }),
        ),
      ),
    "watching",
  );

export function tablesPanel({ tables }) {
  const row = (each) => {
    const { title, phase, seats, pot_cents, jackpot_cents, bino } = each;
    const jackpot = jackpot_cents > 0 && ` · Jackpot ${dollars(jackpot_cents)}`;
    return [
      [
        h("b", title, " ", phase !== "joining" && badge("In play", "good")),
        h("small", bino ? "For points" : [`Pot ${dollars(pot_cents)}`, jackpot]),
      ],
      seats.length,
      seats.length > 0 && [
        button("Watch", () => watch(each)),
        button("Void", () => voidHand(each), { class: "wary" }),
      ],
    ];
  };
  const television = h("a.button", { href: "/flashboard?show=tables", target: "_blank" }, "Show ↗");
  return (
    tables.length > 0 &&
    panel("Card tables", television, table(["Table", ">Players", ""], tables.map(row)))
  );
}

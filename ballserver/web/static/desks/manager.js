// <manager-desk>: the session from its opening to its close, the programmes, and the jackpots.

import { amount, ask, button, field, pair, reason, tick, whole } from "../parts/forms.js";
import { Live, get, may } from "../parts/hall.js";
import { badge, empty, figure, panel, table } from "../parts/layout.js";
import { askForMoney } from "../parts/payments.js";
import { h } from "../parts/view.js";
import { clock, counted, dollars, titled } from "../parts/words.js";
import { voidGame } from "./calling.js";
import { editProgramme } from "./programme.js";
import { settings } from "./settings.js";
import { tablesPanel } from "./tables.js";

class ManagerDesk extends Live {
  async load() {
    const [overview, floor] = await Promise.all([get("overview"), get("floor")]);
    return { overview, floor };
  }

  view({ overview, floor }) {
    const { warning, witness } = overview;
    return [
      h(
        ".stack.notices",
        warning && h("p.banner.warn", warning),
        ["away", "refused", "forked"].includes(witness.state) && h("p.banner.bad", witness.message),
      ),
      h(
        ".stack",
        session(overview, floor),
        tablesPanel(floor),
        may("OpenSession") && this.#programmes(overview),
      ),
      h(".stack", looseEnds(overview), jackpots(overview), settings(overview)),
    ];
  }

  #programmes({ session: open, programmes, starters }) {
    const edit = async (name, own) => (await editProgramme(name, own)) && this.refresh();
    const row = (own) => (name) => [
      [h("b", titled(name)), " ", !own && badge("Built in")],
      [
        button(own ? "Edit" : "Build from this", () => edit(name, own)),
        button("Open session", () => openSession(name), {
          disabled: Boolean(open),
          class: own && "primary",
        }),
      ],
    ];
    const rows = [...programmes.map(row(true)), ...starters.map(row(false))];
    return panel("Programmes", null, table(["Name", ""], rows));
  }
}

const openSession = (name) =>
  ask({
    title: `Open a session of ${titled(name)}?`,
    note: "Its games go on sale at the terminals and the desk.",
    verb: "Open the session",
    to: "session/open",
    body: { name },
  });

const UNPLAYED = "Cards for games that were not played go back to their owners at their price.";
const AT_TABLES = "Hands in play finish, and any pot still carried then goes back to its payers.";

const closeSession = (tables) =>
  ask({
    title: "Close the session?",
    note: tables.length ? `${UNPLAYED} ${AT_TABLES}` : UNPLAYED,
    verb: "Close the session",
    danger: true,
    to: "session/close",
  });

const checkBalls = () =>
  ask({
    title: "Ball check",
    fields: [
      field("The hall's licence number", "licence"),
      tick("Every ball is there, and sound", "passed", { checked: true }),
      field("Note", "note", { required: false }),
    ],
    verb: "Record the check",
    to: "session/ball-check",
  });

function session({ session: open, terminals, linked, seated }, { playing, upcoming, tables }) {
  const room = h(
    ".figures",
    figure("Terminals on", `${linked} of ${terminals}`),
    figure("Players seated", seated),
    open && figure("Games on sale", upcoming.length),
  );
  if (!open)
    return panel("No session is open", null, room, empty("Open one from a programme below."));
  const voiding = (game) => button("Void", () => voidGame(game), { class: "wary" });
  const rows = upcoming
    .filter((game) => !game.at_table)
    .map((game) => [
      game.title,
      game.players,
      game.cards,
      dollars(game.sales_cents),
      voiding(game),
    ]);
  if (playing) {
    const { title, players, cards, count } = playing.game;
    rows.unshift([
      [title, " ", badge(`In play, call ${count}`, "good")],
      players,
      cards,
      "",
      voiding(playing.game),
    ]);
  }
  const finished = !rows.length && !tables.length;
  const checked = open.ball_check?.passed;
  return panel(
    `${titled(open.programme)}: session ${open.id}, since ${clock(open.opened)}`,
    [
      checked
        ? badge("Balls checked", "good")
        : button("Ball check", checkBalls, { class: open.awaits_ball_check && "primary" }),
      may("CloseSession") &&
        button("Close session", () => closeSession(tables), { class: finished && "primary" }),
    ],
    room,
    table(
      ["Game", ">Players", ">Cards", ">Sales", ""],
      rows,
      finished ? "Every game has been played." : "Only card tables are open.",
    ),
  );
}

function looseEnds({
  session: open,
  loose_ends: { drawers, unsold_paper, held_cents, walk_ins_cents, hands },
}) {
  const item = (left, todo, done, href) =>
    h("li", { class: !left && "done" }, left && href ? h("a", { href }, todo) : left ? todo : done);
  return panel(
    "To close the night",
    h("a.button", { href: "/reports" }, "Reports"),
    h(
      "ul.checklist",
      item(open, "Close the session", "No session is open"),
      hands > 0 && item(hands, `Let ${counted(hands, "card table")} finish`),
      item(
        held_cents,
        `Release ${dollars(held_cents)} in handpays`,
        "No handpay is waiting",
        "/cashier",
      ),
      item(
        walk_ins_cents,
        `Pay walk-ins ${dollars(walk_ins_cents)}`,
        "Walk-ins are paid",
        "/cashier",
      ),
      item(
        unsold_paper,
        `Return ${counted(unsold_paper, "unsold paper card")}`,
        "No paper is out",
        "/paper",
      ),
      item(drawers, `Count ${counted(drawers, "drawer")}`, "Every drawer is counted", "/drawers"),
    ),
  );
}

function adjustJackpot({ name }) {
  const question = {
    title: `Adjust the ${titled(name)} jackpot`,
    note: "The house bears the difference, and the progressive report lists it.",
    fields: [
      pair(
        amount("Amount", "amount", { required: false }),
        whole("Calls to add or take", "calls", {
          required: false,
          min: null,
          inputmode: null,
          placeholder: "0",
        }),
      ),
      tick("Take the amount from the pool, instead of adding it", "take"),
      reason(),
    ],
    verb: "Adjust",
    to: "jackpots/adjust",
    body: { jackpot: name },
  };
  return askForMoney(question, "The jackpot is adjusted.");
}

function jackpots({ jackpots: pools }) {
  const row = (each) => [
    [
      h("b", titled(each.name)),
      h("small", `In ${each.within} calls, at least ${dollars(each.seed_cents)}`),
    ],
    dollars(each.cents),
    may("AdjustJackpot") && button("Adjust", () => adjustJackpot(each)),
  ];
  return panel(
    "Jackpots",
    null,
    table(["Jackpot", ">Pool", ""], pools.map(row), "No game has offered one yet."),
  );
}

customElements.define("manager-desk", ManagerDesk);

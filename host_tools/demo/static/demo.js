// The demo adds only a hint and the audit's button. The rest is the console's own.

import "/static/desks/account.js";
import "/static/desks/calling.js";
import "/static/desks/flashboard.js";
import { act, button, dialog } from "/static/parts/forms.js";
import { h, render } from "/static/parts/view.js";

const own = document.querySelector("hardway-terminal[keyboard]");
const { account, pin, table } = own.dataset;
const press = (key) => h("kbd", key);

function atCards(keys) {
  if (keys.includes("LOBBY")) return "The cards are dealt when everyone has sat down.";
  const choices = [1, 2, 3].map((at) => keys[at] && [" ", press(at + 1), ` ${keys[at]} `]);
  return keys[3] ? ["Your move:", choices] : "Calls cover your cards. Cover them all to win.";
}

function atBino(keys) {
  const hints = {
    PICK: ["Move with ", press(2), " and ", press(3), ", and lay a card with ", press(4), "."],
    "SLAP!": ["Press ", press(4), " to slap, or ", press(1), " to take a card back."],
    NEXT: ["Read the working, then press ", press(4), " for the next hand."],
    STAY: ["Press ", press(2), " to leave, or ", press(4), " to play on."],
  };
  return hints[keys[3]] ?? "Red is 1, black is 0. You score the difference.";
}

function hint({ screen, keys = [] }) {
  const signIn = `Sign in as account ${account} with PIN ${pin}, or let the cashier assign the seat.`;
  const onward = keys.findLastIndex(Boolean) + 1;
  const hints = {
    lobby: [
      "This one is yours. Press ",
      press(4),
      ` to ${table ? "join the table" : "buy cards"}, by key or by mouse.`,
    ],
    buy: table
      ? ["Press ", press(4), " again to take your seat."]
      : ["Choose with ", press(2), " and ", press(3), ", then press ", press(4), "."],
    table: atCards(keys),
    bino: atBino(keys),
    pick: ["Move with ", press(2), " and ", press(3), ", and pick with ", press(4), "."],
    play: keys[3]
      ? ["Press ", press(4), ` for ${keys[3]}.`]
      : "The terminal checks each ball against the hall's seal.",
    result: onward && ["Now try “Export and audit”, or press ", press(onward), " to go on."],
    welcome: signIn,
    account: signIn,
    pin: `The PIN is ${pin}.`,
    locked: ["Press ", press(4), ` to unlock it. The PIN is ${pin}.`],
  };
  return hints[screen] || "Each button does what the screen says just above it.";
}

own.addEventListener("look", ({ detail }) =>
  render(document.querySelector("#hint"), h("span", hint(detail.description))),
);

const chosen = document.querySelector(".till select");
chosen.onchange = () => {
  const number = chosen.value;
  render(
    document.querySelector("#account"),
    h("player-account.stack", { key: number, number, brief: true }),
  );
};
chosen.onchange();

const showReport = (report) =>
  dialog(
    "The audit's report",
    (close) =>
      h(
        ".stack",
        h("pre", report),
        h(
          "footer",
          button("Close", () => close()),
        ),
      ),
    "wide",
  );

document.querySelector("#audit").onclick = async ({ target }) => {
  target.parentElement.ariaBusy = "true";
  const audited = await act("demo/audit");
  target.parentElement.ariaBusy = null;
  if (!audited) return;
  const { ok, verdict, checked, report } = audited;
  render(
    document.querySelector("#verdict"),
    h(
      ".banner",
      { class: ok ? "good" : "bad" },
      h("p", h("b", verdict), h("small", checked)),
      button("Report", () => showReport(report)),
    ),
  );
};

// <paper-desk>: each perm in use, its printing, and the runs of it that are out on the floor.

import { ask, button, field, pair, say, whole } from "../parts/forms.js";
import { Live, download, get, may, post } from "../parts/hall.js";
import { badge, empty, figure, panel } from "../parts/layout.js";
import { h } from "../parts/view.js";
import { counted, dollars } from "../parts/words.js";

const KINDS = ["75-ball", "90-ball", "double-action"].map((kind) => [kind, kind]);
const PAGES = [
  ["letter", "US Letter"],
  ["a4", "A4"],
];
const USUAL_RUN = 120;

const run = (first, last) =>
  pair(
    whole("First card", "first", { value: first, min: 0 }),
    whole("Last card", "last", { value: last, min: 0 }),
  );

async function asked(question, done) {
  if (await ask(question)) say(done);
}

function nextRun({ offer, first, last }) {
  const after = offer.unsold.at(-1)?.[1];
  const from = after < last ? after + 1 : first;
  return run(from, Math.min(from + USUAL_RUN - 1, last));
}

const printRun = (stock) =>
  ask({
    title: `Print ${stock.offer.kind} cards`,
    note: "Printing sells nothing. Issue the same numbers before the sheets go on the floor.",
    fields: [
      stock.offer.unsold.length ? run(...stock.offer.unsold.at(-1)) : nextRun(stock),
      field("Page size", "page", { options: PAGES }),
      stock.offer.kind.startsWith("words") &&
        field("Game, if several use these cards", "game", { required: false }),
    ],
    verb: "Save the PDF",
    to: (query) => download("paper/print", { ...query, kind: stock.offer.kind }),
  });

const issue = (stock) =>
  asked(
    {
      title: `Issue ${stock.offer.kind} paper`,
      note: "While they are out, these numbers are never sold at a terminal.",
      fields: nextRun(stock),
      verb: "Issue the paper",
      to: "paper/issue",
      body: { kind: stock.offer.kind },
    },
    "The cashier can now sell that paper.",
  );

const takeBack = ({ offer: { kind, unsold } }) =>
  asked(
    {
      title: `Return ${kind} paper`,
      note: "Check the unsold sheets against these numbers. Any that were sold stay sold.",
      fields: run(unsold[0][0], unsold.at(-1)[1]),
      verb: "Return the paper",
      to: "paper/return",
      body: { kind },
    },
    "The paper is returned.",
  );

const REPLACES =
  "It replaces the perm of its kind, so sheets printed from the old one no longer count.";

const make = () =>
  asked(
    {
      title: "Make a perm",
      note: REPLACES,
      fields: [
        pair(field("Kind", "kind", { options: KINDS }), whole("Cards", "cards", { value: 9000 })),
        h("small", "Terminals sell from it too, so no game can sell more cards than this."),
      ],
      verb: "Make the perm",
      to: "paper/make",
    },
    "The new perm is in use.",
  );

const importFile = () =>
  asked(
    {
      title: "Import a supplier's 75-ball cards",
      note: `${REPLACES} If any card is wrong, nothing is imported.`,
      fields: field("Card file (CSV, TSV or xlsx)", "file", { type: "file" }),
      verb: "Import the cards",
      to: ({ file }, key) => post("paper/import", file, key),
    },
    "The supplier's perm is in use.",
  );

function perm(stock) {
  const { kind, perm: digest, unsold, unsold_cards, sold_cards, titles, card_cents } = stock.offer;
  return panel(
    `${kind} cards ${stock.first} to ${stock.last}`,
    [
      button("Print", () => printRun(stock)),
      button("Return", () => takeBack(stock), { disabled: !unsold.length }),
      button("Issue", () => issue(stock), { class: "primary" }),
    ],
    h(
      ".figures",
      figure("In the perm", stock.cards.toLocaleString("en-US")),
      figure("Out, unsold", unsold_cards),
      figure("Sold on paper", sold_cards),
      titles.length > 0 &&
        figure(`A card in ${counted(titles.length, "game")}`, dollars(card_cents)),
    ),
    unsold.length > 0 &&
      h(
        "p.badges",
        "Unsold:",
        unsold.slice(0, 40).map(([first, last]) => badge(`${first}–${last}`)),
      ),
    h("small", "Perm ", h("code", digest.slice(0, 16))),
  );
}

class PaperDesk extends Live {
  load = () => get("paper");

  view({ session_open: disabled, stocks }) {
    return [
      h(
        ".stack",
        stocks.map(perm),
        !stocks.length &&
          panel("Perms", null, empty("There is no perm yet. Opening a session makes one.")),
      ),
      panel(
        "How paper works",
        null,
        h(
          "ol.steps",
          h("li", "Print a run of cards, or import the file for a supplier's sheets."),
          h("li", "Issue that run. The cashier then sells it to walk-ins for cash."),
          h("li", "The caller checks a paper bingo by the card's number."),
          h("li", "At the end of the night, return what is unsold."),
        ),
        may("MakePerm") && [
          h(
            ".actions",
            button("Import a card file", importFile, { disabled }),
            button("Make a perm", make, { disabled }),
          ),
          disabled && h("small", "A perm can be replaced only between sessions."),
        ],
      ),
    ];
  }
}

customElements.define("paper-desk", PaperDesk);

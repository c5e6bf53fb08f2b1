// What the cashier asks before money moves.

import { amount, button, field, pair, reason, signOff, tick, whole } from "../parts/forms.js";
import { Refusal, post } from "../parts/hall.js";
import { askForMoney } from "../parts/payments.js";
import { h } from "../parts/view.js";
import { counted, dollars, titled } from "../parts/words.js";

const NOTES = [10, 20, 50, 100];
const secondPerson = () => signOff("A second person signs", { ifNeeded: true });

const fillIn = (value) => (event) => {
  event.target.form.amount.value = value;
  event.target.form.amount.focus();
};

export const deposit = ({ number, holder }) =>
  askForMoney({
    title: `Deposit for ${holder.name}`,
    fields: [
      amount("Cash taken"),
      h(
        ".segments",
        NOTES.map((note) => button(`$${note}`, fillIn(note))),
      ),
    ],
    verb: "Take the cash",
    to: "counter/deposit",
    body: { account: number },
  });

export const cashOut = ({ number, holder, balance_cents, reserved_cents, carried_cents }) =>
  askForMoney({
    title: `Cash out ${holder.name}`,
    note: [
      `The balance is ${dollars(balance_cents)}.`,
      reserved_cents > 0 && ` ${dollars(reserved_cents)} of it is kept for a hand at a card table.`,
      carried_cents > 0 &&
        ` Another ${dollars(carried_cents)} is in carried pots. If nobody wins them, it comes back to this account when the session closes.`,
    ],
    fields: [
      amount("Cash to pay", "amount", {
        required: false,
        placeholder: "Everything",
        hint: "Left empty, it pays everything, returns unplayed cards and frees the seat.",
      }),
      secondPerson(),
    ],
    verb: "Pay out",
    to: "counter/cash-out",
    body: { account: number },
  });

export const sellPackage = ({ number, holder }, packages) =>
  askForMoney(
    {
      title: `Package for ${holder.name}`,
      fields: [
        field("Package", "package", {
          options: packages.map(({ name, cards, titles, cents }) => [
            name,
            `${titled(name)}: ${cards} cards in ${counted(titles.length, "game")}, ${dollars(cents)}`,
          ]),
        }),
        tick("The player pays cash now, not from the balance", "cash", { checked: true }),
      ],
      verb: "Sell the package",
      to: "counter/package",
      body: { account: number },
    },
    "The package is sold.",
  );

export function sellPaper({ kind, unsold, titles, card_cents, most_cards }) {
  const cards = Math.min(kind === "90-ball" ? 6 : 3, most_cards);
  const price = (count) => `${counted(count, "card")}: ${dollars(count * card_cents)}`;
  const oninput = ({ target: { form } }) => {
    form.price.value = price(Math.max(form.last.value - form.first.value + 1, 0));
  };
  const [first] = unsold[0];
  return askForMoney({
    title: `Sell ${kind} paper`,
    note: `It plays in ${titles.join(", ")}. Read the numbers off the sheet.`,
    fields: [
      pair(
        whole("First card", "first", { value: first, oninput, min: 0 }),
        whole("Last card", "last", { value: first + cards - 1, oninput, min: 0 }),
      ),
      h("output.banner.price", { id: "price" }, price(cards)),
    ],
    verb: "Take the cash",
    to: (run, key) =>
      post("counter/paper", { ...run, kind, cents: (run.last - run.first + 1) * card_cents }, key),
  });
}

export const payPaper = ({ receipt, owed_cents }) =>
  askForMoney({
    title: `Pay ${dollars(owed_cents)} on receipt ${receipt}`,
    note: "Check the number on the player's receipt first.",
    fields: secondPerson(),
    verb: "Pay out",
    to: "counter/pay-paper",
    body: { receipt },
  });

export function voidSale(account, holdings) {
  const choice = ({ game, title, cards, stake_cents, at_table }) =>
    tick(
      `${title}: ${counted(cards.length, at_table ? "seat" : "card")}, ${dollars(stake_cents)}`,
      "games[]",
      {
        value: game,
        checked: true,
      },
    );
  return askForMoney(
    {
      title: "Void a sale",
      fields: [
        h("div", holdings.filter((each) => each.unplayed).map(choice)),
        reason(),
        signOff("A supervisor who did not sell it signs"),
      ],
      verb: "Void the sale",
      danger: true,
      to(sale, key) {
        // To the hall, no games at all would mean every one.
        if (!sale.games.length) throw new Refusal({ message: "Tick the games to void." });
        return post("counter/void", { ...sale, account }, key);
      },
    },
    "The sale is void, and the money is back in the account.",
  );
}

export const handpay = ({ account, name, cents, needs_supervisor }) =>
  askForMoney(
    {
      title: `Handpay of ${dollars(cents)}`,
      note: "This prize must be reported on Form W-2G. The details stay out of the journal.",
      fields: [
        field("Winner's name", "winner.name", { value: name }),
        field("Address", "winner.address"),
        pair(
          field("Taxpayer number", "winner.tax_id", {
            inputmode: "numeric",
            placeholder: "123-45-6789",
          }),
          field("ID shown", "winner.identification", { required: false }),
        ),
        needs_supervisor ? signOff("A supervisor signs") : secondPerson(),
      ],
      verb: "Release the prize",
      to: "counter/handpay",
      body: { account },
    },
    "The prize is released, and can now be paid out.",
  );

export const openDrawer = () =>
  askForMoney({
    title: "Open your drawer",
    note: "All the cash that you handle goes through it until it is counted.",
    fields: pair(amount("Opening float"), field("Drawer's name", "drawer", { value: "front" })),
    verb: "Open the drawer",
    to: "drawers/open",
  });

// <cashier-desk>: find a player on the left, serve them in the middle, and see what is owed.

import { ask, button, say, whole } from "../parts/forms.js";
import { Live, get, may } from "../parts/hall.js";
import { badge, empty, panel } from "../parts/layout.js";
import { showReceipt } from "../parts/slips.js";
import { h } from "../parts/view.js";
import { clock, dollars } from "../parts/words.js";
import { openAccount } from "./account-forms.js";
import "./account.js";
import { handpay, openDrawer, payPaper, sellPaper, voidSale } from "./cash-forms.js";

const cashier = may("Deposit"); // A supervisor looks after accounts here, but handles no cash.

class CashierDesk extends Live {
  #query = "";
  #chosen = null;

  async load() {
    const [found, counter] = await Promise.all([
      get("accounts", { query: this.#query }),
      get("counter"),
    ]);
    return { found, counter };
  }

  #choose(number) {
    this.#chosen = number;
    this.draw();
    // Out of the search box, letters press buttons.
    this.querySelector("player-account").focus();
  }

  view({ found, counter }) {
    const number = this.#chosen;
    return [
      notices(counter),
      this.#finder(found, counter),
      number
        ? h("player-account.panel", { key: number, number, tabindex: -1 })
        : h(".panel.nobody", empty("Find a player by name or number, or open a new account.")),
      h(".stack.side", walkIns(counter), receipts(counter)),
    ];
  }

  #finder(found, { needs_id }) {
    const open = async () => {
      const opened = await openAccount(needs_id, /\d/.test(this.#query) ? "" : this.#query);
      if (!opened) return;
      say(`Account ${opened.account} is open.`);
      this.#choose(opened.account);
    };
    const search = h("input", {
      type: "search",
      placeholder: "Name or number",
      "aria-label": "Find a player",
      "aria-keyshortcuts": "/",
      maxlength: 200,
      oninput: ({ target }) => ((this.#query = target.value), this.refresh()),
    });
    const onsubmit = async (event) => {
      event.preventDefault();
      await this.refresh();
      if (this.data.found.length === 1) this.#choose(this.data.found[0].number);
    };
    const choice = ({ number, name, balance_cents, excluded }) =>
      button(
        [
          h("span", h("b", name), h("small", `Account ${number}`)),
          excluded ? badge("Excluded", "bad") : h("span.sum", dollars(balance_cents)),
        ],
        () => this.#choose(number),
        { key: number, "aria-pressed": number === this.#chosen },
      );
    return panel(
      "Players",
      cashier && button("New account", open, { "aria-keyshortcuts": "N" }),
      h("form", { role: "search", onsubmit }, search),
      found.length ? h(".choices.found", found.map(choice)) : empty("Nobody found."),
    );
  }
}

function notices({ drawer, warning, handpays }) {
  const held = (each) =>
    h(
      "p.banner.warn",
      `${dollars(each.cents)} is held for tax for ${each.name || each.account.replace(":", " receipt ")}.`,
      cashier && button("Handpay", () => handpay(each), { class: "primary" }),
    );
  return h(
    ".stack.notices",
    cashier &&
      !drawer &&
      h(
        "p.banner",
        "Open your drawer before you handle cash.",
        button("Open drawer", openDrawer, { class: "primary" }),
      ),
    warning && h("p.banner.warn", warning),
    handpays.map(held),
  );
}

function walkIns({ drawer, paper, walk_ins }) {
  const onSale = paper.filter((each) => each.unsold.length && each.titles.length);
  const sell = (offer) =>
    button(`Sell ${offer.kind} paper`, () => sellPaper(offer), { disabled: !drawer });
  const row = (walkIn) => {
    const { receipt, account, owed_cents, holdings } = walkIn;
    const cards = holdings[0]?.cards;
    return h(
      "li",
      h(
        "span",
        h("b", `Receipt ${receipt}`),
        cards && h("small", `Cards ${cards[0]}–${cards.at(-1)}`),
      ),
      cashier &&
        owed_cents > 0 &&
        button(`Pay ${dollars(owed_cents)}`, () => payPaper(walkIn), { class: "primary" }),
      cashier &&
        holdings.some((each) => each.unplayed) &&
        button("Void", () => voidSale(account, holdings), { class: "wary" }),
    );
  };
  const owedFirst = walk_ins.toSorted((a, b) => Boolean(b.owed_cents) - Boolean(a.owed_cents));
  return panel(
    "Walk-ins",
    null,
    cashier && onSale.map(sell),
    !onSale.length &&
      h(
        "p.note",
        "No paper is on sale. It is issued at the ",
        h("a", { href: "/paper" }, "paper desk"),
        ".",
      ),
    walk_ins.length > 0 && h("ul.rows", owedFirst.map(row)),
  );
}

function receipts({ receipts: latest }) {
  const choice = (receipt) =>
    button(
      [
        h("span", receipt.title, h("small", `No. ${receipt.number} · ${clock(receipt.time)}`)),
        h("span.sum", dollars(receipt.cents)),
      ],
      () => showReceipt(receipt),
    );
  const find = async () => {
    const receipt = await ask({
      title: "Find a receipt",
      fields: whole("Receipt number", "number"),
      verb: "Show it",
      to: ({ number }) => get(`receipts/${number}`),
    });
    if (receipt) showReceipt(receipt);
  };
  return panel(
    "Receipts",
    button("Find", find),
    latest.length ? h(".choices", latest.map(choice)) : empty("None yet."),
  );
}

customElements.define("cashier-desk", CashierDesk);

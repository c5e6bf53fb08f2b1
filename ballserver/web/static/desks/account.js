// <player-account number="…">: one player, and all that can be done for them.
// With `brief`, only the balance and the everyday buttons.

import { button, told } from "../parts/forms.js";
import { Live, get, may } from "../parts/hall.js";
import { badge, figure, table } from "../parts/layout.js";
import { showStatement, statementTable } from "../parts/slips.js";
import { h } from "../parts/view.js";
import { dollars, moment } from "../parts/words.js";
import * as forms from "./account-forms.js";
import { cashOut, deposit, sellPackage, voidSale } from "./cash-forms.js";

class PlayerAccount extends Live {
  async load() {
    const path = `accounts/${this.getAttribute("number")}`;
    const [account, counter] = await Promise.all([get(path), get("counter")]);
    return { account, counter, path };
  }

  view({ account, counter, path }) {
    if (this.hasAttribute("brief")) return [sums(account), everyday(account, counter)];
    const { player, statement } = account;
    return [
      h("header", h("h2", player.holder.name), badge(`Account ${player.number}`)),
      warnings(account),
      sums(account),
      everyday(account, counter),
      occasional(account),
      holdings(player),
      h(
        "header",
        h("h3", "Latest money"),
        button("Proof", () => forms.saveProof(player)),
        button("Statement", () => told(get(path, { lines: 1000 }).then(showStatement))),
      ),
      statementTable(statement.toReversed()),
    ];
  }
}

function warnings(account) {
  const { player, seat, linked, locked } = account;
  const until = player.excluded_for_life ? "for life" : `until ${moment(player.excluded_until)}`;
  return h(
    ".stack.warnings",
    player.excluded_until &&
      h(
        "p.banner.bad",
        `Self-excluded ${until}.`,
        may("LiftExclusion") && button("Lift", () => forms.liftExclusion(account)),
      ),
    seat &&
      !linked &&
      h("p.banner.warn", `Seat ${seat} is off the link. If it is dead, move the player.`),
    locked &&
      h("p.banner.warn", `Seat ${seat} is locked. The player's PIN opens it, or “Move seat”.`),
    player.eased && h("p.banner", `Looser limits begin on ${moment(player.eased_from)}.`),
  );
}

const sums = ({ player, seat }) =>
  h(
    ".figures",
    figure("Balance", dollars(player.balance_cents), "balance"),
    figure("Seat", seat ?? "None"),
    player.reserved_cents > 0 && figure("Kept for a hand", dollars(player.reserved_cents), "warn"),
    player.carried_cents > 0 && figure("In carried pots", dollars(player.carried_cents)),
    player.held_cents > 0 && figure("Held for tax", dollars(player.held_cents), "warn"),
    player.free_games_cents > 0 && figure("Free games", dollars(player.free_games_cents)),
    player.deposit_left_cents !== null && figure("May deposit", dollars(player.deposit_left_cents)),
    player.spend_left_cents !== null && figure("May spend", dollars(player.spend_left_cents)),
  );

function everyday(account, { drawer, packages }) {
  const { player, seat } = account;
  const key = (letter, more) => ({ "aria-keyshortcuts": letter, ...more });
  const disabled = !drawer;
  return h(
    ".everyday",
    may("Deposit") && [
      button("Deposit", () => deposit(player), key("D", { class: "primary", disabled })),
      button("Cash out", () => cashOut(player), key("C", { disabled })),
      packages.length > 0 && button("Sell package", () => sellPackage(player, packages), key("K")),
    ],
    button(seat ? "Move seat" : "Assign seat", () => forms.assignSeat(account), key("T")),
  );
}

function occasional(account) {
  const offer = (words, form, more) => button(words, () => form(account), more);
  return h(
    ".occasional",
    account.seat && offer("Free the seat", forms.releaseSeat),
    offer("Reset PIN", forms.resetPin),
    offer("Name and ID", forms.editHolder),
    offer("Limits", forms.setLimits),
    may("Adjust") && offer("Adjust", forms.adjust),
    offer("Self-exclude", forms.exclude, { class: "wary" }),
  );
}

function holdings({ number, holdings: held }) {
  const voidable = may("VoidSale") && held.some((each) => each.unplayed);
  const row = ({ title, cards, stake_cents, unplayed, at_table }) => [
    [title, " ", !unplayed && badge("In play", "good")],
    at_table ? "A seat" : cards.length,
    dollars(stake_cents),
  ];
  return (
    held.length > 0 &&
    h(
      ".stack",
      h(
        "header",
        h("h3", "Cards held"),
        voidable && button("Void sale", () => voidSale(number, held), { class: "wary" }),
      ),
      table(["Game", ">Cards", ">Paid"], held.map(row)),
    )
  );
}

customElements.define("player-account", PlayerAccount);

// Receipts and statements, on screen and on the printer.

import { button, dialog } from "./forms.js";
import { table } from "./layout.js";
import { h } from "./view.js";
import { dollars, moment, titled } from "./words.js";

const MOVEMENTS = { unwon: "Unwon pot returned" };

const line = (words, value) => h("p", h("span", words), h("span", value));

function printable(title, slip, className = "", notice = null) {
  const footer = (close) =>
    h(
      "footer",
      button("Print", () => print()),
      button("Done", () => close(), { class: "primary", autofocus: true }),
    );
  const content = (close) => h(".stack", notice, slip, footer(close));
  return dialog(title, content, `printable ${className}`);
}

export function showReceipt(receipt, notice) {
  const { number, hall, time, title, kind, cents, items, account, name, drawer, by } = receipt;
  const [holder, whose] = account.split(":");
  const signers = receipt.sign_offs.map((login) => (login === "hall" ? "system" : login));
  return printable(
    `Receipt ${number}`,
    h(
      ".slip",
      h("header", h("b", hall), h("span", `Receipt ${number}`), h("span", moment(time))),
      holder === "player" && line(`Account ${whose}`, name),
      h("p.total", h("span", title), h("span", dollars(cents))),
      items.map((item) => line(item.what, item.cents === null ? "" : dollars(item.cents))),
      h("hr"),
      line(`Drawer ${drawer}`, by),
      signers.length > 0 && line("Signed by", signers.join(", ")),
      line("Journal line", receipt.line),
      holder === "paper" &&
        kind === "deposit" &&
        h("header", "Keep this. Prizes are paid to its bearer."),
    ),
    "",
    notice,
  );
}

export const statementTable = (lines) =>
  table(
    ["When", "What", ">Amount", ">Balance"],
    lines.map(({ time, what, game, cents, balance_cents }) => [
      moment(time),
      `${MOVEMENTS[what] ?? titled(what)}${game && `, game ${game}`}`,
      dollars(cents),
      dollars(balance_cents),
    ]),
    "No money has moved yet.",
  );

export const showStatement = ({ player, statement }) =>
  printable(
    "Statement",
    h(
      ".stack",
      h("h3", `${player.holder.name}, account ${player.number}`),
      statementTable(statement),
    ),
    "wide",
  );

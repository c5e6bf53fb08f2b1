// <drawers-desk>: floats, fills and drops, and the two counts that end a shift.

import { amount, button, signOff } from "../parts/forms.js";
import { Live, get } from "../parts/hall.js";
import { badge, panel, table } from "../parts/layout.js";
import { askForMoney } from "../parts/payments.js";
import { h } from "../parts/view.js";
import { clock, dollars } from "../parts/words.js";
import { openDrawer } from "./cash-forms.js";

const move = (name, verb, words) =>
  askForMoney({
    title: `${verb}: drawer ${name}`,
    fields: amount(words),
    verb: `Record the ${verb.toLowerCase()}`,
    to: `drawers/${verb.toLowerCase()}`,
    body: { drawer: name },
  });

const count = ({ name, counted_by }, login) =>
  askForMoney(
    {
      title: `${counted_by ? "Second" : "First"} count of drawer ${name}`,
      note: counted_by
        ? "Count it yourself, without being told the first figure. If the two agree, it closes."
        : "This stops the drawer. Another person then counts it again.",
      fields: [amount("Cash counted"), counted_by === login && signOff("The second person")],
      verb: "Record the count",
      to: "drawers/count",
      body: { drawer: name },
    },
    "The first count is recorded. Another person makes the second.",
  );

class DrawersDesk extends Live {
  load = () => get("drawers");

  view({ login, may_open, drawers }) {
    const row = (drawer) => {
      const { name, cashier, opened, float_cents, holds_cents, counted_by } = drawer;
      return [
        [h("b", name), h("small", `${cashier}, since ${clock(opened)}`)],
        counted_by ? badge(`Counted by ${counted_by}`, "warn") : badge("Open", "good"),
        dollars(float_cents),
        holds_cents === null ? "Hidden" : dollars(holds_cents),
        [
          !counted_by && button("Fill", () => move(name, "Fill", "Cash from the safe")),
          !counted_by && button("Drop", () => move(name, "Drop", "Cash to the safe")),
          button(counted_by ? "Second count" : "Count and close", () => count(drawer, login), {
            class: counted_by && "primary",
          }),
        ],
      ];
    };
    return panel(
      "Cash drawers",
      may_open && button("Open drawer", openDrawer, { class: "primary" }),
      table(
        ["Drawer", "State", ">Float", ">Should hold", ""],
        drawers.map(row),
        "No drawer is open.",
      ),
    );
  }
}

customElements.define("drawers-desk", DrawersDesk);

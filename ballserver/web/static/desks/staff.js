// <staff-desk>: who has a login, and for which desks.

import { act, ask, button, field, pair, say, tick } from "../parts/forms.js";
import { Live, get } from "../parts/hall.js";
import { badge, panel, table } from "../parts/layout.js";
import { h } from "../parts/view.js";
import { capital, clock } from "../parts/words.js";

const ROLES = {
  manager: "sessions, programmes, staff and settings, but no cash",
  supervisor: "signs for voids and large payouts, and checks the balls",
  cashier: "accounts, cash and paper",
  caller: "runs the games",
  technician: "terminals, and never money",
  auditor: "reads the reports and takes the export",
};

const roles = (held = []) =>
  h(
    "fieldset",
    h("legend", "Roles"),
    Object.entries(ROLES).map(([role, about]) =>
      tick([h("b", capital(role)), `: ${about}`], "roles[]", {
        value: role,
        checked: held.includes(role),
      }),
    ),
  );

const password = () =>
  field("Password", "password", {
    type: "password",
    autocomplete: "new-password",
    hint: "At least 10 characters. Let them type it, so that only they know it.",
  });

const add = () =>
  ask({
    title: "Add a member of staff",
    fields: [
      pair(field("Name", "name"), field("Login", "login", { autocapitalize: "none" })),
      password(),
      roles(),
    ],
    verb: "Add the login",
    to: "staff/add",
  });

const edit = ({ login, name, roles: held, enabled }) =>
  ask({
    title: `Edit ${login}`,
    fields: [
      field("Name", "name", { value: name }),
      roles(held),
      tick("May sign in", "enabled", { checked: enabled }),
    ],
    verb: "Save",
    to: "staff/change",
    body: { login },
  });

async function setPassword({ login }) {
  const question = {
    title: `New password for ${login}`,
    fields: password(),
    verb: "Set the password",
  };
  if (await ask({ ...question, to: "staff/password", body: { login } }))
    say("The password is set.");
}

class StaffDesk extends Live {
  load = () => get("staff");

  view(staff) {
    const row = (each) => [
      [h("b", each.name), h("small", each.login)],
      h(
        ".badges",
        each.roles.map((role) => badge(capital(role))),
      ),
      (!each.enabled && badge("Disabled", "bad")) ||
        (each.locked_until && badge(`Locked until ${clock(each.locked_until)}`, "warn")) ||
        badge("Active", "good"),
      [
        each.locked_until && button("Unlock", () => act("staff/unlock", { login: each.login })),
        button("Edit", () => edit(each)),
        button("New password", () => setPassword(each)),
      ],
    ];
    return panel(
      "Staff",
      button("Add staff", add, { class: "primary" }),
      table(["Name", "Roles", "State", ""], staff.map(row)),
    );
  }
}

customElements.define("staff-desk", StaffDesk);

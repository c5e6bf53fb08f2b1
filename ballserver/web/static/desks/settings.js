// The manager's panel of settings. Every change goes into the journal.

import { amount, ask, button, field, pair, tick, whole } from "../parts/forms.js";
import { may } from "../parts/hall.js";
import { panel, table } from "../parts/layout.js";
import { h } from "../parts/view.js";
import { dollars, titled } from "../parts/words.js";

async function change(title, to, ...fields) {
  // The name and the time zone are in the page's frame.
  if (await ask({ title, fields, verb: "Save", to: `settings/${to}` })) location.reload();
}

const changeHall = ({ settings: now, tax_year, tax_threshold_cents: threshold }) =>
  change(
    "The hall",
    "hall",
    field("Name", "name", { value: now.name }),
    field("Time zone", "timezone", { value: now.timezone, list: "zones" }),
    h(
      "datalist",
      { id: "zones" },
      Intl.supportedValuesOf("timeZone").map((value) => h("option", { value })),
    ),
    whole("Minutes until an idle seat locks", "idle_minutes", {
      value: Math.ceil(now.idle_ms / 60_000),
    }),
    threshold !== null &&
      amount(`Form W-2G threshold for ${tax_year}`, "tax_threshold", { value: dollars(threshold) }),
  );

const changeProfile = ({ profile, profiles }) =>
  change(
    "Jurisdiction",
    "profile",
    field("Profile", "name", {
      options: profiles.map((name) => [name, titled(name)]),
      value: profile,
      hint: "It switches games on and off, and caps cards and prizes. Change it between sessions.",
    }),
  );

const changeStakes = ({ card_stakes }) =>
  change(
    "Card stakes",
    "card-stakes",
    h(
      "p.note",
      "Playing cards for money may not count as bingo in law, so ask your regulator first. Change it between sessions. Choosing a jurisdiction puts back that profile's own rule.",
    ),
    tick("Allow card tables with stakes", "allowed", { checked: card_stakes }),
  );

const changeDesk = ({ desk_rules: now }) =>
  change(
    "The desk's rules",
    "desk",
    whole("Least age", "least_age", { value: now.least_age, min: 0 }),
    pair(
      amount("Two sign-offs above", "two_sign_offs_above", {
        value: dollars(now.two_sign_offs_above_cents),
      }),
      amount("A supervisor above", "supervisor_above", {
        value: dollars(now.supervisor_above_cents),
      }),
    ),
    tick("The system's own check counts as one sign-off", "system_signs", {
      checked: now.system_signs,
    }),
  );

export function settings(overview) {
  const { settings: hall, profile, desk_rules: desk, witness, card_stakes } = overview;
  const row = (what, how, edit) => [
    [h("b", what), h("small", how)],
    edit && may("Configure") && button("Change", () => edit(overview)),
  ];
  const signing = `Age ${desk.least_age}. A supervisor signs above ${dollars(desk.supervisor_above_cents)}`;
  return panel(
    "Settings",
    null,
    table(
      ["Setting", ""],
      [
        row("The hall", `${hall.name}, ${hall.timezone}`, changeHall),
        row("Jurisdiction", titled(profile), changeProfile),
        card_stakes !== null && row("Card stakes", card_stakes ? "On" : "Off", changeStakes),
        row("The desk's rules", signing, changeDesk),
        row("Witness", witness.message),
      ].filter(Boolean),
    ),
  );
}

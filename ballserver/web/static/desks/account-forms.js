// What the cashier asks before changing an account.

import {
  amount,
  ask,
  field,
  pair,
  reason,
  say,
  signOff,
  tick,
  told,
  whole,
} from "../parts/forms.js";
import { download, get, post } from "../parts/hall.js";
import { askForMoney } from "../parts/payments.js";
import { h } from "../parts/view.js";
import { moment } from "../parts/words.js";

const ID_KINDS = ["Driver's license", "State ID", "Tribal ID", "Passport", "Military ID"];
const EXCLUSIONS = [
  [30, "30 days"],
  [182, "Six months"],
  [365, "One year"],
  [1826, "Five years"],
  ["life", "For life"],
];

const pin = (more) =>
  field("PIN", "pin", {
    type: "password",
    inputmode: "numeric",
    pattern: "[0-9]{4,8}",
    hint: "4 to 8 digits. Let the player type it.",
    ...more,
  });

const identity = (known) =>
  h(
    "fieldset.stack",
    h("legend", "The ID that you are looking at"),
    pair(
      field("Kind of ID", "identity.kind", { list: "id-kinds", value: known?.kind ?? ID_KINDS[0] }),
      field("ID number", "identity.number", { value: known?.number }),
    ),
    pair(
      field("Date of birth", "identity.born", { type: "date", value: known?.born }),
      field("Expires", "identity.expires", { type: "date", value: known?.expires }),
    ),
    h(
      "datalist",
      { id: "id-kinds" },
      ID_KINDS.map((value) => h("option", { value })),
    ),
  );

export const openAccount = (needsId, name) =>
  ask({
    title: "New account",
    fields: [
      field("Full name", "name", { value: name }),
      needsId && identity(),
      pin({ required: false }),
    ],
    verb: "Open the account",
    to: "accounts/open",
  });

export async function saveProof({ number }) {
  const games = await told(get(`accounts/${number}/games`));
  if (!games) return;
  if (!games.length) return say("This player has finished no game yet.", "bad");
  const options = games.map((each) => [
    each.game,
    `${each.title}, ${moment(each.ended)} (${each.game}${each.void ? ", refunded" : ""})`,
  ]);
  return ask({
    title: "Proof of a game",
    note: "With this file and “hardway proof check”, the player can check a finished game.",
    fields: field("Game", "game", { options }),
    verb: "Save the proof",
    to: (query) => download(`accounts/${number}/proof`, query),
  });
}

/** Each takes the account as the API gives it. */
const about = (question, done) => async (account) => {
  const { body, ...rest } = question(account);
  if (await ask({ ...rest, body: { account: account.player.number, ...body } })) say(done);
};

export const editHolder = about(
  ({ player: { holder } }) => ({
    title: "Name and ID",
    fields: [
      field("Full name", "name", { value: holder.name }),
      holder.identity && identity(holder.identity),
    ],
    verb: "Save",
    to: "accounts/holder",
  }),
  "The details are saved.",
);

export const assignSeat = about(
  ({ seat, locked, free_seats: free }) => ({
    title: seat ? `Move from seat ${seat}` : "Assign a terminal",
    note: seat && "Cards and marks go with the player. To unlock this seat, give its own number.",
    fields: whole("Seat number", "seat", {
      value: locked ? seat : free[0],
      hint: free.length
        ? `Free now: ${free.join(", ")}`
        : "No terminal is both free and switched on.",
    }),
    verb: "Seat the player",
    to: "accounts/seat",
  }),
  "The player is signed in at that seat.",
);

export const releaseSeat = about(
  ({ seat }) => ({
    title: `Sign out of seat ${seat}?`,
    note: "Unplayed cards go back to the account at their price. Cards in play go on.",
    verb: "Sign the player out",
    to: "accounts/release",
  }),
  "The seat is free.",
);

export const resetPin = about(
  () => ({
    title: "Reset the PIN",
    note: "Check the player's ID first.",
    fields: pin(),
    verb: "Set the PIN",
    to: "accounts/pin",
  }),
  "The PIN is set.",
);

const limit = (words, name, cents) =>
  amount(words, name, {
    required: false,
    placeholder: "No limit",
    value: cents === null ? "" : (cents / 100).toFixed(2),
  });

export const setLimits = about(
  ({
    player: {
      limits: [deposit, spend],
    },
  }) => ({
    title: "Limits for any 24 hours",
    note: "A tighter limit holds at once. A looser one waits a day.",
    fields: pair(limit("Deposits", "deposit", deposit), limit("Spending", "spend", spend)),
    verb: "Set the limits",
    to: "accounts/limits",
  }),
  "The limits are recorded.",
);

export const exclude = about(
  ({ player }) => ({
    title: `Exclude ${player.holder.name}?`,
    note: "At the player's own request. They can take their money, but not deposit or play.",
    fields: field("For how long", "length", { options: EXCLUSIONS }),
    verb: "Exclude",
    danger: true,
    to: ({ account, length }, key) =>
      post("accounts/exclude", { account, days: length === "life" ? null : Number(length) }, key),
  }),
  "The player is excluded.",
);

export const liftExclusion = about(
  () => ({
    title: "Lift the exclusion?",
    note: "Only for one that was put on the wrong account. The audit lists it.",
    fields: [reason(), signOff("Another supervisor signs")],
    verb: "Lift it",
    danger: true,
    to: "accounts/lift-exclusion",
  }),
  "The exclusion is lifted.",
);

export const adjust = ({ player }) =>
  askForMoney(
    {
      title: `Adjust the balance of ${player.holder.name}`,
      note: "No cash moves. The house bears the difference, and the exceptions report lists it.",
      fields: [
        amount("Amount"),
        tick("Take it from the account, instead of adding it", "take"),
        reason(),
        signOff("A second person signs", { ifNeeded: true }),
      ],
      verb: "Adjust",
      to: "accounts/adjust",
      body: { account: player.number },
    },
    "The balance is adjusted.",
  );

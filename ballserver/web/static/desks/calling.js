// <caller-controls>: what a caller presses. One large button always offers the next thing to do.

import { card } from "../parts/balls.js";
import { act, ask, button, dialog, problem, reason, say, submitting } from "../parts/forms.js";
import { Live, get, post } from "../parts/hall.js";
import { h } from "../parts/view.js";
import { counted } from "../parts/words.js";

const MODES = [
  ["automatic", "Auto", "A"],
  ["manual", "Manual", "M"],
  ["paused", "Pause", "P"],
];
const PACES_S = [0.5, 1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 30];
const WAITS = {
  claims: "Bingo! Taking claims…",
  daubs: "Players are daubing…",
  members: "Waiting for the linked halls…",
  witness: "Waiting for the witness…",
};

export const voidGame = ({ id, title }) =>
  ask({
    title: `Void ${title}?`,
    note: "Every stake goes back to its player. Prizes already paid stand. It can't be undone.",
    fields: reason(),
    verb: "Void the game",
    danger: true,
    to: "floor/void",
    body: { game: id },
  });

export function start(game) {
  if (game.players >= game.least_players) return act("floor/start", { game: game.id });
  return ask({
    title: `Skip ${game.title}?`,
    note: `It needs ${game.least_players} players and has ${game.players}. Any stakes are refunded.`,
    verb: "Skip the game",
    danger: true,
    to: "floor/start",
    body: { game: game.id },
  });
}

class CallerControls extends Live {
  load = () => get("floor");

  view(floor) {
    return [nextThing(floor), floor.open && [modes(floor), pace(floor), checking(floor.playing)]];
  }
}

function nextThing({ open, playing, upcoming, mode, pace_ms }) {
  // Each action has a key of its own, so that a late press can never do the next one.
  const large = (words, press, key) =>
    button(words, press, { key, class: "primary next", "aria-keyshortcuts": key });
  const waiting = (words, key, left_ms) =>
    h("p.next.waiting", { key, role: "status", "--left": left_ms && `${left_ms}ms` }, words);
  if (!playing) {
    const game = upcoming.find((each) => each.on_floor);
    if (game) return large(`Start ${game.title}`, () => start(game), "S");
    return waiting(open ? "No game is waiting for a caller" : "A manager must open a session");
  }
  const { waiting_for, claims, keyed, game, left_ms } = playing;
  if (waiting_for === "confirm") {
    return large(`Confirm ${counted(claims.length, "winner")}`, () => act("floor/confirm"), "W");
  }
  if (WAITS[waiting_for]) return waiting(WAITS[waiting_for], waiting_for, left_ms);
  if (mode === "paused") {
    const resume = () => act("floor/calling", { mode: "manual", pace_ms });
    return large("Paused: resume by hand", resume, "R");
  }
  if (keyed) return keying();
  if (mode === "manual") return large("Call the next ball", () => act("floor/call"), "N");
  return waiting("Calling automatically", game.count, left_ms);
}

/** A form of one number, which is cleared for the next. */
function numberForm(words, verb, send, attributes) {
  const onsubmit = submitting(async ({ number }, key, form) => {
    const digits = /^[BINGO#]?[ -]?(\d{1,12})$/i.exec(number.trim())?.[1];
    if (digits) await send(Number(digits), key);
    else say(`“${number}” is not a number. Type the digits only.`, "bad");
    form.reset();
  });
  const { disabled } = attributes;
  const input = { name: "number", inputmode: "numeric", autocomplete: "off", required: true };
  return h(
    "form.inline",
    { onsubmit, ...attributes, disabled: null },
    h("input", { ...input, placeholder: words, "aria-label": words, disabled }),
    h("button", { disabled }, verb),
    problem(),
  );
}

const keying = () =>
  numberForm("Ball number", "Key it in", (ball, key) => post("floor/key", { ball }, key), {
    class: "next",
  });

const checking = (playing) =>
  numberForm("Card number", "Check card", check, { disabled: !playing, class: "checking" });

async function check(number, key) {
  const { playing } = await get("floor");
  const { verdict, title, card: shown } = await post("floor/check", { card: number }, key);
  const good = verdict !== "no-bingo";
  dialog(`Card ${number}: ${good ? "good bingo" : "no bingo"}`, (close) =>
    h(
      ".stack",
      h("p.banner", { class: good ? "good" : "bad" }, title, ". The room sees this card too."),
      playing && h(".fit.checked", card(playing.game, shown)),
      h(
        "footer",
        button("Done", () => close(), { class: "primary" }),
      ),
    ),
  );
}

const modes = ({ mode: now, pace_ms }) =>
  h(
    ".segments",
    { role: "group", "aria-label": "Calling" },
    MODES.map(([mode, words, key]) =>
      button(words, () => act("floor/calling", { mode, pace_ms }), {
        "aria-pressed": mode === now,
        "aria-keyshortcuts": key,
      }),
    ),
  );

function pace({ mode, pace_ms, playing }) {
  const seconds = (pace_ms ?? playing?.own_pace_ms ?? 5000) / 1000;
  const step = (words, to_s) =>
    h(
      "button",
      { disabled: !to_s, onclick: () => act("floor/calling", { mode, pace_ms: to_s * 1000 }) },
      words,
    );
  return h(
    ".stepper",
    step(
      "Slower",
      PACES_S.find((each) => each > seconds),
    ),
    h("span", pace_ms === null && !playing ? "Game's own pace" : `${seconds} s a ball`),
    step(
      "Faster",
      PACES_S.findLast((each) => each < seconds),
    ),
  );
}

customElements.define("caller-controls", CallerControls);

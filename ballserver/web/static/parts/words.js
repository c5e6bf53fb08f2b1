// Amounts, counts, times and balls as people read them.

const money = new Intl.NumberFormat("en-US", { style: "currency", currency: "USD" });

export const dollars = (cents) => money.format(cents / 100);

export const counted = (count, thing) =>
  `${count.toLocaleString("en-US")} ${thing}${count === 1 ? "" : "s"}`;

export const capital = (words) => words.charAt(0).toUpperCase() + words.slice(1);

export const titled = (name) => capital(name.replaceAll("-", " ").replace(/\bii\b/, "II"));

const timeZone = document.querySelector("meta[name=time-zone]")?.content;

export const clock = (time) =>
  new Date(time).toLocaleTimeString("en-US", { timeZone, timeStyle: "short" });

export const moment = (time) =>
  new Date(time).toLocaleString("en-US", { timeZone, dateStyle: "short", timeStyle: "short" });

/** Which fifth of the balls this one is in, which gives it its letter and colour. */
export const fifth = (game, ball) => Math.floor(((ball - 1) * 5) / game.size);

export const letter = (game, ball) => game.letters[fifth(game, ball)] ?? "";

export const label = (game, ball) => game.words[ball - 1] ?? `${ball}`;

export const callOf = (game, ball) => `${letter(game, ball)} ${label(game, ball)}`.trim();

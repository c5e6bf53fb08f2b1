// Filters and replays. The hall's words reach the page only as text nodes.
"use strict";

const PAGE_ROWS = 50;
const BALL_MS = 600;
const $ = (id) => document.getElementById(id);
const games = JSON.parse($("replays").textContent).sort((a, b) => a.started.localeCompare(b.started));
const gameById = new Map(games.map((game) => [game.game, game]));
// Swedish writes dates and times as ISO 8601 does.
const clock = new Intl.DateTimeFormat("sv-SE", {
  timeZone: document.documentElement.dataset.zone, dateStyle: "short", timeStyle: "medium",
});
const local = (time) => clock.format(new Date(time));
const dollars = (cents) => (cents / 100).toLocaleString("en-US", { style: "currency", currency: "USD" });
const counted = (count, noun) => `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;
const sum = (items, key) => items.reduce((total, item) => total + item[key], 0);
const steps = (game) => (game.at_table ? game.turned : game.calls).length;
const party = (account) => account.replace("player:", "account ").replace("paper:", "walk-in ");

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

// Filters

let shownRows = PAGE_ROWS;

function readFilters() {
  const entries = [...new FormData($("filters"))].map(([name, value]) => [name, value.trim().toLowerCase()]);
  return Object.fromEntries(entries);
}

const isAccount = (f, account) => [account, account.split(":")[1]].some((a) => a?.toLowerCase() === f.account);
const inDays = (f, day) => (!f.from || day >= f.from) && (!f.to || day <= f.to);

function isGame(f, id) {
  const title = gameById.get(id)?.title.toLowerCase();
  return !f.game || id === f.game || id === `g${f.game}` || (!/^g?\d+$/.test(f.game) && !!title?.includes(f.game));
}

function entrantsOf(f, game) {
  return Object.entries(game?.entrants ?? {}).filter(([account, entrant]) =>
    (!f.account || isAccount(f, account))
    && (!f.terminal || entrant.terminals.some((name) => name.toLowerCase() === f.terminal)));
}

function keepsRow(f, { day, game, terminal, accounts }) {
  if (terminal !== undefined) return inDays(f, day) && (!f.terminal || terminal.toLowerCase() === f.terminal);
  const concerns = entrantsOf(f, gameById.get(game)).length > 0
    || (!f.terminal && (!f.account || accounts.split(" ").some((account) => isAccount(f, account))));
  return inDays(f, day) && isGame(f, game) && concerns;
}

function applyFilters() {
  const f = readFilters();
  for (const row of document.querySelectorAll(".filterable tbody tr")) row.hidden = !keepsRow(f, row.dataset);
  const chosen = games
    .filter((game) => inDays(f, (game.day ??= local(game.started).slice(0, 10))) && isGame(f, game.game))
    .map((game) => ({ game, entrants: entrantsOf(f, game).map(([, entrant]) => entrant) }))
    .filter(({ entrants }) => entrants.length);
  const everyone = chosen.flatMap(({ entrants }) => entrants);
  const partly = chosen.length > shownRows ? ` The first ${shownRows} are listed.` : "";
  $("totals").textContent = `${counted(chosen.length, "game")}: ${dollars(sum(everyone, "stake_cents"))} in sales and `
    + `${dollars(sum(everyone, "prize_cents"))} in prizes.${partly}`;
  $("game-rows").replaceChildren(...chosen.slice(0, shownRows).map(gameRow));
  $("more").hidden = !partly;
  $("more").textContent = "List more";
  const used = Object.entries(f).filter(([, value]) => value).map((pair) => pair.join(" "));
  $("filtered").hidden = !used.length;
  $("filtered").textContent = `The records below are filtered: ${used.join(", ")}.`;
}

function gameRow({ game, entrants }) {
  const open = element("button", "", game.game);
  open.addEventListener("click", () => openReplay(game));
  const figures = [Object.keys(game.entrants).length, steps(game),
    dollars(sum(entrants, "stake_cents")), dollars(sum(entrants, "prize_cents"))];
  return element("tr", "", element("td", "", open), element("td", "t", local(game.started)),
    element("td", "", game.title), element("td", "", game.status),
    ...figures.map((figure) => element("td", "n", figure)));
}

// Replays

let replaying;
let timer;

const ballName = (game, ball) => game.words[ball - 1] ?? `${game.layout.letters[Math.floor((ball - 1) / 15)] ?? ""}${ball}`;

function openReplay(game) {
  replaying = game;
  pause();
  $("replay").hidden = false;
  $("replay-title").textContent = `Replay of game ${game.game}: ${game.title}, ${local(game.started)}`;
  $("controls").hidden = game.at_table && !steps(game);
  $("ball").max = steps(game);
  showBall(steps(game));
  $("replay").scrollIntoView();
}

function showBall(wanted) {
  const game = replaying;
  const out = Math.max(0, Math.min(wanted, steps(game)));
  $("ball").value = out;
  (game.at_table ? showTable : showCards)(game, out);
  const f = readFilters();
  const accounts = new Set(entrantsOf(f, game).map(([account]) => account));
  const told = game.moments.filter((moment) => moment.accounts?.some((account) => accounts.has(account)) ?? true);
  $("moments").replaceChildren(...told.map((moment) => element("tr",
    moment.balls > out && out < steps(game) ? "to-come" : moment.kind,
    element("td", "n", moment.line), element("td", "t", local(moment.time).slice(11)), element("td", "", moment.what))));
}

function showCards(game, out) {
  const calls = game.calls.slice(0, out);
  const marked = new Set([0, ...game.given, ...calls.flatMap(([ball, , , wild]) => [ball, ...(wild ?? [])])]);
  const [ball, count] = calls.at(-1) ?? [];
  $("position").textContent = out
    ? `${out} of ${counted(game.calls.length, "ball")} out. Call ${count}: ${ballName(game, ball)}.`
    : "No ball is out.";
  $("balls").replaceChildren(...game.calls.map(([number, , passed], at) => element("li",
    at >= out ? "to-come" : `${at === out - 1 ? "latest" : ""} ${passed ? "passed-over" : ""}`, ballName(game, number))));
  $("cards").replaceChildren(...Object.values(game.cards).map((card) => cardFigure(game, card, marked)));
}

function showTable(game, out) {
  $("position").textContent = steps(game) ? `${out} of ${counted(steps(game), "call")} made.` : "";
  $("balls").replaceChildren(...game.turned.flatMap((call, at) => call.map((card, place) => playingCard("li", card,
    at >= out ? "to-come" : place < call.length - 1 ? "passed-over" : at === out - 1 ? "latest" : ""))));
  const hands = game.hands.map((hand) => element("figure", "hand",
    ...hand.cards.map((card, at) => playingCard("i", card, hand.covered_on[at] && hand.covered_on[at] <= out ? "covered" : "")),
    element("figcaption", "", element("b", "", party(hand.account)), element("span", "", hand.notes.join(", ")))));
  $("cards").replaceChildren(...hands, scoreSheet(Object.entries(game.rounds)));
}

const playingCard = (tag, name, state) => element(tag, `playing ${/[DH]/.test(name) ? "red" : ""} ${state}`,
  name.replace(/[CDHS]/, (suit) => "♣♦♥♠"["CDHS".indexOf(suit)]));

function scoreSheet(players) {
  if (!players.length) return "";
  const row = (tag, name, cells) => element("tr", "", element(tag, "", name), ...cells.map((cell) => element(tag, "n", cell)));
  return element("table", "", row("th", "Player", [...players[0][1].map((_, at) => `Round ${at + 1}`), "Total"]),
    ...players.map(([account, rounds]) => row("td", party(account), [...rounds, rounds.reduce((a, b) => a + b, 0)])));
}

function cardFigure(game, card, marked) {
  const { rows, columns, depth, letters, free } = game.layout;
  const grid = element("table", "card");
  if (letters) grid.append(element("tr", "", ...[...letters].map((letter) => element("th", "", letter))));
  for (let row = 0; row < rows; row++) {
    const cells = Array.from({ length: columns }, (_, column) => {
      const square = row * columns + column;
      const numbers = card.face.slice(square * depth, (square + 1) * depth);
      const name = numbers[0] ? numbers.map((n) => game.words[n - 1] ?? n).join("/") : free ? "★" : "";
      const daubed = name && numbers.some((n) => marked.has(n));
      return element("td", `${daubed ? "marked" : ""} ${card.squares >> square & 1 ? "winning" : ""}`, name);
    });
    grid.append(element("tr", "", ...cells));
  }
  const title = element("b", "", `${card.spot ? "Chip" : "Card"} ${card.number}, ${party(card.account)}`);
  const notes = card.notes.map((note) => element("span", "", note));
  return element("figure", "", rows ? grid : "", element("figcaption", "", title, ...notes));
}

function pause() {
  timer = clearInterval(timer);
  $("play").textContent = "Play";
}

function step(balls) {
  showBall($("ball").valueAsNumber + balls);
  if ($("ball").valueAsNumber === steps(replaying)) pause();
}

function play() {
  if ($("ball").valueAsNumber === steps(replaying)) showBall(0);
  $("play").textContent = "Pause";
  timer = setInterval(step, BALL_MS, 1);
}

for (const button of document.querySelectorAll("[data-replay]")) {
  const game = gameById.get(button.dataset.replay);
  button.hidden = !game;
  button.addEventListener("click", () => openReplay(game));
}

if ($("filters")) {
  $("filters").addEventListener("input", applyFilters);
  $("filters").addEventListener("submit", (event) => event.preventDefault());
  $("filters").addEventListener("reset", () => setTimeout(applyFilters));
  $("more").addEventListener("click", () => { shownRows *= 4; applyFilters(); });
  $("ball").addEventListener("input", () => step(0));
  $("back").addEventListener("click", () => step(-1));
  $("forward").addEventListener("click", () => step(1));
  $("play").addEventListener("click", () => (timer ? pause() : play()));
  applyFilters();
}

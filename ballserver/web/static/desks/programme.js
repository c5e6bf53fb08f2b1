// The form in which a manager builds a programme. The hall checks it whole before keeping it.

import {
  button,
  dialog,
  field,
  pair,
  problem,
  say,
  submitting,
  tick,
  told,
} from "../parts/forms.js";
import { get, post } from "../parts/hall.js";
import { h, render } from "../parts/view.js";
import { capital, titled } from "../parts/words.js";

const CALLERS = [
  ["live", "A caller starts games and confirms winners"],
  ["automatic", "The hall runs itself (no paper)"],
];

const PAYS = {
  balls: "It pays from its own prize table.",
  table: "A card table, open throughout. It is played for the pot.",
  bino: "A card table, open throughout. It is played for points.",
};

const NO_STAKES = "Card stakes are off in this hall. Turn them on under Settings first.";

/** The catalogue's games by title, under where they are played. The floor comes first. */
function gamesToAdd(listings) {
  const places = new Set(["on the floor", ...listings.map((each) => each.played).sort()]);
  const sorted = listings.toSorted((one, other) => one.title.localeCompare(other.title));
  const options = (place) =>
    sorted
      .filter(({ played }) => played === place)
      .map(({ name, title }) => h("option", { value: name }, title));
  return [...places].map((place) => h("optgroup", { label: capital(place) }, options(place)));
}

/** A control that keeps `object[key]` up to date. */
const bound = (object, key, read = String) => ({
  value: object[key],
  oninput: ({ target }) => (object[key] = read(target.value)),
});

class ProgrammeForm {
  /** The games that have a bet, which keep its field while it is typed over. */
  #betting = new Set();

  constructor(draft, choices, close) {
    Object.assign(this, { draft, choices, close });
    // A package holds its games themselves here, so that moving a game can't change a package.
    for (const each of draft.packages)
      each.games = new Set(each.games.map((at) => draft.games[at]));
  }

  /** A handler that makes a change and draws the form again. */
  changing = (change) => async (event) => {
    await change(event);
    render(document.querySelector(".programme"), this.fields());
  };

  icon(symbol, words, change, disabled) {
    const onclick = this.changing(change);
    return h(
      "button.icon",
      { type: "button", onclick, disabled, title: words, "aria-label": words },
      symbol,
    );
  }

  view() {
    // One stray Escape must not throw a whole evening's planning away.
    const onkeydown = (event) => void (event.key === "Escape" && event.preventDefault());
    return h(
      "form.programme",
      { onkeydown, onsubmit: submitting(() => this.save()) },
      this.fields(),
    );
  }

  fields() {
    const { draft, choices } = this;
    const append = this.changing(async ({ target }) => {
      const name = target.value;
      target.value = "";
      const game = await told(get(`catalogue/games/${encodeURIComponent(name)}`));
      if (game) draft.games.push(game);
    });
    const add = async (event) => {
      await append(event);
      document.querySelector(".games > :last-child")?.scrollIntoView({ block: "center" });
    };
    const addPackage = this.changing(() =>
      draft.packages.push({ name: "", cards: 6, games: new Set() }),
    );
    return [
      pair(
        field("Programme's name", "name", { ...bound(draft, "name"), placeholder: "Friday night" }),
        field("Calling", "caller", { options: CALLERS, ...bound(draft, "caller") }),
      ),
      h(
        "p.note",
        "Games are played in this order. A prize is dollars (50), a share of sales (40%), or both (10 + 20%).",
      ),
      h(
        "ol.games",
        draft.games.map((game, at) => this.game(game, at)),
      ),
      h(
        ".stack",
        draft.packages.map((each, at) => this.package(each, at)),
      ),
      problem(),
      h(
        "footer",
        h(
          "select",
          { "aria-label": "Add a game", onchange: add },
          h("option", { value: "" }, "Add a game…"),
          gamesToAdd(choices.listings),
        ),
        button("Add a package", addPackage),
        button("Cancel", () => this.close()),
        h("button.primary", "Save the programme"),
      ),
    ];
  }

  game(game, at) {
    const { games } = this.draft;
    const move = (by) => () => games.splice(at + by, 0, ...games.splice(at, 1));
    const addStage = () => game.stages.push({ pattern: "blackout", prize: "" });
    return h(
      "li",
      { "aria-label": `Game ${at + 1}` },
      field("Title", "", { ...bound(game, "title"), onchange: this.changing(() => {}) }),
      field(game.kind === "balls" ? "Card price" : "Stake", "", {
        ...bound(game, "price"),
        disabled: game.kind === "bino",
      }),
      h(
        ".stack.stages",
        game.stages.map((stage, place) => this.stage(game, stage, place)),
        !game.stages.length && this.unstaged(game),
      ),
      h(
        ".tools",
        this.icon("+", "Add a stage", addStage, !game.stages.length),
        this.icon("↑", "Move up", move(-1), at === 0),
        this.icon("↓", "Move down", move(1), at === games.length - 1),
        this.icon("✕", "Remove the game", () => games.splice(at, 1)),
      ),
    );
  }

  unstaged(game) {
    const refused = game.kind === "table" && !this.choices.card_stakes;
    if (game.bet) this.#betting.add(game);
    return h(
      ".unstaged",
      this.#betting.has(game) && field("Bet", "", bound(game, "bet")),
      h("p.note", { class: refused && "refused" }, refused ? NO_STAKES : PAYS[game.kind]),
    );
  }

  stage(game, stage, place) {
    const names = new Set([stage.pattern, ...this.choices.patterns].sort());
    const options = [...names].map((name) => [name, titled(name)]);
    return h(
      ".stage",
      field("Pattern", "", { options, ...bound(stage, "pattern") }),
      field("Prize", "", { ...bound(stage, "prize"), required: false }),
      game.stages.length > 1 &&
        this.icon("−", "Remove the stage", () => game.stages.splice(place, 1)),
    );
  }

  package(each, at) {
    const choice = (game) =>
      tick(game.title, "", {
        checked: each.games.has(game),
        onchange: this.changing(({ target }) =>
          each.games[target.checked ? "add" : "delete"](game),
        ),
      });
    return h(
      "fieldset.stack",
      h("legend", "Package, sold at the desk"),
      h(
        ".stage",
        field("Package's name", "", bound(each, "name")),
        field("Cards a game", "", { type: "number", min: 1, ...bound(each, "cards", Number) }),
        this.icon("✕", "Remove the package", () => this.draft.packages.splice(at, 1)),
      ),
      h(".ticks", this.draft.games.filter((game) => game.kind === "balls").map(choice)),
    );
  }

  async save() {
    const { games, packages } = this.draft;
    const places = (chosen) => games.flatMap((game, at) => (chosen.has(game) ? [at] : []));
    const placed = packages.map((each) => ({ ...each, games: places(each.games) }));
    const { name } = await post("programmes", { ...this.draft, packages: placed });
    say(`${titled(name)} is saved. A session that is already open keeps its games.`);
    this.close(name);
  }
}

export async function editProgramme(name, own) {
  const found = await told(
    Promise.all([get(`programmes/${encodeURIComponent(name)}`), get("catalogue")]),
  );
  if (!found) return;
  const [draft, choices] = found;
  draft.name = own ? titled(name) : "";
  const title = own ? `Edit ${titled(name)}` : `A new programme, from ${titled(name)}`;
  return dialog(title, (close) => new ProgrammeForm(draft, choices, close).view(), "widest");
}

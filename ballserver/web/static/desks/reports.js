// <reports-desk>: any report for a session or a period. It is made when asked for, not on every ball.

import { button, field, told } from "../parts/forms.js";
import { Refusal, download, get } from "../parts/hall.js";
import { empty, figure, panel, table } from "../parts/layout.js";
import { h, render } from "../parts/view.js";
import { dollars, titled } from "../parts/words.js";

const MOST_ROWS = 300;
const PERIOD = "period";
const SHOWN = {
  money: dollars,
  balance: dollars,
  meter: (cents) => `${cents}`.padStart(12, "0"),
  percent: (hundredths) =>
    `${(hundredths / 100).toLocaleString("en-US", { minimumFractionDigits: 2 })}%`,
  count: (count) => count.toLocaleString("en-US"),
};

const show = (cell, kind) => (typeof cell === "number" && SHOWN[kind] ? SHOWN[kind](cell) : cell);

function section({ title, columns, rows, totals, note }) {
  const headings = columns.map(
    (column) => (column.kind === "text" ? "" : ">") + (column.title || " "),
  );
  const shown = (row) => row.map((cell, at) => show(cell, columns[at].kind));
  return h(
    "section.stack",
    h("h3", title),
    table(headings, rows.slice(0, MOST_ROWS).map(shown), "None.", totals && shown(totals)),
    rows.length > MOST_ROWS &&
      h("small", `These are the first ${MOST_ROWS} of ${rows.length} rows. The CSV has them all.`),
    note && h("small", note),
  );
}

class ReportsDesk extends HTMLElement {
  #asked = 0;

  async connectedCallback() {
    this.index = await get("reports");
    const { reports, sessions, today } = this.index;
    this.choice = {
      name: reports[0].name,
      session: sessions[0]?.id ?? PERIOD,
      first: today,
      last: today,
    };
    this.choose();
  }

  get #query() {
    const { session, first, last } = this.choice;
    return session === PERIOD ? { first, last } : { session };
  }

  async choose(change) {
    const turn = ++this.#asked;
    const { name } = Object.assign(this.choice, change);
    this.draw(h(".panel", empty("Adding up…")));
    const made = await get(`reports/${name}`, this.#query).then(
      (report) => this.#report(report),
      (error) => (error instanceof Refusal ? h("p.problem", error.message) : reportError(error)),
    );
    if (turn === this.#asked) this.draw(made);
  }

  draw(report) {
    const { index, choice } = this;
    const control = (key) => ({
      value: choice[key],
      onchange: ({ target }) => target.value && this.choose({ [key]: target.value }),
    });
    const sessions = index.sessions.map(({ id, programme, opened }) => [
      id,
      `${opened}, ${titled(programme)} (${id})`,
    ]);
    const offer = ({ name, title, about }) =>
      button(title, () => this.choose({ name }), {
        title: about,
        "aria-pressed": name === choice.name,
      });
    const chooser = h(
      "nav.panel.unprinted",
      { "aria-label": "Reports" },
      field("Covering", "", {
        options: [...sessions, [PERIOD, "A period of days"]],
        ...control("session"),
      }),
      choice.session === PERIOD && [
        field("From", "", { type: "date", ...control("first") }),
        field("To", "", { type: "date", ...control("last") }),
      ],
      h(".choices", index.reports.map(offer)),
    );
    render(this, h(".stack", chooser), report);
  }

  #report({ name, title, hall, covers, balanced, verdict, facts, tables }) {
    const save = (form) => () => told(download(`reports/${name}`, { ...this.#query, form }));
    return panel(
      title,
      [
        button("Refresh", () => this.choose()),
        button("CSV", save("csv")),
        button("PDF", save("pdf")),
      ],
      h("p.note", `${hall} · ${covers}`),
      h("p.banner", { class: balanced ? "good" : "bad", role: "status" }, verdict),
      facts.length > 0 &&
        h(
          ".figures.facts",
          facts.map((fact) => figure(fact.label, show(fact.value, fact.kind))),
        ),
      tables.map(section),
    );
  }
}

customElements.define("reports-desk", ReportsDesk);

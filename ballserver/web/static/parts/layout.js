// The few shapes that every desk is made of.

import { h } from "./view.js";

export const panel = (title, actions, ...content) =>
  h("section.panel", { "aria-label": title }, h("header", h("h2", title), actions), content);

export const badge = (words, tone) => h("span.badge", { class: tone }, words);

export const figure = (words, value, tone) =>
  h(".figure", { class: tone }, h("span", words), h("b", value));

export const empty = (words) => h("p.empty", words);

/** A heading that starts with > is for a column of numbers. An empty one is for buttons. */
export function table(headings, rows, whenEmpty, totals) {
  if (!rows.length) return empty(whenEmpty);
  const kinds = headings.map((words) => (words ? words.startsWith(">") && "number" : "buttons"));
  const row = (cells) =>
    h(
      "tr",
      cells.map((cell, at) => h("td", { class: kinds[at] }, cell)),
    );
  const heads = headings.map((words, at) => h("th", { class: kinds[at] }, words.replace(/^>/, "")));
  return h(
    ".scroll",
    h(
      "table",
      h("thead", h("tr", heads)),
      h("tbody", rows.map(row)),
      totals && h("tfoot", row(totals)),
    ),
  );
}

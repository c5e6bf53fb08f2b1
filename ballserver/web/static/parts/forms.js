// Asking and acting. Each attempt keeps one idempotency key until the hall has answered it, so
// neither a double click nor a retry over bad Wi-Fi does anything twice.

import { Refusal, newKey, post } from "./hall.js";
import { h, render } from "./view.js";

const TOAST_MS = 5000;
const CHANGED_SINCE =
  "Your first try reached the hall after all, so this one did nothing. Check what it did first.";
const LEFT_IN_DOUBT = "The hall may have done that all the same. Check before you do it again.";

export function say(message, tone = "good") {
  const toasts = document.querySelector(".toasts");
  const toast = Object.assign(document.createElement("p"), { className: tone });
  toast.textContent = message;
  toasts.replaceChildren(toast);
  setTimeout(() => toast.remove(), tone === "good" ? TOAST_MS : 2 * TOAST_MS);
}

const underWay = new Set();

/** Gives the answer, or else says why it was refused and gives nothing. */
export const told = (asking) =>
  asking.catch((error) => {
    if (!(error instanceof Refusal)) throw error;
    say(error.message, "bad");
  });

/** A command with nothing to fill in. */
export async function act(path, body) {
  if (underWay.has(path)) return;
  underWay.add(path);
  return told(post(path, body)).finally(() => underWay.delete(path));
}

export function button(words, onclick, attributes = {}) {
  const shortcut = attributes["aria-keyshortcuts"];
  // The second half of a double click must not land on whatever the first one brought up.
  const once = (event) => event.detail > 1 || onclick(event);
  return h(
    "button",
    { type: "button", onclick: once, ...attributes },
    words,
    shortcut && h("kbd", { "aria-hidden": true }, shortcut),
  );
}

export function field(words, name, { hint, options, ...attributes } = {}) {
  const control = options
    ? h(
        "select",
        { name, required: true, ...attributes },
        options.map(([value, text]) => h("option", { value }, text)),
      )
    : h("input", { name, required: true, autocomplete: "off", maxlength: 200, ...attributes });
  return h(".field", h("label", h("span", words), control), hint && h("small", hint));
}

export const amount = (words, name = "amount", more = {}) =>
  field(words, name, { inputmode: "decimal", placeholder: "0.00", class: "amount", ...more });

export const whole = (words, name, more = {}) =>
  field(words, name, { type: "number", inputmode: "numeric", min: 1, ...more });

export const reason = () => field("Reason", "reason");

export const tick = (words, name, attributes = {}) =>
  h("label.tick", h("input", { type: "checkbox", name, ...attributes }), h("span", words));

export const pair = (...fields) => h(".pair", fields);

/** Another person, who types their own password. `ifNeeded` hides it until the hall asks. */
export const signOff = (words, { ifNeeded = false } = {}) =>
  h(
    "fieldset.sign-off",
    { hidden: ifNeeded, disabled: ifNeeded },
    h("legend", words),
    pair(
      field("Their login", "sign_off.login", { autocapitalize: "none" }),
      field("Their password", "sign_off.password", { type: "password" }),
    ),
  );

/** A name with a dot nests, one that ends in [] is a list, and an empty field is left out. */
export function values(form) {
  const found = {};
  for (const control of form.elements) {
    const { name, type, value, checked } = control;
    if (name.endsWith("[]")) {
      const list = (found[name.slice(0, -2)] ??= []);
      if (checked) list.push(value);
    } else if (name && value !== "" && (type !== "radio" || checked)) {
      const [last, outer] = name.split(".").reverse();
      const typed = { checkbox: checked, number: Number(value), file: control.files?.[0] };
      (outer ? (found[outer] ??= {}) : found)[last] = typed[type] ?? value;
    }
  }
  return found;
}

/** A form's handler. `send(values, key)` may throw a Refusal, which is shown in the form. */
export const submitting = (send) => async (event) => {
  event.preventDefault();
  const form = event.currentTarget;
  if (form.ariaBusy) return;
  const problem = form.querySelector(".problem");
  [form.ariaBusy, problem.textContent] = ["true", ""];
  try {
    await send(values(form), (form.dataset.key ??= newKey()), form);
    delete form.dataset.key;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    // A no from short of the hall, like a mistyped password, says nothing of an earlier try.
    if (error.keySpent) delete form.dataset.key;
    problem.textContent = error.code === "id-reused" ? CHANGED_SINCE : error.message;
    const second = error.code === "sign-off" && form.querySelector(".sign-off");
    if (second) {
      second.hidden = second.disabled = false;
      second.querySelector("input").focus();
    }
  } finally {
    form.ariaBusy = null;
  }
};

export const problem = () => h("p.problem", { role: "alert" });

/** Opens a dialog around `content(close)`, and gives whatever it is closed with. */
export function dialog(title, content, className = "") {
  const box = Object.assign(document.createElement("dialog"), { className, ariaLabel: title });
  return new Promise((resolve) => {
    const close = (result) => (resolve(result), box.close());
    box.onclose = () => (resolve(), box.remove());
    render(box, h("h2", title), content(close));
    document.body.append(box);
    box.showModal();
    // With nothing to fill in, the focus would be on Cancel, and Enter would seem to have sent it.
    if (document.activeElement.closest("footer")) box.querySelector("footer .primary")?.focus();
  });
}

/**
 * A form in a dialog, posted to the path `to` or handed to the function `to`. Cancelling can't call
 * back what has been sent, so its answer is still given. A caller that `settles` finds out for itself
 * what became of a try that was never answered.
 */
export async function ask({ title, note, fields = [], verb, danger, to, body = {}, settles }) {
  let sent, inDoubt;
  async function send(all, key) {
    try {
      return await (typeof to === "string" ? post(to, all, key) : to(all, key));
    } catch (error) {
      inDoubt = !error.keySpent && (inDoubt || error.unsure);
      throw error;
    }
  }
  await dialog(title, (close) =>
    h(
      "form",
      { onsubmit: submitting((all, key) => (sent = send({ ...body, ...all }, key)).then(close)) },
      note && h("p.note", note),
      fields,
      problem(),
      h(
        "footer",
        button("Cancel", () => close()),
        h("button", { class: danger ? "danger" : "primary" }, verb),
      ),
    ),
  );
  return sent?.catch(() => void (inDoubt && !settles && say(LEFT_IN_DOUBT, "bad")));
}

// Enter sends a form from a list of choices too, where a browser would only open the list.
addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.repeat || !event.target.matches?.("form select:required"))
    return;
  event.preventDefault();
  event.target.form.requestSubmit();
});

// A letter presses the button that shows it, unless it is being typed into something.
addEventListener("keydown", (event) => {
  const busy = event.target.closest?.("input, select, textarea") || event.repeat;
  if (busy || event.ctrlKey || event.metaKey || event.altKey) return;
  if (document.querySelector("dialog[open]")) return;
  const target = [...document.querySelectorAll("[aria-keyshortcuts]:enabled")].find(
    (each) => each.ariaKeyShortcuts.toLowerCase() === event.key.toLowerCase(),
  );
  if (!target) return;
  event.preventDefault();
  target.focus();
  target.select?.();
  target.click();
});

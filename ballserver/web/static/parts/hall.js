// The JSON API, and the one waiting request by which a page hears of every change.

import { render } from "./view.js";

let token = document.querySelector("meta[name=csrf-token]")?.content ?? "";
const SHORTEST_BEAT_MS = 100;
const RETRY_MS = 1500;
const ACTIVE_EVERY_MS = 60_000;

const allowed = document.querySelector("meta[name=may]").content.split(" ");

/** Whether to offer a command's button. The hall checks again, whatever the page says. */
export const may = (command) => allowed.includes(command);

export class Refusal extends Error {
  constructor({ code, message, key_spent = false }) {
    super(message);
    this.code = code;
    this.keySpent = key_spent;
  }

  /** Whether the hall may have done it all the same. Asking again with the same key is safe. */
  get unsure() {
    return this.code === "unavailable";
  }
}

const NO_ANSWER = { code: "unavailable", message: "The hall did not answer. Try again." };

const OWN_PASSWORD = "login/password";
let changingPassword;

async function ask(path, options, read = (answer) => answer.json()) {
  let answer, body;
  const tokenThen = token;
  try {
    answer = await fetch(`/api/${path}`, options);
    body = await (answer.ok ? read(answer) : answer.json());
  } catch {
    throw new Refusal(NO_ANSWER);
  }
  if (body?.code === "signed-out" && path !== OWN_PASSWORD) {
    await changingPassword;
    if (token !== tokenThen && !options?.method) return ask(path, options, read);
  }
  if (body?.code === "signed-out") location.reload();
  if (!answer.ok) throw new Refusal(body);
  return body;
}

export const get = (path, query) => ask(query ? `${path}?${new URLSearchParams(query)}` : path);

export function saveAs(name, blob) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Unlike a link, it can show a refusal without leaving the page. */
export const download = (path, query) =>
  ask(`${path}?${new URLSearchParams(query)}`, {}, async (answer) => {
    const [, name] = answer.headers.get("Content-Disposition").split('"');
    saveAs(name, await answer.blob());
    return name;
  });

export function newKey() {
  return [...crypto.getRandomValues(new Uint32Array(4))].map((n) => n.toString(36)).join("-");
}

/** Sending twice under one key does the thing once. */
export function post(path, body = {}, key = newKey()) {
  const file = body instanceof Blob;
  const headers = {
    "Content-Type": file ? "application/octet-stream" : "application/json",
    "X-CSRF-Token": token,
    "Idempotency-Key": key,
  };
  return ask(path, { method: "POST", headers, body: file ? body : JSON.stringify(body) });
}

/** It ends this sign-in and begins another, and a live update may fall between the two. */
export function changePassword(body, key) {
  const changing = post(OWN_PASSWORD, body, key).then((anew) => (token = anew.csrf_token));
  changingPassword = changing.catch(() => {});
  return changing;
}

const watchers = new Set();
const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));
const shown = () => new Promise((go) => addEventListener("visibilitychange", go, { once: true }));
let listening = false;

async function listen() {
  listening = true;
  for (let seen = 0; ;) {
    try {
      // A browser allows six connections to a host, so a hidden tab gives up its own.
      if (document.hidden) await shown();
      ({ beat: seen } = await get("pulse", { seen }));
      const began = performance.now();
      await Promise.all([...watchers].map((each) => each.refresh()));
      document.body.classList.remove("offline");
      // The longer the hall took to answer, the longer it is left to get on with its games.
      await pause(Math.min(SHORTEST_BEAT_MS + 2 * (performance.now() - began), RETRY_MS));
    } catch (error) {
      if (!(error instanceof Refusal)) reportError(error);
      document.body.classList.add("offline");
      seen = 0;
      await pause(RETRY_MS);
    }
  }
}

/** An element that is drawn by `view(data)` from `load()`, and again whenever the hall changes. */
export class Live extends HTMLElement {
  #asked = 0;
  #answered = 0;

  connectedCallback() {
    watchers.add(this);
    if (listening) this.refresh().catch(reportError);
    else listen();
  }

  disconnectedCallback() {
    watchers.delete(this);
  }

  async refresh() {
    const turn = ++this.#asked;
    const data = await this.load();
    if (turn < this.#answered) return;
    [this.#answered, this.data] = [turn, data];
    this.draw();
  }

  draw() {
    if (this.data) render(this, this.view(this.data));
  }
}

// Live updates don't keep a login awake. A person at the desk does.
let activeAt = Date.now();
for (const kind of token ? ["pointerdown", "keydown"] : []) {
  addEventListener(kind, () => {
    if (Date.now() - activeAt < ACTIVE_EVERY_MS) return;
    activeAt = Date.now();
    post("login/renew").catch(() => (activeAt = 0));
  });
}

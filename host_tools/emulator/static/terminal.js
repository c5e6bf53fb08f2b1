// <hardway-terminal name="…" label="…" keyboard>: an emulated terminal's screen and controls.
//
// Keys 1 to 4 go to the terminal that has the focus, or else to the one marked `keyboard`.
// The element fires `look` events, whose detail is the terminal's latest state.

const address = (path) => new URL(path, import.meta.url);
const terminals = new Set();
let following = false;

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// One request serves every terminal on the page.
async function follow() {
  following = true;
  while (terminals.size) {
    const seen = Object.fromEntries([...terminals].map((each) => [each.name, each.version]));
    try {
      const query = new URLSearchParams({ seen: JSON.stringify(seen) });
      const answer = await fetch(address(`news?${query}`));
      if (!answer.ok) throw new Error(answer.statusText);
      const looks = new Map(Object.entries(await answer.json()));
      await Promise.all([...terminals].map((each) => each.show(looks.get(each.name))));
    } catch {
      terminals.forEach((each) => each.lose());
      await new Promise((resume) => setTimeout(resume, 1000));
    }
  }
  following = false;
}

class HardwayTerminal extends HTMLElement {
  version = -1;
  #look = {};
  #sent = Promise.resolve();
  #down = new Set();
  #parts;
  #buzzer;

  get name() {
    return this.getAttribute("name");
  }

  connectedCallback() {
    this.#parts ??= this.#build();
    terminals.add(this);
    if (!following) queueMicrotask(() => following || follow());
  }

  disconnectedCallback() {
    terminals.delete(this);
  }

  #build() {
    const label = this.getAttribute("label") ?? this.name;
    const toggle = (textContent, onclick) => element("button", { textContent, onclick });
    const link = (state) => () => this.#send({ link: this.#look.link === state ? "up" : state });
    const parts = {
      lamp: element("div", { className: "lamp" }),
      screen: element("canvas", { width: 320, height: 240, role: "img" }),
      notice: element("p", { className: "notice", role: "status" }),
      keys: [0, 1, 2, 3].map((button) => this.#key(button)),
      power: toggle("Cut power", () => this.#send({ power: !this.#look.power })),
      cut: toggle("Cut link", link("cut")),
      corrupt: toggle("Corrupt link", link("corrupt")),
      door: toggle("Open door", () => this.#send({ door: !this.#look.door })),
      sound: toggle("Sound", () => this.#toggleSound()),
    };
    const screenshot = element("a", {
      textContent: "Screenshot",
      href: address(`terminals/${encodeURIComponent(this.name)}/screen.png`),
      download: `${this.name}.png`,
    });
    const { lamp, screen, notice, keys, power, cut, corrupt, door, sound } = parts;
    this.attachShadow({ mode: "open" }).append(
      element("link", { rel: "stylesheet", href: address("terminal.css") }),
      element(
        "div",
        { className: "case", tabIndex: 0, role: "group", ariaLabel: `Terminal ${label}` },
        element("header", {}, element("b", {}, "HARDWAY"), lamp, element("span", {}, label)),
        element("div", { className: "glass" }, screen, notice),
        element("div", { className: "keys" }, ...keys),
      ),
      element("div", { className: "bench" }, power, cut, corrupt, door, sound, screenshot),
    );
    return parts;
  }

  #key(button) {
    const key = element("button", { textContent: button + 1, ariaKeyShortcuts: button + 1 });
    key.onpointerdown = (event) => event.button === 0 && this.hold(button, true);
    key.onpointerup = key.onpointerleave = key.onpointercancel = () => this.hold(button, false);
    key.onclick = (event) => {
      if (event.detail) return; // A pointer's click was sent as it happened. This is Enter or Space.
      this.hold(button, true);
      this.hold(button, false);
    };
    return key;
  }

  hold(button, down) {
    if (down === this.#down.has(button)) return;
    this.#down[down ? "add" : "delete"](button);
    this.#parts.keys[button].classList.toggle("down", down);
    this.#send(down ? { down: button } : { up: button });
  }

  // Each waits for the one before, so that a release never overtakes its press.
  #send(action) {
    const request = {
      method: "POST",
      headers: { "X-Hardway-Emulator": "1" },
      body: JSON.stringify(action),
    };
    const to = address(`terminals/${encodeURIComponent(this.name)}`);
    this.#sent = this.#sent.then(() => fetch(to, request)).catch(() => this.lose());
  }

  #toggleSound() {
    if (this.#buzzer) {
      this.#buzzer.context.close();
      this.#buzzer = undefined;
    } else {
      const audio = new AudioContext();
      this.#buzzer = new OscillatorNode(audio, { type: "triangle", frequency: 0 });
      this.#buzzer.connect(new GainNode(audio, { gain: 0.1 })).connect(audio.destination);
      this.#buzzer.start();
    }
    this.#parts.sound.ariaPressed = Boolean(this.#buzzer);
  }

  async show(look) {
    if (!look) return;
    const bytes = Uint8Array.from(atob(look.screen), (letter) => letter.charCodeAt(0));
    const picture = await createImageBitmap(new Blob([bytes], { type: "image/png" }));
    const { lamp, screen, notice, keys, power, cut, corrupt, door } = this.#parts;
    const { texts = [], keys: labels = [] } = look.description;
    Object.assign(screen, { width: picture.width, height: picture.height });
    screen.getContext("2d").drawImage(picture, 0, 0);
    picture.close();
    const isId = (text) => /^(g\d+|[0-9a-f]{16,})$/.test(text);
    screen.ariaLabel = texts.filter((text) => !isId(text)).join(". ");
    keys.forEach((key, button) => (key.ariaLabel = labels[button] || `Button ${button + 1}`));
    notice.textContent = look.power ? "" : "No power";
    power.ariaPressed = !look.power;
    cut.ariaPressed = look.link === "cut";
    corrupt.ariaPressed = look.link === "corrupt";
    door.ariaPressed = Boolean(look.door);
    door.hidden = look.door === null;
    lamp.hidden = look.lamp === null;
    const brightest = Math.max(...(look.lamp ?? [0]));
    const glow = brightest && look.lamp.map((level) => (255 * level) / brightest);
    lamp.style.color = glow ? `rgb(${glow})` : "";
    if (this.#buzzer) this.#buzzer.frequency.value = look.tone_hz;
    this.#look = look;
    this.version = look.version;
    this.dataset.screen = look.description.screen ?? "";
    this.dispatchEvent(new CustomEvent("look", { detail: look, bubbles: true }));
  }

  lose() {
    this.version = -1;
    this.#parts.notice.textContent = "The emulator is not running";
    if (this.#buzzer) this.#buzzer.frequency.value = 0;
  }
}

const buttonOf = (event) => "1234".indexOf(/^(?:Digit|Numpad)(\d)$/.exec(event.code)?.[1] ?? "?");

addEventListener("keydown", (event) => {
  const typing = event.composedPath()[0].closest?.("input, textarea, select, [contenteditable]");
  if (buttonOf(event) < 0 || typing || event.ctrlKey || event.metaKey || event.altKey) return;
  const all = [...terminals];
  const focused = all.find((each) => event.composedPath().includes(each));
  (focused ?? all.find((each) => each.hasAttribute("keyboard")))?.hold(buttonOf(event), true);
});
addEventListener("keyup", (event) => {
  if (buttonOf(event) >= 0) terminals.forEach((each) => each.hold(buttonOf(event), false));
});
addEventListener("blur", () => {
  terminals.forEach((each) => [0, 1, 2, 3].forEach((button) => each.hold(button, false)));
});

customElements.define("hardway-terminal", HardwayTerminal);

// <terminals-desk>: the fleet, with any terminal that needs attention at the top.

import { act, ask, button, field, pair, reason, say, whole } from "../parts/forms.js";
import { Live, Refusal, get, may, post, saveAs } from "../parts/hall.js";
import { badge, figure, panel, table } from "../parts/layout.js";
import { h } from "../parts/view.js";
import { capital } from "../parts/words.js";

const hex = (bytes) => [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
const base64 = (bytes) => btoa(String.fromCharCode(...bytes));

/** Made here, so that the hall never holds the key that signs a terminal's purchases. */
async function newKeys() {
  const { privateKey, publicKey } = await crypto.subtle
    .generateKey("Ed25519", true, ["sign"])
    .catch(() => {
      throw new Refusal({
        message: "This browser can't make the keys. Use hardway terminal enroll.",
      });
    });
  const exported = async (form, key) => new Uint8Array(await crypto.subtle.exportKey(form, key));
  return {
    seed: (await exported("pkcs8", privateKey)).slice(-32),
    own: await exported("raw", publicKey),
    link: crypto.getRandomValues(new Uint8Array(32)),
  };
}

async function enrol({ origin, hall_key, next_seat }) {
  let keys; // A second try must send the same ones.
  const identity = await ask({
    title: "Enrol a terminal",
    note: "Its keys are made in this browser and saved as a file, for “hardway emulate --identity”. A board needs no file: “hardway terminal flash” enrols it.",
    fields: pair(field("Serial number", "serial"), whole("Seat", "seat", { value: next_seat })),
    verb: "Enrol and save its keys",
    async to({ serial, seat }, key) {
      const { seed, own, link } = (keys ??= await newKeys());
      await post(
        "terminals/enrol",
        { terminal: serial, seat, public_key: base64(own), link_key: base64(link) },
        key,
      );
      const kept = { signing_key: hex(seed), public_key: hex(own), link_key: hex(link) };
      return { version: 1, serial, seat, origin, hall_key, ...kept };
    },
  });
  if (identity) saveAs(`${identity.serial}.json`, new Blob([JSON.stringify(identity)]));
}

const disable = ({ serial }) =>
  ask({
    title: `Disable ${serial}?`,
    fields: reason(),
    verb: "Disable it",
    danger: true,
    to: "terminals/set",
    body: { terminal: serial, enabled: false },
  });

const revoke = ({ serial }) =>
  ask({
    title: `Revoke ${serial}?`,
    note: "For one that is lost, stolen or retired. Its keys never work again.",
    verb: "Revoke it",
    danger: true,
    to: "terminals/revoke",
    body: { terminal: serial },
  });

async function update({ approved }, serial) {
  const options = Object.entries(approved).map(([digest, version]) => [
    digest,
    `${version} (${digest.slice(0, 12)})`,
  ]);
  const ordered = await ask({
    title: `Update ${serial ?? "every terminal"}`,
    note: "It installs between games, and goes back if the new firmware fails its checks.",
    fields: field("Approved release", "digest", { options: options.reverse() }),
    verb: "Order the update",
    to: "terminals/update",
    body: { terminals: serial ? [serial] : [] },
  });
  if (ordered) say("The update is ordered.");
}

async function addRelease() {
  const added = await ask({
    title: "Add a release",
    note: "This approves it to play for money, under your name.",
    fields: field("Release file", "file", { type: "file", accept: ".zip" }),
    verb: "Approve it",
    to: ({ file }, key) => post("firmware", file, key),
  });
  if (added) say("The release is approved.");
}

function state({ linked, enabled, mode, reason: why, door_open, fault, updating }) {
  return [
    h(
      ".badges",
      linked ? badge("Online", "good") : badge("Offline"),
      !enabled && badge("Disabled", "warn"),
      mode !== "play" && badge(`${capital(mode)} mode`, "warn"),
      door_open && badge("Door open", "bad"),
      fault && badge("Fault", "bad"),
    ),
    h(
      "small",
      [fault || why, ...updating.map((order) => `Fetching ${order}`)].filter(Boolean).join(". "),
    ),
  ];
}

class TerminalsDesk extends Live {
  #query = "";

  load = () => get("terminals", { query: this.#query });

  view(fleet) {
    const allowed = may("SetTerminal");
    const row = (each) => [
      [h("b", `Seat ${each.seat}`), h("small", each.serial)],
      state(each),
      each.account ? `Account ${each.account}` : "",
      each.firmware && [
        `${each.version} on ${each.board}`,
        h("small", h("code", each.firmware.slice(0, 12))),
      ],
      allowed && [
        each.enabled && each.mode === "play"
          ? button("Disable", () => disable(each))
          : button("Enable", () => act("terminals/set", { terminal: each.serial })),
        button("Update", () => update(fleet, each.serial)),
        button("Revoke", () => revoke(each), { class: "wary" }),
      ],
    ];
    return panel(
      "Terminals",
      allowed && [
        may("ApproveFirmware") && button("Add a release", addRelease),
        button("Update all", () => update(fleet)),
        button("Enrol", () => enrol(fleet), { class: "primary" }),
      ],
      h(
        ".figures",
        figure("Enrolled", fleet.enrolled),
        figure("Online", fleet.linked),
        figure("In use", fleet.seated),
        figure("Need attention", fleet.troubled, fleet.troubled > 0 && "bad"),
      ),
      h("input", {
        type: "search",
        placeholder: "Seat or serial number",
        "aria-label": "Find a terminal",
        "aria-keyshortcuts": "/",
        maxlength: 64,
        oninput: ({ target }) => ((this.#query = target.value), this.refresh()),
      }),
      table(
        ["Terminal", "State", "Player", "Firmware", ""],
        fleet.terminals.map(row),
        "No terminal found.",
      ),
    );
  }
}

customElements.define("terminals-desk", TerminalsDesk);

// <audit-desk>: the export, and what is needed to check it on another computer.

import { Live, get } from "../parts/hall.js";
import { figure, panel } from "../parts/layout.js";
import { h } from "../parts/view.js";

class AuditDesk extends Live {
  load = () => get("journal");

  view({ origin, lines, root, verifier_key, witness }) {
    const tone = { ok: "good", away: "warn", refused: "bad", forked: "bad" }[witness.state];
    const fact = (words, value) => h("div", h("small", words), h("pre", value));
    return [
      panel(
        "The journal",
        h("a.button.primary", { href: "/api/export", download: true }, "Download the export"),
        h(
          ".figures",
          figure("Lines", lines.toLocaleString("en-US")),
          figure("Cosigned by the witness", witness.cosigned_lines.toLocaleString("en-US")),
        ),
        h("p.banner", { class: tone }, witness.message),
        fact("Origin", origin),
        fact("Merkle root", root),
        fact("The hall's verifier key", verifier_key),
      ),
      panel(
        "Check it yourself",
        null,
        h(
          "p",
          "An audit that ran here would be the hall marking its own work. Run it on a computer of your own.",
        ),
        h(
          "ol.steps",
          h("li", "Download the export, and unzip it into a folder."),
          h("li", "Take the hall's key from your own records, not from this page."),
          h("li", "Run:", h("pre", "hardway audit FOLDER --key hall.vkey")),
        ),
        h("p.note", "It recomputes every ball, winner and cent. The export names no player."),
      ),
    ];
  }
}

customElements.define("audit-desk", AuditDesk);

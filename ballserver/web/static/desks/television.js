// The flashboard's own page. A browser speaks, or fills the screen, only after a press.

import "./flashboard.js";

const board = document.querySelector("hall-flashboard");
const voice = document.querySelector("#voice");
const tables = document.querySelector("#tables");

// The choice is in the address, so that a bookmark or a reload keeps it.
tables.ariaPressed = board.tablesOnly =
  new URLSearchParams(location.search).get("show") === "tables";
tables.onclick = () => {
  tables.ariaPressed = board.tablesOnly = !board.tablesOnly;
  history.replaceState(null, "", board.tablesOnly ? "?show=tables" : location.pathname);
  board.refresh().catch(() => {}); // The red bar tells of a hall that is not answering.
};
voice.hidden = !("speechSynthesis" in window);
voice.onclick = () => {
  voice.ariaPressed = board.speaking = !board.speaking;
};
document.querySelector("#fill").onclick = () =>
  document.fullscreenElement
    ? document.exitFullscreen()
    : document.documentElement.requestFullscreen();

let resting;
function wake() {
  document.body.classList.add("awake");
  clearTimeout(resting);
  resting = setTimeout(() => document.body.classList.remove("awake"), 4000);
}
for (const kind of ["pointermove", "pointerdown", "keydown"]) addEventListener(kind, wake);
wake();

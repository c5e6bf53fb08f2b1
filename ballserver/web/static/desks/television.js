// The flashboard's own page. A browser speaks, or fills the screen, only after a press.

import "./flashboard.js";

const board = document.querySelector("hall-flashboard");
const voice = document.querySelector("#voice");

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

// A hall chooses its own names and prizes, so no fixed size fits them all.

const SMALLEST = 0.4;

/** Makes what is in each `.shrinks` box as small as it must be to fit. */
export function shrink(board) {
  for (const box of board.querySelectorAll(".shrinks")) {
    for (let size = 1; size > SMALLEST; size *= 0.94) {
      box.style.setProperty("--shrink", size);
      if (box.scrollHeight <= box.clientHeight && box.scrollWidth <= box.clientWidth) break;
    }
  }
}

// Forms that move money. The browser notes each attempt before it is sent, and forgets it only once
// the hall has said what became of it. While any is in doubt no other starts, whether the form was
// closed, the page loaded again or the browser restarted.

import { ask, button, dialog, say } from "./forms.js";
import { Refusal, post } from "./hall.js";
import { showReceipt } from "./slips.js";
import { h } from "./view.js";

const NOTED = "unanswered/";
const CALLED_OFF = "That try was called off, and no money moved. Send it again.";

const inDoubt = () =>
  Object.keys(localStorage).flatMap((name) =>
    name.startsWith(NOTED) ? [name.slice(NOTED.length)] : [],
  );

function showDone(title, receipt) {
  const notice = h("p.banner.warn.unprinted", `“${title}” was done already. Don't do it again.`);
  if (receipt) return showReceipt(receipt, notice);
  const done = (close) => button("Done", () => close(), { class: "primary" });
  return dialog("Already done", (close) => h(".stack", notice, h("footer", done(close))));
}

/** Has the hall settle every doubt, and says how. Gives whether a new payment may start. */
async function settle() {
  let clear = true;
  for (const key of inDoubt()) {
    const title = localStorage.getItem(NOTED + key);
    try {
      const { done, receipt } = await post("counter/call-off", {}, key);
      if (done) await showDone(title, receipt);
      else say(`“${title}” was not done. No money moved.`, "bad");
      localStorage.removeItem(NOTED + key);
      clear &&= !done;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      say(`“${title}” may have been done. No more money moves here until the hall says.`, "bad");
      return false;
    }
  }
  return clear;
}

const noting = (title, to) => async (values, key) => {
  const repeat = inDoubt().includes(key);
  localStorage.setItem(NOTED + key, title);
  try {
    const answer = await (typeof to === "string" ? post(to, values, key) : to(values, key));
    localStorage.removeItem(NOTED + key);
    return answer;
  } catch (error) {
    if (error.code === "id-reused") {
      // If an earlier try was done, the form closes, and settling then shows it.
      if ((await post("counter/call-off", {}, key)).done) return;
      error = new Refusal({ code: "called-off", message: CALLED_OFF, key_spent: true });
    }
    if (error.keySpent || !(repeat || error.unsure)) localStorage.removeItem(NOTED + key);
    throw error;
  }
};

/** Ask, and then show the receipt, or else say `done`. */
export async function askForMoney({ to, ...question }, done) {
  if (!(await settle())) return;
  const handled = await ask({ ...question, to: noting(question.title, to), settles: true });
  if (handled?.receipt) await showReceipt(handled.receipt);
  else if (handled) say(done);
  else await settle();
}

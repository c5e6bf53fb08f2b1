// The two buttons that every desk has.

import { act, ask, field, say } from "../parts/forms.js";
import { Refusal, changePassword } from "../parts/hall.js";

const DIFFERENT = "The two new passwords differ. Type them again.";

document.querySelector("#sign-out").onclick = async () => {
  await act("logout");
  location.assign("/");
};

document.querySelector("#me").onclick = async () => {
  const changed = await ask({
    title: "Change your password",
    fields: [
      field("Current password", "old", { type: "password", autocomplete: "current-password" }),
      field("New password", "new", {
        type: "password",
        autocomplete: "new-password",
        hint: "At least 10 characters. A few unrelated words make a good one.",
      }),
      field("New password again", "again", { type: "password", autocomplete: "new-password" }),
    ],
    verb: "Change password",
    async to({ again, ...passwords }, key) {
      if (again !== passwords.new) throw new Refusal({ message: DIFFERENT });
      return changePassword(passwords, key);
    },
  });
  if (changed) say("Your password is changed. Any other browser must sign in again.");
};

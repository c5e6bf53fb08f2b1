// The two buttons that every desk has.

import { act, ask, field } from "../parts/forms.js";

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
    ],
    verb: "Change password",
    to: "login/password",
  });
  if (changed) location.reload();
};

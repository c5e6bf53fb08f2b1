import { submitting } from "../parts/forms.js";
import { post } from "../parts/hall.js";

document.querySelector("form").onsubmit = submitting(async (credentials) => {
  await post("login", credentials);
  location.reload();
});

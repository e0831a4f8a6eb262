// Keeps the browser's address up with the view, without adding to its history.

import { addButtons, sendPresses } from "./presenter.js";

const OF_THE_FRAME = ["embed", "embed_options", "present"];

export function render({ data, parentElement, setStateValue }) {
  const { query, heard } = JSON.parse(new TextDecoder().decode(data));
  addButtons(parentElement);
  sendPresses(heard, (presses) => setStateValue("presses", presses));
  const address = new URL(location.href);
  // A view that is not known yet stays as its link has it. The room's key never stays.
  const stays = (name) => (query === null ? name !== "key" : OF_THE_FRAME.includes(name));
  const kept = address.search.slice(1).split("&").filter((field) => stays(field.split("=")[0]));
  address.search = [query, ...kept].filter(Boolean).join("&");
  if (address.href !== location.href) history.replaceState(history.state, "", address);
}

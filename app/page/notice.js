// A message at the foot of the window.

import { byId } from "./built.js";

let timer = 0;

/** @type {(text: string, seconds?: number) => void} Without a time, it stays until it is closed. */
export function notify(text, seconds) {
  clearTimeout(timer);
  byId("notice-words").textContent = text;
  if (seconds) timer = setTimeout(() => notify(""), 1000 * seconds);
}

byId("dismiss").addEventListener("click", () => notify(""));

// The working, whole or a step at a time.

import { byId } from "./built.js";
import { now, onChange } from "./session.js";

const box = byId("steps");
/** @type {string[]} */ let pieces = [];
let revealed = 1;
let outline = "";

/** @param {string[]} steps */
export function showSteps(steps) {
  // Most steps have no numbers in them, and need not be laid out again.
  steps.forEach((html, index) => {
    const piece = box.children[index] ?? box.appendChild(document.createElement("div"));
    if (html !== pieces[index]) piece.innerHTML = html;
  });
  for (const extra of [...box.children].slice(steps.length)) extra.remove();
  pieces = steps;
  byId("working").hidden = !steps.length;
  reveal(revealed);
}

/** @param {number} count */
function reveal(count) {
  const { stepwise } = now.view;
  if (pieces.length) revealed = Math.max(1, Math.min(count, pieces.length));
  for (const [index, piece] of [...box.children].entries()) {
    piece.toggleAttribute("hidden", stepwise && index >= revealed);
  }
  box.classList.toggle("stepwise", stepwise);
  byId("stepper").hidden = !stepwise;
  byId("step-count").textContent = `${revealed - 1} / ${pieces.length - 1}`;
  byId("back").ariaDisabled = String(revealed === 1);
  byId("next").ariaDisabled = String(revealed === pieces.length);
}

/** @param {number} by */
function step(by) {
  reveal(revealed + by);
  const piece = box.children[revealed - 1];
  piece.scrollIntoView({ block: "nearest" });
  byId("step-words").textContent = piece.textContent;
}

onChange((cause) => {
  const { route, short, stepwise } = now.view;
  const before = outline;
  outline = [route, short, stepwise].join();
  if (cause === "opened" || outline !== before) reveal(1);
  byId("routes", HTMLFieldSetElement).disabled = short;
});

byId("back").addEventListener("click", () => step(-1));
byId("next").addEventListener("click", () => step(1));
// A presenter's remote sends these keys.
byId("stepper").addEventListener("keydown", (event) => {
  const by = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 }[event.key];
  if (!by) return;
  event.preventDefault();
  step(by);
});

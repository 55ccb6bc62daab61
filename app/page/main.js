// Keeps the page in step with the session: the table at once, and the rest as Python answers.

import "./sharing.js";
import "./sources.js";
import { byId, say } from "./built.js";
import { drawGraph } from "./graph.js";
import { drawTable, markFaults } from "./grid.js";
import { notify } from "./notice.js";
import { ask, Refusal, started } from "./python.js";
import { showResult } from "./result.js";
import { arrive, future, look, now, onChange, past, redo, undo } from "./session.js";
import { showSteps } from "./steps.js";

/** @typedef {import("./session.js").Cause} Cause */

/** @type {NodeListOf<HTMLInputElement>} Each is named after its part of the view. */
const viewControls = document.querySelectorAll("#output [name]");
/** @type {Cause[]} The changes that Python has yet to be asked about. */ const pending = [];
let spokenLang = "";

function translate() {
  const { lang } = now.view;
  if (lang === spokenLang) return;
  document.documentElement.lang = spokenLang = lang;
  document.title = `leastline: ${say("TITLE")}`;
  byId("language").lang = lang === "ja" ? "en" : "ja";
  for (const element of document.querySelectorAll("[data-say]")) {
    element.textContent = say(element.getAttribute("data-say") ?? "");
  }
}

function drawControls() {
  for (const control of viewControls) {
    const value = now.view[/** @type {keyof typeof now.view} */ (control.name)];
    const text = typeof value === "string" ? value : value ? "1" : "";
    if (control.type === "radio") control.checked = control.value === text;
    else if (control.type === "checkbox") control.checked = Boolean(value);
    else control.value = text;
  }
  byId("undo", HTMLButtonElement).disabled = !past.length;
  byId("undo-tap", HTMLButtonElement).disabled = !now.placed;
  byId("redo", HTMLButtonElement).disabled = !future.length;
}

/** Only the latest state is asked about, however many changes were made while Python was busy. */
async function catchUp() {
  byId("output").ariaBusy = "true";
  while (pending.length) {
    await started.catch(() => {});
    const causes = pending.splice(0);
    const keepAxes = !causes.includes("opened") && !causes.includes("typed");
    try {
      const answer = await ask("answer");
      markFaults(answer);
      showResult(answer);
      drawGraph(answer, { keepAxes });
      byId("loading").hidden = true;
      if (!pending.length && causes.at(-1) !== "dragging") showSteps(await ask("steps"));
    } catch (error) {
      if (!(error instanceof Refusal)) console.error(error);
      markFaults({ badCells: [], badFormulas: {} });
      showResult({ problem: error instanceof Refusal ? error.message : say("FAILED") });
      drawGraph(undefined, { keepAxes });
      showSteps([]);
      byId("loading").hidden = true;
    }
  }
  byId("output").ariaBusy = "false";
}

onChange((cause) => {
  translate();
  drawTable(cause);
  drawControls();
  pending.push(cause);
  if (byId("output").ariaBusy !== "true") catchUp();
});

for (const control of viewControls) {
  control.addEventListener("input", () => {
    const { name, type, checked, value } = control;
    if (name === "trying" || name === "short") look({ [name]: Boolean(value) });
    else look({ [name]: type === "checkbox" ? checked : value });
  });
}
byId("language").addEventListener("click", () => {
  notify("");
  look({ lang: now.view.lang === "ja" ? "en" : "ja" });
});
for (const id of ["undo", "undo-tap"]) byId(id).addEventListener("click", undo);
byId("redo").addEventListener("click", redo);
document.addEventListener("keydown", (event) => {
  const key = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
  const elsewhere = /** @type {Element} */ (event.target).closest("dialog, #exercise");
  if ((key !== "z" && key !== "y") || elsewhere) return;
  event.preventDefault();
  if (key === "y" || event.shiftKey) redo();
  else undo();
});

// Whatever a button asked of Python and was refused.
addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  notify(event.reason.message);
});
addEventListener("hashchange", arrive);
arrive();

// Only now, so that the copy for use offline comes from the browser's cache and delays nothing.
// A host without HTTPS, or a private window, may allow none.
started.then(() => navigator.serviceWorker?.register("service-worker.js")).catch(() => {});

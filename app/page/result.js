// The answer in words and numbers; or, in an exercise, the reader's attempt at it.

import { byId, say } from "./built.js";
import { make } from "./figure.js";
import { BLANK } from "./grid.js";
import { ask } from "./python.js";
import { look, now, onChange, open } from "./session.js";
import { tableOf } from "./stored.js";

const attempt = ["my-slope", "my-intercept"].map((id) => byId(id, HTMLInputElement));
let speaking = 0;

/** @type {(id: string, texts: string[]) => void} */
const paragraphs = (id, texts) => byId(id).replaceChildren(...texts.map((t) => make("p", {}, t)));

/** @type {(id: string, pairs: string[][]) => void} */
function list(id, pairs) {
  const parts = pairs.flatMap(([term, value]) => [
    make("dt", {}, term),
    make("dd", { class: value.includes("±") ? "estimate" : "" }, value),
  ]);
  byId(id).replaceChildren(...parts);
}

/** @param {Partial<import("./python.js").Answer>} answer */
export function showResult({ equation = "", problem = "", facts = [], notes = [], digits = {} }) {
  const { exercise, trying } = now.view;
  const concealed = exercise || trying;
  byId("result").classList.toggle("concealed", concealed);
  byId("result").classList.toggle("exercise", exercise);
  byId("exercise").hidden = !exercise || !equation;
  byId("equation").textContent = concealed ? "" : equation;
  byId("equation").style.setProperty("--characters", String(concealed ? 1 : equation.length || 1));
  byId("problem").textContent = problem;
  paragraphs("notes", notes);
  list("facts", facts);
  const inFull = Object.entries(digits).map(([name, text]) => [say(name.toUpperCase()), text]);
  list("digits", inFull);
  // A screen reader hears the outcome once typing pauses, and not at every key.
  const outcome = [byId("equation").textContent, problem, ...notes].join(" ").trim();
  clearTimeout(speaking);
  speaking = setTimeout(() => {
    if (byId("spoken").textContent !== outcome) byId("spoken").textContent = outcome;
  }, 800);
}

onChange((cause) => {
  if (cause !== "viewed") paragraphs("remarks", []);
  if (cause === "opened") for (const input of attempt) input.value = "";
});

byId("practise").addEventListener("click", async () => {
  const [seed] = crypto.getRandomValues(new Uint32Array(1));
  const rows = (await ask("exercise", { seed })).map(([x, y]) => ({ ...BLANK, x, y }));
  open({ ...tableOf({}), rows }, { exercise: true });
  // On a phone, the task is below the table.
  if (byId("result").offsetTop > byId("sheet").offsetTop) byId("practise").scrollIntoView();
});

byId("exercise").addEventListener("submit", async (event) => {
  event.preventDefault();
  const { right, remarks } = await ask("mark", { line: attempt.map((input) => input.value) });
  paragraphs("remarks", remarks);
  if (right) reveal();
  else byId("remarks").scrollIntoView({ block: "nearest" });
});

function reveal() {
  look({ exercise: false, stepwise: false, trying: false });
  byId("remarks").focus();
}

byId("reveal").addEventListener("click", () => {
  paragraphs("remarks", []);
  reveal();
});

// The figure that the report has too, here with points that can be added, moved and left out.

import { byId, say } from "./built.js";
import { Figure } from "./figure.js";
import { rowsWith, scrollToRow } from "./grid.js";
import { ask } from "./python.js";
import { edit, now } from "./session.js";

/** @type {Figure | undefined} */ let figure;
/** @type {import("./python.js").Answer | undefined} */ let shown;
/** @type {string[] | undefined} */ let compared;
/** @type {import("./stored.js").Row | undefined} The dragged point, as it was typed. */ let before;

/** A place on the graph says what a formula gave, and not what was put into it. */
const hasFormula = () => Boolean(now.table.xFormula.trim() || now.table.yFormula.trim());

/** @type {(point: import("./figure.js").Which) => number} */
const rowOf = ({ index, leftOut }) => (leftOut ? shown?.leftOut : shown?.used)?.[index] ?? 0;

/** @type {(value: number) => string} */
function typed(value) {
  // A table with decimal commas would be ambiguous with a decimal point in it.
  const commas = now.table.rows.some(({ x, y }) => /^[^.]*,[^.]*$/.test(x + y));
  return commas ? String(value).replace(".", ",") : String(value);
}

/** @type {import("./figure.js").Hooks} */
const hooks = {
  onAdd([x, y]) {
    if (hasFormula()) return;
    const { rows } = now.table;
    const cells = { x: typed(x), y: typed(y), sigma: rows.at(-1)?.sigma ?? "" };
    edit({ rows: rowsWith(rows.length, cells) }, "placed");
    scrollToRow(rows.length);
  },
  onMove(point, values, done) {
    if (hasFormula()) return;
    const row = rowOf(point);
    before ??= now.table.rows[row];
    const [x, y] = values.map((value) => (value === null ? null : typed(value)));
    const rows = rowsWith(row, { x: x ?? before.x, y: y ?? before.y });
    if (done) before = undefined;
    edit({ rows }, done ? "placed" : "dragging", "drag");
    scrollToRow(row);
  },
  onToggle(point) {
    const row = rowOf(point);
    edit({ rows: rowsWith(row, { out: !now.table.rows[row]?.out }) }, "placed");
    scrollToRow(row);
  },
  async onCompare(line) {
    compared = line;
    const comparison = line && (await ask("compare", { line }));
    if (compared !== line) return; // The reader has moved on meanwhile.
    byId("comparison").hidden = !comparison;
    byId("verdict").textContent = comparison?.verdict ?? "";
    byId("shares").innerHTML = comparison?.steps.join("") ?? "";
  },
};

/** @type {(answer: import("./python.js").Answer | undefined, how: {keepAxes: boolean}) => void} */
export function drawGraph(answer, { keepAxes }) {
  shown = answer;
  byId("graph").hidden = !answer;
  byId("save-plot", HTMLButtonElement).disabled = !answer;
  if (!answer) return;
  const { exercise } = now.view;
  const trying = now.view.trying && Boolean(answer.figure.lines);
  const residuals = trying ? "squares" : now.view.residuals;
  const description = exercise && !trying ? { data: answer.figure.data } : answer.figure;
  if (!figure) {
    figure = new Figure(byId("figure"), description, hooks);
    figure.controls.append(byId("comparison"));
  }
  figure.update(description, {
    keepAxes,
    view: { trying, residuals, editing: !trying && !exercise },
  });
  byId("result").classList.toggle("trying", trying);
  const how = trying ? "HOW_TO_TRY" : hasFormula() ? "HOW_TO_LEAVE_OUT" : "HOW_TO_EDIT";
  byId("how").textContent = exercise && !trying ? "" : say(how);
}

// The table of cells, with the names above it and the options below.

import { BUILT, byId, say } from "./built.js";
import { make } from "./figure.js";
import { notify } from "./notice.js";
import { edit, isBlank, now } from "./session.js";
import { COLUMNS, entries, TEXTS } from "./stored.js";

/** @typedef {import("./stored.js").Row} Row */

/** @type {Row} */
export const BLANK = { x: "", y: "", sigma: "", out: false };
const [LEAST_ROWS, MOST_PRINTED] = [4, 40];
const SWITCHES = /** @type {const} */ (["origin", "errors"]);
// An iPhone's keypad for decimals has no minus sign.
const KEYPAD = navigator.platform === "iPhone" ? "text" : "decimal";

const body = byId("rows", HTMLTableSectionElement);
/** @type {WeakMap<Element, Row>} What each line of the table shows. */ let drawn = new WeakMap();
let drawnLang = "";
let visits = 0; // What is typed in one visit to a field is undone as one.

/** @type {(row: number, name: string) => HTMLInputElement | null | undefined} */
const control = (row, name) => body.rows[row]?.querySelector(`[name=${name}]`);

/** @type {(input: HTMLInputElement, text: string) => void} Setting it would move the caret. */
function fill(input, text) {
  if (input.value !== text) input.value = text;
}

/** @type {(target: EventTarget | null) => {row: number, name: string} | undefined} */
export function placeOf(target) {
  const line = target instanceof HTMLElement && body.contains(target) && target.closest("tr");
  return line ? { row: line.sectionRowIndex, name: target.getAttribute("name") ?? "" } : undefined;
}

/** @type {(row: number, change: Partial<Row>) => Row[]} The rows with one changed, or added. */
export function rowsWith(row, change) {
  const { rows } = now.table;
  const length = Math.max(rows.length, row + 1);
  const padded = Array.from({ length }, (_, index) => rows[index] ?? BLANK);
  return padded.with(row, { ...padded[row], ...change });
}

/** @param {import("./session.js").Cause} cause */
export function drawTable(cause) {
  const { table, view } = now;
  if (view.lang !== drawnLang) [drawn, drawnLang] = [new WeakMap(), view.lang];
  // The row that is being typed in stays, with a spare one after it.
  const focused = cause === "opened" ? 0 : (placeOf(document.activeElement)?.row ?? 0);
  const wanted = Math.max(LEAST_ROWS, table.rows.length + 1, focused + 1);
  const count = Math.min(wanted, BUILT.texts.mostRows);
  const lines = [...body.rows];
  for (const line of lines.splice(count)) line.remove();
  for (let index = 0; index < count; index++) {
    const [line, row] = [lines[index] ?? addLine(), table.rows[index] ?? BLANK];
    if (drawn.get(line) !== row) drawLine(line, row, index + 1);
  }
  byId("grid").classList.toggle("errors", table.errors);
  byId("data").classList.toggle("long", count > MOST_PRINTED);
  for (const [name] of entries(TEXTS)) {
    const input = byId(name, HTMLInputElement);
    const { example } = input.dataset;
    fill(input, table[name]);
    input.placeholder = example ? say("SUCH_AS", { example }) : say("NAME_HINT");
    if (!example) input.ariaLabel = say("NAME_OF", { axis: name[0] });
  }
  for (const name of SWITCHES) byId(name, HTMLInputElement).checked = table[name];
  if (cause === "opened") {
    const { origin, errors, xFormula, yFormula, sigmaFormula, derive } = table;
    const used = origin || errors || xFormula || yFormula || sigmaFormula || derive;
    byId("options", HTMLDetailsElement).open = Boolean(used);
    byId("sheet").scrollTop = 0;
  }
}

function addLine() {
  body.append(byId("row", HTMLTemplateElement).content.children[0].cloneNode(true));
  return /** @type {HTMLTableRowElement} */ (body.lastElementChild);
}

/** @type {(line: HTMLTableRowElement, cells: Row, row: number) => void} */
function drawLine(line, cells, row) {
  const inputs = line.querySelectorAll("input");
  if (!drawn.has(line)) {
    line.cells[0].textContent = String(row);
    COLUMNS.forEach((name, index) => {
      inputs[index].ariaLabel = say("CELL", { row, axis: name === "sigma" ? "σ" : name });
      inputs[index].inputMode = KEYPAD;
    });
    inputs[3].ariaLabel = say("USE_ROW", { row });
    line.querySelector("button")?.setAttribute("aria-label", say("DELETE_ROW", { row }));
  }
  for (const [index, name] of COLUMNS.entries()) fill(inputs[index], cells[name]);
  inputs[3].checked = !cells.out;
  line.className = isBlank(cells) ? "spare" : cells.out ? "out" : "";
  drawn.set(line, cells);
}

/** @param {Pick<import("./python.js").Answer, "badCells" | "badFormulas">} answer */
export function markFaults({ badCells, badFormulas }) {
  for (const reason of byId("data").querySelectorAll(".reason")) reason.remove();
  for (const input of byId("data").querySelectorAll("[aria-invalid]")) {
    for (const name of ["aria-invalid", "aria-describedby", "class"]) input.removeAttribute(name);
  }
  /** @type {(input: HTMLInputElement, id: string, text: string) => Element} */
  function reasonFor(input, id, text) {
    const [words, ...pointed] = text.split("\n"); // A formula, and a caret under its mistake.
    input.ariaInvalid = "true";
    input.setAttribute("aria-describedby", id);
    input.classList.toggle("empty", !input.value);
    const kind = input.value ? "reason" : "reason missing";
    const shown = make("div", { class: "pointed", "aria-hidden": "true" }, pointed.join("\n"));
    return make("div", { id, class: kind }, words, shown);
  }
  for (const { row, column, reason } of badCells) {
    const input = control(row, column);
    const place = input?.closest("tr")?.lastElementChild;
    if (input) place?.append(reasonFor(input, `reason-${row}-${column}`, reason));
  }
  for (const [name, reason] of Object.entries(badFormulas)) {
    const input = byId(name, HTMLInputElement);
    input.parentElement?.after(reasonFor(input, `reason-${name}`, reason));
  }
}

/** @param {number} row */
export function scrollToRow(row) {
  const sheet = byId("sheet");
  sheet.scrollTop = (body.rows[row]?.offsetTop ?? 0) - sheet.clientHeight / 2;
}

byId("data").addEventListener("focusin", () => visits++);

body.addEventListener("input", ({ target }) => {
  const place = placeOf(target);
  if (!place || !(target instanceof HTMLInputElement)) return;
  const { row, name } = place;
  if (name === "use") edit({ rows: rowsWith(row, { out: !target.checked }) });
  else edit({ rows: rowsWith(row, { [name]: target.value }) }, "typed", String(visits));
});

body.addEventListener("click", ({ target }) => {
  const place = placeOf(target);
  if (place?.name !== "delete") return;
  edit({ rows: now.table.rows.toSpliced(place.row, 1) });
  if (body.rows[place.row]?.className === "spare") control(place.row, "x")?.focus();
});

// As in a spreadsheet. Tab and Enter visit only the cells, and the arrows reach the rest.
body.addEventListener("keydown", (event) => {
  const [place, input] = [placeOf(event.target), /** @type {HTMLInputElement} */ (event.target)];
  if (!place || event.isComposing || event.shiftKey || event.altKey || event.metaKey) return;
  const cells = COLUMNS.slice(0, now.table.errors ? 3 : 2);
  const names = [...cells, "use", "delete"];
  const [{ row, name }, at] = [place, names.indexOf(place.name)];
  const isCell = at < cells.length;
  /** @type {Record<string, false | [number, string]>} */
  const moves = {
    ArrowUp: [row - 1, name],
    ArrowDown: [row + 1, name],
    ArrowLeft: (!isCell || input.selectionEnd === 0) && [row, names[at - 1]],
    ArrowRight: (!isCell || input.selectionStart === input.value.length) && [row, names[at + 1]],
    Enter: isCell && (at + 1 < cells.length ? [row, names[at + 1]] : [row + 1, "x"]),
  };
  const move = moves[event.key];
  const next = move && control(...move);
  if (move && move[0] === BUILT.texts.mostRows) notify(say("TOO_MANY_ROWS"));
  if (!next) return;
  event.preventDefault();
  next.focus();
  next.select?.();
});

for (const [name] of entries(TEXTS)) {
  const input = byId(name, HTMLInputElement);
  Object.assign(input, { autocomplete: "off", autocapitalize: "off", spellcheck: false });
  input.addEventListener("input", () => edit({ [name]: input.value }, "typed", String(visits)));
}
for (const name of SWITCHES) {
  const input = byId(name, HTMLInputElement);
  input.addEventListener("input", () => edit({ [name]: input.checked }));
}

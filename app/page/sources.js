// Where a table may come from: the clipboard, a file, an example or an earlier draft.

import { byId, say, texts } from "./built.js";
import { make } from "./figure.js";
import { BLANK, placeOf } from "./grid.js";
import { notify } from "./notice.js";
import { ask, Refusal } from "./python.js";
import { edit, now, open, resume } from "./session.js";
import { COLUMNS, deleteDraft, drafts, fieldsOf, tableOf } from "./stored.js";

const MOST_BYTES = 1_000_000;
let fromSheet = ""; // The last text that came from a spreadsheet, where 1,500 is one cell.

/** @type {(text: string) => string} As a text area has it. */
const lines = (text) => text.replaceAll("\r\n", "\n");

/** @type {(column: string) => object} The names that a unit found in pasted cells is added to. */
function namesAt(column) {
  const { xName, yName, rows } = now.table;
  const own = { x: xName || "x", y: yName || "y" };
  return { ...(rows.length ? { x: "x", y: "y" } : own), one: own[/** @type {"x"} */ (column)] };
}

/** @type {(id: string) => HTMLDialogElement} */
const dialog = (id) => byId(id, HTMLDialogElement);

/**
 * Two columns or more make a new table, unless they are pasted below the first row or into an
 * empty one. One column goes where it was pasted.
 * @type {(text: string, at?: {row: number, name: string}) => Promise<void>}
 */
async function take(text, at = { row: 0, name: "x" }) {
  if (text.length > MOST_BYTES) throw new Refusal(say("TOO_MANY_ROWS"));
  const details = { text, sheet: lines(text) === fromSheet, into: at.row ? {} : namesAt(at.name) };
  let found = await ask("paste", details);
  if ("choices" in found) {
    const chosen = await chooseColumns(found.choices);
    if (chosen) found = await ask("paste", { ...details, chosen });
  }
  if ("choices" in found) return;
  const { names, columns } = found;
  const fresh = columns.length > 1 && !at.row && now.table.rows.length > 0;
  const table = { ...(fresh ? tableOf({}) : now.table) };
  const keys = columns.length > 1 ? COLUMNS : [at.name];
  const rows = Array.from(
    { length: Math.max(table.rows.length, at.row + columns[0].length) },
    (_, row) => {
      const cells = columns.map((column, index) => [keys[index], column[row - at.row]]);
      const given = Object.fromEntries(cells.filter(([, cell]) => cell !== undefined));
      return { ...(table.rows[row] ?? BLANK), ...given };
    },
  );
  table.xName = names[keys.indexOf("x")] || table.xName;
  table.yName = names[keys.indexOf("y")] || table.yName;
  table.errors ||= columns.length > 2;
  if (fresh) open({ ...table, rows }, { own: true });
  else edit({ ...table, rows });
}

/** @type {(choices: string[]) => Promise<number[] | undefined>} */
async function chooseColumns(choices) {
  const box = dialog("columns");
  const menus = [...box.querySelectorAll("select")];
  menus.forEach((menu, index) => {
    menu.replaceChildren(...choices.map((text, value) => new Option(text, String(value))));
    menu.selectedIndex = index;
  });
  menus[2].add(new Option(say("NONE"), "", true, true), 0);
  box.returnValue = "";
  box.showModal();
  await new Promise((resolve) => box.addEventListener("close", resolve, { once: true }));
  const chosen = menus.filter((menu) => menu.value).map((menu) => Number(menu.value));
  return box.returnValue ? chosen : undefined;
}

/** @param {File} file */
async function takeFile(file) {
  if (file.size > MOST_BYTES) throw new Refusal(say("TOO_MANY_ROWS"));
  const text = await file.text();
  if (/[\0\ufffd]/.test(text)) throw new Refusal(say("NOT_PLAIN"));
  await take(text);
}

function listDrafts() {
  const items = drafts().map((draft) => {
    const { xName, yName, rows } = tableOf(fieldsOf(draft.link));
    const name = say("DRAFT", { names: `${xName || "x"} – ${yName || "y"}`, count: rows.length });
    const style = /** @type {const} */ ({ dateStyle: "medium", timeStyle: "short" });
    const time = new Date(draft.saved).toLocaleString(now.view.lang, style);
    const start = rows.slice(0, 5).map(({ x, y }) => `(${x}, ${y})`);
    const details = [start.join(" "), time].map((text) => make("small", {}, text));
    const opener = make("button", {}, name, ...details);
    const label = { type: "button", "aria-label": say("DELETE_DRAFT", { name }) };
    const remover = make("button", label, say("DELETE"));
    opener.addEventListener("click", () => resume(draft));
    remover.addEventListener("click", () => {
      if (!confirm(say("SURE", { name }))) return;
      if (draft.id === now.draft) open(tableOf({}));
      deleteDraft(draft.id);
      notify("");
      listDrafts();
    });
    return make("li", {}, opener, remover);
  });
  byId("draft-list").replaceChildren(...items);
}

byId("new").addEventListener("click", () => open(tableOf({})));

byId("show-drafts").addEventListener("click", () => {
  listDrafts();
  dialog("drafts").showModal();
});

byId("show-examples").addEventListener("click", () => {
  const items = Object.entries(texts().examples).map(([title, fields]) => {
    const button = make("button", {}, title);
    button.addEventListener("click", () => open(tableOf(fields)));
    return make("li", {}, button);
  });
  byId("example-list").replaceChildren(...items);
  dialog("examples").showModal();
});

byId("show-paste").addEventListener("click", () => dialog("paste").showModal());
byId("put-in").addEventListener("click", async () => {
  const area = byId("pasted", HTMLTextAreaElement);
  byId("paste-refusal").textContent = "";
  try {
    await take(area.value);
    dialog("paste").close();
    area.select(); // It stays, in case other columns are wanted, until the next paste replaces it.
  } catch (refusal) {
    byId("paste-refusal").textContent = /** @type {Refusal} */ (refusal).message;
  }
});

// A single value is pasted as usual. Anything with rows, cells or pairs in it is read as a table.
document.addEventListener("paste", (event) => {
  const text = event.clipboardData?.getData("text/plain") ?? "";
  if (/<table/i.test(event.clipboardData?.getData("text/html") ?? "")) fromSheet = lines(text);
  const target = /** @type {Element} */ (event.target);
  const [place, inText] = [placeOf(target), target.closest?.("input:not([type]), textarea")];
  const several = /[\t\n\r]/.test(text.trim()) || (!inText && text.trim());
  const pairs = place && /[,，].*[\s;].*[,，]/.test(text.slice(0, 1000));
  if ((inText && !target.closest("#grid")) || target.closest?.("dialog")) return;
  if (!several && !pairs) return;
  event.preventDefault();
  const name = place?.name ?? (target.id === "yName" ? "y" : "x");
  take(text, { row: place?.row ?? 0, name: COLUMNS.find((each) => each === name) ?? "x" });
});

const picker = byId("file", HTMLInputElement);
byId("open").addEventListener("click", () => picker.click());
picker.addEventListener("change", () => {
  if (picker.files?.length) takeFile(picker.files[0]);
  picker.value = "";
});
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  takeFile(event.dataTransfer.files[0]);
});

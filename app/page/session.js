// The table and view that are open, their history, and where they are kept.
//
// A table that the reader has changed is a draft of its own. Any other, such as an example or a
// link, is kept in the address. So opening one never overwrites another, and a reload loses neither.

import { BUILT, say } from "./built.js";
import { notify } from "./notice.js";
import * as stored from "./stored.js";

/**
 * @typedef {import("./stored.js").Table} Table
 * @typedef {import("./stored.js").View} View
 * @typedef {import("./stored.js").Work & {draft?: string, placed?: boolean}} Moment
 * @typedef {"opened" | "typed" | "placed" | "dragging" | "viewed"} Cause "placed" is on the graph.
 */

const MOST_UNDOS = 500;
const FIRST_LANG = navigator.language.startsWith("ja") ? "ja" : "en";

/** @type {Moment} */
export let now = { table: stored.tableOf({}), view: stored.viewOf({}, FIRST_LANG) };
/** @type {Moment[]} */ export const past = [];
/** @type {Moment[]} */ export const future = [];
/** @type {((cause: Cause) => void)[]} */ const listeners = [];
/** @type {Map<string, string>} Each draft as this tab last saw it. */ const seen = new Map();
let lastRun = "";
let warned = false;

/** @type {(listener: (cause: Cause) => void) => void} */
export const onChange = (listener) => void listeners.push(listener);

/** @type {(row: import("./stored.js").Row) => boolean} */
export const isBlank = (row) => !(row.x || row.y || row.sigma);

/**
 * Changes the table. Edits that follow each other with the same `run` are undone together.
 * @type {(change: Partial<Table>, cause?: Cause, run?: string) => void}
 */
export function edit(change, cause = "typed", run = "") {
  const table = { ...now.table, ...change };
  table.rows = table.rows.slice(0, table.rows.findLastIndex((row) => !isBlank(row)) + 1);
  if (table.rows.length > BUILT.texts.mostRows) return notify(say("TOO_MANY_ROWS"));
  if (!run || run !== lastRun) remember();
  lastRun = cause === "placed" ? "" : run;
  become({ table, view: now.view, draft: now.draft ?? newId(), placed: cause === "placed" }, cause);
}

/** @type {(change: Partial<View>) => void} */
export const look = (change) => become({ ...now, view: { ...now.view, ...change } }, "viewed");

/**
 * Opens another table in the present view. One that is `own` becomes a draft at once.
 * @type {(table: Table, how?: {own?: boolean, exercise?: boolean}) => void}
 */
export function open(table, { own = false, exercise = false } = {}) {
  const stepwise = exercise || (now.view.stepwise && !now.view.exercise);
  const view = { ...now.view, trying: false, exercise, stepwise };
  replace({ table, view, draft: own ? newId() : undefined });
}

/** @param {import("./stored.js").Draft} draft */
export function resume(draft) {
  const moment = momentOf(draft);
  replace({ ...moment, view: { ...moment.view, lang: now.view.lang } });
}

export const undo = () => travel(past, future);
export const redo = () => travel(future, past);

/** Opens what the address asks for: its own table, or else this tab's draft or the newest one. */
export function arrive() {
  const [fields, drafts] = [stored.fieldsOf(location.hash), stored.drafts()];
  const table = stored.tableOf(fields);
  const tooLong = table.rows.length > BUILT.texts.mostRows;
  const refusal = !stored.isReadable(fields) ? "NEWER_LINK" : tooLong ? "TOO_MANY_ROWS" : "";
  const linked = !refusal && ("x" in fields || "y" in fields);
  const draft = drafts.find(({ id }) => id === history.state?.draft) ?? drafts[0];
  const view = stored.viewOf(fields, now.view.lang);
  if (now.table.rows.length) remember();
  now = { table: linked ? table : stored.tableOf({}), view };
  if (draft && !linked) {
    now = momentOf(draft);
    now.view.lang = stored.viewOf(fields, now.view.lang).lang;
    history.replaceState({ draft: draft.id }, "");
  }
  announce("opened");
  if (refusal) notify(say(refusal));
  else if (linked && draft && !history.state) notify(say("DRAFT_KEPT"), 6);
}

/** @type {(draft: import("./stored.js").Draft) => Moment} */
function momentOf({ id, link }) {
  const fields = stored.fieldsOf(link);
  seen.set(id, link);
  return { table: stored.tableOf(fields), view: stored.viewOf(fields, now.view.lang), draft: id };
}

/** @param {Moment} moment */
function replace(moment) {
  const leftDraft = now.draft && now.draft !== moment.draft && now.table.rows.length;
  remember();
  notify(leftDraft && !warned ? say("DRAFT_KEPT") : "", 4);
  become(moment, "opened");
}

function remember() {
  past.push(now);
  past.splice(0, past.length - MOST_UNDOS);
  future.length = 0;
  lastRun = "";
}

/** @type {(from: Moment[], to: Moment[]) => void} */
function travel(from, to) {
  const moment = from.pop();
  if (!moment) return;
  to.push(now);
  lastRun = "";
  const view = { ...now.view, exercise: moment.view.exercise };
  become({ ...moment, view }, (from === past ? now : moment).placed ? "placed" : "typed");
}

/** @type {(moment: Moment, cause: Cause) => void} */
function become(moment, cause) {
  now = moment;
  announce(cause);
  if (cause !== "dragging") keep();
}

/** @param {Cause} cause */
function announce(cause) {
  for (const listener of listeners) listener(cause);
}

function keep() {
  const link = stored.linkTo(now);
  const saved = now.draft && savedAs(now.draft, link);
  if (saved) now.draft = saved;
  // Safari limits how often the address may be set.
  if (saved && saved === history.state?.draft && !location.hash) return;
  history.replaceState({ draft: saved }, "", saved ? location.pathname : `#${link}`);
}

/** @type {(id: string, link: string) => string | undefined} The id that it was saved under. */
function savedAs(id, link) {
  try {
    const there = stored.draftLink(id);
    // If another tab has changed it meanwhile, both are kept.
    const own = there && there !== seen.get(id) ? newId() : id;
    const { rows, xName, yName } = now.table;
    if (!rows.length && !xName && !yName) return void stored.deleteDraft(own);
    stored.saveDraft(own, link);
    seen.set(own, link);
    return own;
  } catch {
    if (!warned) notify(say("NOT_SAVED"));
    warned = true;
  }
}

const newId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");

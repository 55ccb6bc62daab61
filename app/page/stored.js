// The two stored formats: a link's fragment, and a draft, which holds one. See docs/app.md.
// Whatever either has once meant, it must go on meaning. tests/app has a sample of each version.

/**
 * @typedef {{x: string, y: string, sigma: string, out: boolean}} Row Cells, as they were typed.
 * @typedef {{rows: Row[], origin: boolean, errors: boolean} & Record<TextField, string>} Table
 * @typedef {keyof typeof TEXTS} TextField
 *
 * @typedef {object} View
 * @property {import("./built.js").Lang} lang
 * @property {"square" | "calculus" | "both"} route
 * @property {"segments" | "squares" | "none"} residuals
 * @property {boolean} short
 * @property {boolean} stepwise
 * @property {boolean} trying
 * @property {boolean} exercise Whether the answer is hidden, for the reader to find.
 *
 * @typedef {{table: Table, view: View}} Work
 * @typedef {{id: string, saved: number, link: string}} Draft
 */

const VERSION = 1;
const PREFIX = "leastline draft ";

export const COLUMNS = /** @type {const} */ (["x", "y", "sigma"]);
export const TEXTS = {
  xName: "xname",
  yName: "yname",
  xFormula: "fx",
  yFormula: "fy",
  sigmaFormula: "fsigma",
  derive: "derive",
};
const SWITCHES = { short: "short", stepwise: "steps", trying: "try", exercise: "exercise" };
const CHOICES = {
  route: ["square", "calculus", "both"],
  residuals: ["segments", "squares", "none"],
  lang: ["en", "ja"],
};

/** @type {<T extends object>(object: T) => [keyof T, T[keyof T]][]} */
export const entries = Object.entries;

/** @type {(fragment: string) => Record<string, string>} A plus is a plus, as in 1e+3. */
export const fieldsOf = (fragment) =>
  Object.fromEntries(new URLSearchParams(fragment.replace(/^#/, "").replaceAll("+", "%2B")));

/** @type {(fields: Record<string, string>) => boolean} */
export const isReadable = (fields) => (fields.v ?? "1") === String(VERSION);

/** @type {(fields: Record<string, string>) => Table} */
export function tableOf(fields) {
  /** @type {(name: string) => string[]} Within a cell, a comma and a % are escaped once more. */
  const list = (name) =>
    (fields[name] ? fields[name].split(",") : []).map((cell) =>
      cell.replace(/%2C|%25/g, decodeURIComponent),
    );
  const [[x, y, sigma], out] = [COLUMNS.map(list), new Set(list("out"))];
  const rows = Array.from({ length: Math.max(x.length, y.length, sigma.length) }, (_, i) => ({
    x: x[i] ?? "",
    y: y[i] ?? "",
    sigma: sigma[i] ?? "",
    out: out.has(String(i + 1)),
  }));
  const texts = entries(TEXTS).map(([key, name]) => [key, fields[name] ?? ""]);
  const errors = sigma.length ? fields.errors !== "0" : fields.errors === "1";
  return { ...Object.fromEntries(texts), rows, errors, origin: fields.origin === "1" };
}

/** @type {(fields: Record<string, string>, lang: string) => View} `lang` is for a link with none. */
export function viewOf(fields, lang) {
  const chosen = entries(CHOICES).map(([key, known]) => {
    const usual = key === "lang" ? lang : known[0];
    return [key, known.includes(fields[key]) ? fields[key] : usual];
  });
  const switches = entries(SWITCHES).map(([key, name]) => [key, fields[name] === "1"]);
  return Object.fromEntries([...chosen, ...switches]);
}

/** @type {(work: Work) => string} The fragment, without its # or whatever is as usual. */
export function linkTo({ table, view }) {
  const fields = new URLSearchParams({ v: String(VERSION) });
  const hasSigma = table.rows.some((row) => row.sigma);
  for (const name of COLUMNS.slice(0, hasSigma ? 3 : 2)) {
    const cells = table.rows.map((row) => row[name].replace(/[%,]/g, encodeURIComponent));
    fields.set(name, cells.join());
  }
  const out = table.rows.flatMap((row, index) => (row.out ? [index + 1] : []));
  if (out.length) fields.set("out", out.join());
  if (table.errors !== hasSigma) fields.set("errors", table.errors ? "1" : "0");
  if (table.origin) fields.set("origin", "1");
  for (const [key, name] of entries(TEXTS)) if (table[key]) fields.set(name, table[key]);
  for (const [key, name] of entries(SWITCHES)) if (view[key]) fields.set(name, "1");
  for (const [key, [usual]] of entries(CHOICES)) {
    if (key === "lang" || view[key] !== usual) fields.set(key, view[key]);
  }
  return String(fields).replaceAll("+", "%20").replaceAll("%2C", ",");
}

/** @returns {Draft[]} Newest first. One that this version cannot read is left alone. */
export function drafts() {
  /** @type {(key: string) => Draft[]} */
  function read(key) {
    try {
      const { version, saved, link } = JSON.parse(localStorage[key]);
      const known = version === VERSION && isReadable(fieldsOf(link));
      return known ? [{ id: key.slice(PREFIX.length), saved, link }] : [];
    } catch {
      return [];
    }
  }
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return keys.flatMap(read).sort((a, b) => b.saved - a.saved);
  } catch {
    return []; // The browser allows no storage.
  }
}

/** @type {(id: string) => string | undefined} */
export const draftLink = (id) => JSON.parse(localStorage.getItem(PREFIX + id) ?? "{}").link;

/** @type {(id: string, link: string) => void} Throws if there is no room, or no storage. */
export function saveDraft(id, link) {
  localStorage.setItem(PREFIX + id, JSON.stringify({ version: VERSION, saved: Date.now(), link }));
}

/** @type {(id: string) => void} */
export const deleteDraft = (id) => localStorage.removeItem(PREFIX + id);

// What build.py wrote into the page: where its files are, and its words in both languages.

/** @typedef {"en" | "ja"} Lang */
/** @typedef {{words: Record<string, string>, examples: Record<string, Record<string, string>>}} Texts */

/**
 * The element with this id, which the page is known to have.
 * @template {HTMLElement} [Kind=HTMLElement]
 * @param {string} id
 * @param {new () => Kind} [_kind]
 */
export const byId = (id, _kind) => /** @type {Kind} */ (document.getElementById(id));

/**
 * @type {{runtime: string, python: string, sizes: Record<string, number>,
 *   texts: Record<Lang, Texts> & {mostRows: number}}}
 */
export const BUILT = JSON.parse(byId("built").textContent ?? "");

/** The texts in the page's present language. */
export const texts = () => BUILT.texts[/** @type {Lang} */ (document.documentElement.lang)];

/** @type {(name: string, fields?: Record<string, string | number>) => string} See words.py. */
export const say = (name, fields = {}) =>
  texts().words[name].replace(/\{(\w+)\}/g, (_, field) => String(fields[field]));

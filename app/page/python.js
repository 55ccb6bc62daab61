// Asks the package, which runs in a worker. answering/replies.py is the other end.

import { BUILT, byId, say } from "./built.js";
import { now } from "./session.js";

/**
 * @typedef {object} Answer
 * @property {{row: number, column: string, reason: string}[]} badCells
 * @property {Record<string, string>} badFormulas Reasons, by the field's name.
 * @property {string} problem Why there is no line, if there is none.
 * @property {string[]} notes
 * @property {string} equation
 * @property {[string, string][]} facts
 * @property {Record<string, string>} digits
 * @property {import("./figure.js").Description} figure
 * @property {number[]} used The row of each of the figure's points.
 * @property {number[]} leftOut The row of each that it shows as left out.
 *
 * @typedef {{choices: string[]} | {names: string[], columns: string[][]}} Pasted
 *
 * @typedef {object} Replies By the kind of question.
 * @property {Answer} answer
 * @property {string[]} steps HTML, in which the package has escaped whatever was typed.
 * @property {string} latex
 * @property {string} markdown
 * @property {Pasted} paste
 * @property {[string, string][]} exercise
 * @property {{right: boolean, remarks: string[]}} mark
 * @property {{verdict: string, steps: string[]} | null} compare
 */

const PATIENCE = 30_000; // Milliseconds for one reply, after which Python is started afresh.

/** Why there is no reply, in words for the reader. */
export class Refusal extends Error {}

/** @returns {Promise<Worker>} */
function start() {
  const worker = new Worker(new URL("python-worker.js", import.meta.url), { type: "module" });
  const [runtime, python] = [BUILT.runtime, BUILT.python].map(
    (folder) => new URL(`${folder}/`, location.href).href,
  );
  worker.postMessage({ runtime, python, sizes: BUILT.sizes });
  return new Promise((resolve, reject) => {
    worker.onerror = () => reject(new Refusal(say("NOT_LOADED")));
    worker.onmessage = ({ data }) => {
      if (data.progress) byId("progress", HTMLProgressElement).value = data.progress;
      if (data.broken) console.warn(data.broken);
      if (data.broken) reject(new Refusal(say("NOT_LOADED")));
      if (data.ready) resolve(worker);
    };
  });
}

export let started = start();
/** @type {Promise<unknown>} */ let queue = Promise.resolve();

/** @type {(question: string) => Promise<string>} */
async function exchange(question) {
  const worker = await started;
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      worker.terminate();
      started = start();
      reject(new Refusal(say("TOO_SLOW")));
    }, PATIENCE);
    worker.onmessage = ({ data }) => {
      clearTimeout(timer);
      resolve(data.reply ?? JSON.stringify({ fault: data.broken }));
    };
    worker.postMessage(question);
  });
}

/**
 * A question about the open table. It rejects with a `Refusal`.
 * @template {keyof Replies} Kind
 * @param {Kind} kind
 * @param {object} [details]
 * @returns {Promise<Replies[Kind]>}
 */
export async function ask(kind, details) {
  const question = JSON.stringify({ kind, table: now.table, view: now.view, ...details });
  const asking = queue.then(() => exchange(question));
  queue = asking.catch(() => {});
  const { value, refusal, fault } = JSON.parse(await asking);
  if (fault) console.error(fault);
  if (refusal || fault) throw new Refusal(refusal ?? say("FAILED"));
  return value;
}

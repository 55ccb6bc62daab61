// Loads Python and the package, and then passes each question to answering/replies.py.

/** @typedef {{runtime: string, python: string, sizes: Record<string, number>}} Start */

// Shares of the wait. What is left after these is for importing the package.
const [DOWNLOADING, STARTING] = [0.7, 0.15];

/**
 * Reports the share of the large files that has arrived. Pyodide has no hook for that, so this
 * stands in for `fetch`. It also gives WebAssembly its type, which not every host knows.
 * @param {Start} start
 */
function countDownloads({ sizes }) {
  const large = Object.entries(sizes).filter(([name]) => /\.(wasm|zip)$/.test(name));
  const total = large.reduce((sum, [, size]) => sum + size, 0);
  const plainFetch = fetch;
  let arrived = 0;
  self.fetch = async (address, options) => {
    const response = await plainFetch(address, options);
    if (!response.ok || !response.body) throw new Error(`${address}: ${response.status}`);
    const counter = new TransformStream({
      transform(chunk, stream) {
        arrived += chunk.length;
        postMessage({ progress: DOWNLOADING * Math.min(1, arrived / total) });
        stream.enqueue(chunk);
      },
    });
    const headers = { "content-type": "application/wasm" };
    const isWasm = String(address).endsWith(".wasm");
    return new Response(response.body.pipeThrough(counter), isWasm ? { headers } : response);
  };
}

/** @type {(start: Start) => Promise<(question: string) => string>} */
async function load(start) {
  countDownloads(start);
  const archives = Promise.all(
    [`${start.runtime}numpy.zip`, `${start.python}leastline.zip`].map(async (address) =>
      (await fetch(address)).arrayBuffer(),
    ),
  );
  const { loadPyodide } = await import(`${start.runtime}pyodide.mjs`);
  const pyodide = await loadPyodide({ indexURL: start.runtime });
  for (const archive of await archives) pyodide.unpackArchive(archive, "zip");
  postMessage({ progress: DOWNLOADING + STARTING });
  const { reply } = pyodide.pyimport("answering.replies");
  pyodide.pyimport("gc").freeze(); // So that no edit waits while the modules are searched for garbage.
  return reply;
}

// Pyodide only logs some failures to load, and would then wait for ever.
console.warn = (...parts) => {
  if (/instantiation failed/.test(String(parts[0]))) postMessage({ broken: parts.join(" ") });
};
self.onunhandledrejection = (event) => {
  event.preventDefault();
  postMessage({ broken: String(event.reason) });
};

self.onmessage = async ({ data: start }) => {
  const reply = await load(start);
  self.onmessage = ({ data: question }) => {
    try {
      postMessage({ reply: reply(question) });
    } catch (error) {
      postMessage({ reply: JSON.stringify({ fault: String(error) }) });
    }
  };
  postMessage({ ready: true });
};

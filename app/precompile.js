// Usage: node precompile.js FOLDER. Runs precompile.py in Pyodide, with FOLDER as /stage.

import { readFileSync } from "node:fs";
import { loadPyodide } from "pyodide";

const pyodide = await loadPyodide();
pyodide.mountNodeFS("/stage", process.argv[2]);
try {
  pyodide.runPython(readFileSync(new URL("precompile.py", import.meta.url), "utf8"));
} catch (error) {
  console.error(error.message); // Node would print all of Pyodide's source before it.
  process.exitCode = 1;
}

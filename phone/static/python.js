// Starts Python, and loads its libraries part by part.

import { gettext } from "./assets/i18n.js";

const PACKAGES = "/packages";
const LOADING = { reader: gettext("Loading the reader…"), printer: gettext("Loading the printer…"), pdf: gettext("Loading what draws PDFs…") };
const PYODIDE = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip"];
const loaded = new Set();
export let pyodide;

export class NotDownloadedError extends Error {}

// Python imports this as `browser`.
export const browser = {
  memoryBytes: () => (pyodide?._module.HEAPU8.length ?? 0) + (browser.visionBytes?.() ?? 0),
};

async function fetchPart(path, method = "GET") {
  const response = await fetch(path, { method }).catch(() => null);
  if (response?.ok) return response;
  throw new NotDownloadedError(gettext("A part of this app is not on the phone yet. Go online, and it will be fetched."));
}

// Libraries fetch their own files, and may wait for ever for one that does not come.
const ensureAvailable = (...names) => Promise.all(names.map((name) => fetchPart(`vendor/${name}`, "HEAD")));

export async function startPython(text) {
  postMessage({ activity: text });
  const [pages] = await Promise.all([fetchPart("parts/pages.zip"), ensureAvailable(...PYODIDE)]);
  const { loadPyodide } = await import("./vendor/pyodide.mjs");
  pyodide = await loadPyodide({ env: { PYTHONPATH: PACKAGES } });
  pyodide.registerJsModule("browser", browser);
  pyodide.unpackArchive(await pages.arrayBuffer(), "zip", { extractDir: PACKAGES });
  pyodide.runPython("import importlib; importlib.invalidate_caches()");
  const server = pyodide.pyimport("phone.start").Server(new URL(".", location).href);
  postMessage({});
  return server;
}

export async function loadPart(name) {
  if (loaded.has(name)) return;
  postMessage({ activity: LOADING[name] });
  const vision = name === "reader" && import("./vision.js").then(({ loadVision }) => loadVision(fetchPart, ensureAvailable));
  const [archive, functions] = await Promise.all([fetchPart(`parts/${name}.tar.xz`).then((response) => response.arrayBuffer()), vision]);
  Object.assign(browser, functions);
  pyodide.pyimport("phone.parts").add(name, archive, PACKAGES);
  loaded.add(name);
  postMessage({});
}

// Runs rulecard.apps.browser.calls under Pyodide, off the page's thread.
import { explainRefusal, fetched, runtimeAddresses } from "./fetching.js";
import { snapshotFor } from "./snapshots.js";

// Python runs this before it imports Pyodide's 120 modules, which come as source in a zip file.
const SITE_CUSTOMIZE = `
import gc
from zipimport import zipimporter

gc.disable()  # until Calls has been made, since all that is made before then is kept

def get_filename(self, name):
    "Python's own compiles the module to find this out, and so compiles each one twice."
    ending = "/__init__.py" if self.is_package(name) else ".py"
    return f"{self.archive}/{self.prefix}{name.rpartition('.')[2]}{ending}"

zipimporter.get_filename = get_filename
`;
const SET_UP = `
from rulecard.apps.browser.libraries import Libraries
libraries = Libraries("/tmp/libraries.zip")
from rulecard.apps.browser.calls import Calls
`;
const bytesOf = async (address) => new Uint8Array(await (await fetched(address)).arrayBuffer());
const imported = (address) => import(address).catch((error) => explainRefusal(address, `${address} would not run: ${error.message}`));
let calls;

/** Pyodide waits for ever if a file or its WebAssembly fails. The promise that this gives is then rejected. */
function watchForFaults() {
  const { instantiateStreaming } = WebAssembly;
  return new Promise((_, reject) => {
    const failed = (error) => new Promise(() => reject(error));
    self.fetch = (address) => fetched(address).catch(failed);
    WebAssembly.instantiateStreaming = async (source, imports) => {
      const response = await source;
      const headers = { "Content-Type": "application/wasm" }; // which older hosts don't know
      const typed = response.headers.get("Content-Type") === headers["Content-Type"] ? response : new Response(response.body, { headers });
      return instantiateStreaming(typed, imports).catch((error) => failed(new Error(`This browser could not load Python: ${error.message}`)));
    };
  });
}

/** Pyodide does not grow its memory to take a snapshot that is larger than at its own start. */
const withRoomFor = (snapshot, create) => async (settings) => {
  const module = await create(settings);
  if (module.HEAP8.length < snapshot.byteLength) module.growMemory(snapshot.byteLength);
  return module;
};

/** Each of our files' text, by its path. */
const opened = (packed, address) =>
  new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"))).json().catch(() => {
    throw new Error(`${address} is damaged. Copy the whole site to the host again.`);
  });

async function customize(FS, { sitePackages }) {
  FS.mkdirTree(sitePackages);
  FS.writeFile(`${sitePackages}/sitecustomize.py`, SITE_CUSTOMIZE);
}

async function start({ kind, material: materialAddress }) {
  const address = await runtimeAddresses();
  const inputs = Promise.all([address("python.bin"), address("libraries.zip"), materialAddress].map(bytesOf));
  const snapshot = snapshotFor(materialAddress, inputs);
  const sources = inputs.then(([packed]) => opened(packed, address("python.bin")));
  sources.catch(() => {}); // it is awaited below, unless something else fails first
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all(["pyodide.mjs", "pyodide.asm.mjs"].map(address).map(imported));
  const load = async (options) => {
    const indexURL = new URL(".", address("pyodide.mjs")).href;
    const [pyodide, [, libraries, material], texts] = await Promise.all([loadPyodide({ indexURL, createPyodideModule, ...options }), inputs, sources]);
    for (const [path, text] of Object.entries(texts)) {
      pyodide.FS.mkdirTree(`${pyodide.FS.cwd()}/${path.slice(0, path.lastIndexOf("/"))}`);
      pyodide.FS.writeFile(path, new TextEncoder().encode(text));
    }
    pyodide.FS.writeFile("/tmp/libraries.zip", libraries);
    pyodide.FS.writeFile("/tmp/material", material);
    return pyodide;
  };
  const memory = await snapshot.memory;
  // One that is damaged, or from another Pyodide, is made again.
  let pyodide = memory && (await load({ _loadSnapshot: memory, createPyodideModule: withRoomFor(memory, createPyodideModule) }).catch(() => null));
  if (pyodide) {
    pyodide.runPython("libraries.restore()");
  } else {
    postMessage({ doing: "Starting Python. The first time, it is 14 MB to fetch…", share: 0.2 });
    pyodide = await load({ _makeSnapshot: true, fsInit: customize });
    postMessage({ doing: "Reading the rules…", share: 0.75 });
    pyodide.runPython(`${SET_UP}calls = Calls("${kind}", "/tmp/material")`);
    snapshot.keep(() => pyodide.makeMemorySnapshot());
  }
  calls = pyodide.globals.get("calls");
  return {};
}

onmessage = async ({ data }) => {
  try {
    postMessage(data.kind ? await Promise.race([watchForFaults(), start(data)]) : JSON.parse(calls.call(data.name, data.values)));
  } catch (error) {
    console.error(error);
    postMessage({ error: error.message.trim().split("\n").pop() });
  }
};

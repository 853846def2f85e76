// Runs rulecard.apps.browser.calls under Pyodide, off the page's thread.
let calls;

async function start({ page, material, pyodide: address, python }) {
  postMessage({ doing: "Fetching Python. The first time, it is 14 MB…", share: 0.1 });
  const archive = fetch(python, { cache: "no-cache" }).then((response) => response.arrayBuffer());
  const { loadPyodide } = await import(`${address}pyodide.mjs`);
  const pyodide = await loadPyodide({ indexURL: address, env: { RULECARD_CACHE: "/tmp/cache" } });
  postMessage({ doing: "Starting the rules engine…", share: 0.55 });
  pyodide.unpackArchive(await archive, "zip");
  const { Calls } = pyodide.pyimport("rulecard.apps.browser.calls");
  postMessage({ doing: "Reading the rules…", share: 0.75 });
  calls = Calls(page, material);
  return {};
}

onmessage = async ({ data }) => {
  try {
    postMessage(data.page ? await start(data) : JSON.parse(calls.call(data.name, data.values)));
  } catch (error) {
    console.error(error);
    postMessage({ error: error.message.trim().split("\n").pop() });
  }
};

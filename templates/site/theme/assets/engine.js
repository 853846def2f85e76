// Starts the Python engine in a worker, and shows how far it has got.
import { $, base64Of } from "./dom.js";
import { explainRefusal } from "./fetching.js";

const WORKER = new URL("worker.js", import.meta.url);
const FILE_BYTES = 5_000_000;

/** `kind` is "play", for the published rules alone, or "workshop". Gives `call(name, ...arguments)`. Calls are answered in order. */
export async function startEngine(kind) {
  const worker = new Worker(WORKER, { type: "module" });
  const waiting = [];
  worker.onmessage = ({ data }) => {
    if (data.doing) {
      $("#starting p").textContent = data.doing;
      $("#starting progress").value = data.share;
    } else if (data.error) {
      waiting.shift().reject(new Error(data.error));
    } else {
      waiting.shift().resolve(data.result);
    }
  };
  worker.onerror = ({ message = "Reload the page." }) =>
    explainRefusal(WORKER, `The rules engine stopped. ${message}`).catch((error) => waiting.splice(0).forEach(({ reject }) => reject(error)));
  const ask = (message) =>
    new Promise((resolve, reject) => {
      waiting.push({ resolve, reject });
      worker.postMessage(message);
    });
  await ask({ kind, material: new URL(`${kind}.bin`, location).href });
  return (name, ...values) => ask({ name, values: JSON.stringify(values) });
}

export function started() {
  $("#starting").hidden = true;
  dispatchEvent(new Event("started"));
}

/** The text of a rule file that the user has picked, in whatever way it was saved. */
export async function ruleTextOf(file, call) {
  const text = await call("text_of", file.name, await base64Of(file, FILE_BYTES)).catch((error) => Promise.reject(new Error(`${file.name}: ${error.message}`)));
  return text.replace(/\r\n?/g, "\n");
}

// Starts the Python engine in a worker, and shows how far it has got.
import { $ } from "./dom.js";

const RUNTIME = new URL("../runtime/", import.meta.url);

export async function fetched(address) {
  const response = await fetch(address, { cache: "no-cache" });
  if (!response.ok) throw new Error(`${address} gave ${response.status}.`);
  return response;
}

export async function addressOf(name) {
  const addresses = await (await fetched(new URL("addresses.json", RUNTIME))).json();
  return new URL(addresses[name], RUNTIME).href;
}

export function failedToStart(error) {
  $("#starting").hidden = false;
  $("#starting progress").hidden = true;
  $("#starting p").textContent = `This page could not start. Check the connection, and reload. (${error.message})`;
}

/** Gives `call(name, ...arguments)`. Calls are answered in order. */
export async function startEngine(page, material) {
  const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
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
  worker.onerror = () => waiting.splice(0).forEach(({ reject }) => reject(new Error("The worker stopped.")));
  const ask = (message) =>
    new Promise((resolve, reject) => {
      waiting.push({ resolve, reject });
      worker.postMessage(message);
    });
  await ask({ page, material, pyodide: await addressOf("pyodide"), python: new URL("python.zip", RUNTIME).href });
  return (name, ...values) => ask({ name, values: JSON.stringify(values) });
}

// Fetching, with errors that name the true cause.
const RUNTIME = new URL("../runtime/", import.meta.url);
const plainFetch = fetch;

export async function fetched(wanted) {
  const address = new URL(wanted, location);
  const isOwn = address.origin === location.origin;
  const response = await plainFetch(address, { cache: isOwn ? "no-cache" : "default" }).catch(() => {
    if (!navigator.onLine) throw new Error("There is no connection, and the site has not been kept for use offline yet.");
    throw new Error(isOwn ? `${address.host} can't be reached. Check the connection, and reload.` : unreachable(address));
  });
  const advice = isOwn ? "Copy the whole site to it again." : "Try again later.";
  if (!response.ok) throw new Error(`The host answered ${response.status} for ${address}. ${advice}`);
  if (response.headers.get("Content-Type")?.startsWith("text/html")) throw new Error(`The host sent a web page in place of ${address}. ${advice}`);
  return response;
}

const unreachable = ({ host }) =>
  `It takes Python and its editor from ${host}, which is blocked or down. A site that is built with --assets needs no other host.`;

/** For a script that the browser would not run, without saying why. Always throws. */
export async function explainRefusal(address, otherwise) {
  const type = (await fetched(address)).headers.get("Content-Type") ?? "no type";
  throw new Error(type.includes("script") ? otherwise : `The host sends ${address} as ${type}, and a browser runs only text/javascript.`);
}

let addresses;

/** Gives `address(name)`, for the files of Pyodide and the editor. */
export async function runtimeAddresses() {
  const listed = await (addresses ??= fetched(new URL("addresses.json", RUNTIME)).then((response) => response.json()));
  return (name) => new URL(listed[name] ?? name, RUNTIME).href;
}

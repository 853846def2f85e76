// Keeps the whole site in the browser, and answers from there. The build puts FILES above this: each file's address with
// its digest, or with "" for one on another host, whose address holds its version.
const STORE = `rulecard site ${registration.scope}`;
const digests = new Map(Object.entries(FILES).map(([name, digest]) => [addressOf(name), digest]));
const keyOf = (address) => `${address}?${digests.get(address)}`;
const spareKeyOf = (address) => `${address}?unverified`;

function addressOf(name) {
  return FILES[name] ? registration.scope + name.split("/").map(encodeURIComponent).join("/") : name;
}

async function isAsBuilt(address, body) {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", body));
  return ["", Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("")].includes(digests.get(address));
}

/** A file differs from its digest if the host adds to it, or if an upload is under way. It is then only a spare. */
async function keep(store, address) {
  if (await store.match(keyOf(address))) return;
  for (const cache of ["default", "reload"]) {
    const response = await fetch(address, { cache });
    if (!response.ok) throw new Error(`${address} gave ${response.status}.`);
    const body = await response.arrayBuffer();
    // Made anew, because a browser shows no page from a response that was redirected.
    const copy = new Response(body, { headers: { "Content-Type": response.headers.get("Content-Type") ?? "" } });
    if (await isAsBuilt(address, body)) return store.put(keyOf(address), copy);
    await store.put(spareKeyOf(address), copy);
  }
}

async function install() {
  const store = await caches.open(STORE);
  await Promise.all([...digests.keys()].map((address) => keep(store, address)));
  await skipWaiting();
}

async function activate() {
  const store = await caches.open(STORE);
  const wanted = new Set([...digests.keys()].flatMap((address) => [keyOf(address), spareKeyOf(address)]));
  await Promise.all((await store.keys()).filter(({ url }) => !wanted.has(url)).map((request) => store.delete(request)));
  await clients.claim();
}

async function answer(request, address) {
  const store = await caches.open(STORE);
  const spare = async () => (await store.match(spareKeyOf(address))) ?? Response.error();
  return (await store.match(keyOf(address))) ?? fetch(request).catch(spare);
}

addEventListener("install", (event) => event.waitUntil(install()));
addEventListener("activate", (event) => event.waitUntil(activate()));
addEventListener("fetch", (event) => {
  const [asked] = event.request.url.split(/[?#]/);
  // Some hosts drop "index.html" or ".html" from an address.
  const address = ["", "index.html", ".html"].map((ending) => asked + ending).find((each) => digests.has(each));
  if (address && event.request.method === "GET") event.respondWith(answer(event.request, address));
});

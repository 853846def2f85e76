// Python's memory as it is once the rules have been read. To start from that is many times quicker.
const STORE = "rulecard snapshots";

/** One is kept for each `address`, and holds good while the promised `inputs` stay the same. A browser may refuse to keep any. */
export function snapshotFor(address, inputs) {
  const edition = (async () => new Uint8Array(await crypto.subtle.digest("SHA-256", await new Blob(await inputs).arrayBuffer())).join("-"))().catch(() => "");

  async function read() {
    const kept = await caches.match(address, { cacheName: STORE });
    return kept && kept.headers.get("Edition") === (await edition) ? kept.arrayBuffer() : null;
  }

  async function write(make) {
    const memory = make(); // before anything else can run
    await (await caches.open(STORE)).put(address, new Response(memory, { headers: { Edition: await edition } }));
  }

  return { memory: read().catch(() => null), keep: (make) => write(make).catch(() => {}) };
}

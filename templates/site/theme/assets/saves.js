// Keeps a game's log in the browser, one record for each entry, so that a step writes only what it adds.
// Format 1: [place, "top"] holds {heading, lines, stamp}, and [place, n] the text of entry n.
const FORMAT = 1;
const PLACE = new URL(".", location).pathname;
const TOP = [PLACE, "top"];
const entriesFrom = (first) => IDBKeyRange.bound([PLACE, first], [PLACE, Infinity]);

export class PlayedElsewhere extends Error {}

const done = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

let database, stamp;

async function logs(mode) {
  if (!database) {
    const opening = indexedDB.open("rulecard", FORMAT);
    opening.onupgradeneeded = () => opening.result.createObjectStore("logs");
    database = await done(opening);
  }
  return database.transaction("logs", mode, { durability: "strict" }).objectStore("logs");
}

export async function load() {
  const store = await logs("readonly");
  const [top, entries] = await Promise.all([done(store.get(TOP)), done(store.getAll(entriesFrom(0)))]);
  stamp = top?.stamp;
  return top && { log: top.heading + entries.join(""), lines: top.lines };
}

/** `lines` are shown again after a reload. Throws `PlayedElsewhere` if another tab has written since this one did. */
export async function keep({ heading, first, entries }, lines) {
  const store = await logs("readwrite");
  if ((await done(store.get(TOP)))?.stamp !== stamp) throw new PlayedElsewhere();
  const next = entries.length ? Math.random() : stamp;
  store.delete(entriesFrom(first));
  entries.forEach((entry, offset) => store.put(entry, [PLACE, first + offset]));
  store.put({ heading, lines, stamp: next }, TOP);
  await new Promise((resolve, reject) => {
    store.transaction.oncomplete = resolve;
    store.transaction.onabort = () => reject(store.transaction.error);
  });
  stamp = next;
}

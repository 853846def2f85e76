// Keeps a game's log in the browser, one record for each entry, so that a step writes only what it adds.
// Format 1: [place, "top"] holds {heading, lines, stamp, screen}, and [place, n] the text of entry n.
// A place is the site's folder, followed by "#" and an id for a game that is played with a draft.
const FORMAT = 1;
const placeOf = (id) => new URL(".", location).pathname + (id ? `#${id}` : "");
const entriesFrom = (place, first) => IDBKeyRange.bound([place, first], [place, Infinity]);
let place = placeOf("");

export const useDraft = (id) => (place = placeOf(id));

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
  const [top, entries] = await Promise.all([done(store.get([place, "top"])), done(store.getAll(entriesFrom(place, 0)))]);
  stamp = top?.stamp;
  return top && { log: top.heading + entries.join(""), lines: top.lines };
}

export const lastSeen = async () => done((await logs("readonly")).get([place, "top"]));

export async function forget(id) {
  const store = await logs("readwrite");
  store.delete(entriesFrom(placeOf(id), 0));
  await done(store.delete([placeOf(id), "top"]));
}

/** `lines` and `screen` are shown again after a reload. Throws `PlayedElsewhere` if another tab has written since this one did. */
export async function keep({ heading, first, entries }, lines, screen) {
  const store = await logs("readwrite");
  if ((await done(store.get([place, "top"])))?.stamp !== stamp) throw new PlayedElsewhere();
  const next = entries.length ? Math.random() : stamp;
  store.delete(entriesFrom(place, first));
  entries.forEach((entry, offset) => store.put(entry, [place, first + offset]));
  store.put({ heading, lines, screen, stamp: next }, [place, "top"]);
  await new Promise((resolve, reject) => {
    store.transaction.oncomplete = resolve;
    store.transaction.onabort = () => reject(store.transaction.error);
  });
  stamp = next;
}

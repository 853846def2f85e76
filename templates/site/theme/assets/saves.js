// Keeps games' logs in the browser, one record for each entry, so that a step writes only what it adds.
// Format 1: [place, "top"] holds {heading, lines, stamp, screen, played}, and [place, n] the text of entry n.
// A place is the site's folder; then "#" and an id, for a draft's games; then " " and an id, for any game but the first.
const FORMAT = 1;
const shelfOf = (id) => new URL(".", location).pathname + (id ? `#${id}` : "");
const entriesFrom = (place, first) => IDBKeyRange.bound([place, first], [place, Infinity]);
const everythingOn = (shelf) => IDBKeyRange.bound([shelf], [`${shelf} \uffff`]);
let shelf = shelfOf("");
let place = shelf;

export class PlayedElsewhere extends Error {}

const done = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

const finished = ({ transaction }) =>
  new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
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

function headingOf({ heading }) {
  try {
    return JSON.parse(heading);
  } catch {
    return {};
  }
}

/** The games of the rules in use, the one that was last played first. */
export async function games() {
  const store = await logs("readonly");
  const keys = (await done(store.getAllKeys(everythingOn(shelf)))).filter(([, part]) => part === "top");
  const tops = await Promise.all(keys.map((key) => done(store.get(key))));
  const listed = tops.map((top, at) => ({ place: keys[at][0], name: headingOf(top).game || "Unnamed", where: top.screen?.where, played: top.played ?? 0 }));
  return listed.map((each) => ({ ...each, isOpen: each.place === place })).sort((one, other) => other.played - one.played);
}

/** A tab that is reloaded goes on with its own game, and a new tab with the one that was last played. */
export async function useDraft(id) {
  place = shelf = shelfOf(id);
  const kept = await games().catch(() => []);
  const own = history.state?.place;
  place = (kept.find((each) => each.place === own) ?? kept[0])?.place ?? shelf;
}

/** Without a place, a new game. */
export function useGame(chosen = `${shelf} ${crypto.getRandomValues(new BigUint64Array(1))[0].toString(36)}`) {
  [place, stamp] = [chosen, undefined];
}

export async function load() {
  const store = await logs("readonly");
  const [top, entries] = await Promise.all([done(store.get([place, "top"])), done(store.getAll(entriesFrom(place, 0)))]);
  stamp = top?.stamp;
  return top && { log: top.heading + entries.join(""), lines: top.lines };
}

export const lastSeen = async () => done((await logs("readonly")).get([place, "top"]));

export const isPlayedElsewhere = () => lastSeen().then((top) => top?.stamp !== stamp, () => false);

async function remove(range) {
  const store = await logs("readwrite");
  store.delete(range);
  await finished(store);
}

export const forgetGame = (which) => remove(IDBKeyRange.bound([which], [which, "top"]));

/** All the games of a draft. */
export const forget = (id) => remove(everythingOn(shelfOf(id)));

/** `lines` and `screen` are shown again after a reload. Throws `PlayedElsewhere` if another tab has written since this one did. */
export async function keep({ heading, first, entries }, lines, screen) {
  const store = await logs("readwrite");
  const top = await done(store.get([place, "top"]));
  if (top?.stamp !== stamp) throw new PlayedElsewhere();
  const next = entries.length || heading !== top?.heading ? Math.random() : stamp;
  store.delete(entriesFrom(place, first));
  entries.forEach((entry, offset) => store.put(entry, [place, first + offset]));
  store.put({ heading, lines, screen, stamp: next, played: Date.now() }, [place, "top"]);
  await finished(store);
  stamp = next;
  if (history.state?.place !== place) history.replaceState({ place }, "");
}

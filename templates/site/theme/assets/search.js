"use strict";
// Finds the sections of MkDocs' index that hold every word, with those that have them in the title first.
// A number finds the rows for that roll too, and "rolled 43" only those.
(async () => {
  const MOST = 40;
  // What stands with every rule, and is no part of it.
  const FURNITURE = /Change this rule|Chance: [^%]{1,40}%\)?/gi;
  const SPAN = /^(-?\d+)(?:(?:-| to )(-?\d+)|(\+)|( or less))?(,?) /;
  const [words, count, found] = ["words", "count", "found"].map((id) => document.getElementById(id));
  const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").replace(/[−–]/g, "-").replace(/’/g, "'").toLowerCase();
  const unescaped = (title) => new DOMParser().parseFromString(title, "text/html").body.textContent;
  words.value = new URLSearchParams(location.search).get("q") ?? "";
  words.focus();

  let docs;
  try {
    ({ docs } = await (await fetch("search/search_index.json")).json());
  } catch {
    count.textContent = "Search needs the site to be on a web server.";
    return;
  }
  const pages = new Map(docs.map((doc) => [doc.location, doc.title]));
  const sections = docs
    .filter((doc) => doc.location.includes("#") && !doc.location.includes("source.html"))
    .map((doc) => ({ ...doc, title: unescaped(doc.title), page: pages.get(doc.location.split("#")[0]) }))
    .map((doc) => ({ ...doc, text: doc.text.replace(FURNITURE, "") }))
    .map((doc) => ({ ...doc, inTitle: folded(doc.title), inText: folded(doc.text) }));

  function result(doc, word) {
    const [item, link, excerpt] = ["li", "a", "p"].map((tag) => document.createElement(tag));
    const start = doc.inTitle.includes(word) ? 0 : doc.text.lastIndexOf(" ", doc.inText.indexOf(word) - 50) + 1;
    link.href = doc.location;
    link.textContent = doc.title;
    excerpt.textContent = `${start > 1 ? "…" : ""}${doc.text.slice(start, start + 180)}${doc.text.length > start + 180 ? "…" : ""}`;
    item.append(link, doc.page === doc.title ? "" : ` · ${doc.page}`, excerpt);
    return item;
  }

  /** The rolls that a row's title starts with. */
  function spansOf(title) {
    const [all, low, high = low, orMore, orLess, goesOn] = title.match(SPAN) ?? [];
    return all ? [[orLess ? -Infinity : +low, orMore ? Infinity : +high], ...(goesOn ? spansOf(title.slice(all.length)) : [])] : [];
  }

  /** A row such as "10+" counts only if no table names the roll. */
  function rowsFor(roll) {
    const rows = (fits) => sections.filter((doc) => /#.*-\d/.test(doc.location) && spansOf(doc.inTitle).filter(fits).some(([low, high]) => low <= roll && roll <= high));
    const named = rows((span) => span.every(Number.isFinite));
    return named.length ? named : rows(() => true);
  }

  function search() {
    const typed = folded(words.value).trim();
    const wanted = typed.split(/\s+/).filter(Boolean);
    const holds = (text, word) => (/^\d+$/.test(word) ? new RegExp(`(?<!\\d)${word}(?!\\d)`).test(text) : text.includes(word));
    const rank = (doc) => wanted.filter((word) => holds(doc.inTitle, word)).length;
    const has = (doc) => wanted.every((word) => holds(doc.inTitle, word) || holds(doc.inText, word));
    const [, verb, roll] = typed.match(/^((?:i |we )?roll(?:ed)? (?:an? |of )?)?(-?\d+)$/) ?? [];
    const rows = roll ? rowsFor(/^00+$/.test(roll) ? 10 ** roll.length : Number(roll)) : [];
    const others = wanted.length && !(verb && rows.length) ? sections.filter(has).sort((one, other) => rank(other) - rank(one)) : [];
    const hits = [...new Set([...rows, ...others])];
    count.textContent = wanted.length ? `${hits.length || "Nothing"} found${hits.length > MOST ? `; here are ${MOST}` : ""}.` : "";
    found.replaceChildren(...hits.slice(0, MOST).map((doc) => result(doc, rows.includes(doc) ? "" : wanted[0])));
  }

  words.addEventListener("input", search);
  search();
})();

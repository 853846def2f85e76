"use strict";
// Finds the sections of MkDocs' index that hold every word, with those that have them in the title first.
(async () => {
  const MOST = 40;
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
    .map((doc) => ({ ...doc, inTitle: folded(doc.title), inText: folded(doc.text) }));

  function result(doc, word) {
    const [item, link, excerpt] = ["li", "a", "p"].map((tag) => document.createElement(tag));
    const start = doc.inTitle.includes(word) ? 0 : doc.text.lastIndexOf(" ", doc.inText.indexOf(word) - 50) + 1;
    link.href = doc.location;
    link.textContent = doc.title;
    excerpt.textContent = `${start > 1 ? "…" : ""}${doc.text.slice(start, start + 180)}…`;
    item.append(link, doc.page === doc.title ? "" : ` · ${doc.page}`, excerpt);
    return item;
  }

  function search() {
    const wanted = folded(words.value).split(/\s+/).filter(Boolean);
    const rank = (doc) => wanted.filter((word) => doc.inTitle.includes(word)).length;
    const has = (doc) => wanted.every((word) => doc.inTitle.includes(word) || doc.inText.includes(word));
    const hits = wanted.length ? sections.filter(has).sort((one, other) => rank(other) - rank(one)) : [];
    count.textContent = wanted.length ? `${hits.length || "Nothing"} found${hits.length > MOST ? `; here are ${MOST}` : ""}.` : "";
    found.replaceChildren(...hits.slice(0, MOST).map((doc) => result(doc, wanted[0])));
  }

  words.addEventListener("input", search);
  search();
})();

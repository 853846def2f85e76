"use strict";
// Filters by text and tag, jumps to a roll, explains tags and terms, and fits cards for paper. The page reads well without it.
(() => {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const finder = document.querySelector(".finder");
  if (!finder) return;
  const words = finder.querySelector("[name=words]");
  const status = finder.querySelector("[role=status]");
  const toggles = all("[data-tag]");
  const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").replace(/[−–]/g, "-").replace(/’/g, "'").toLowerCase();
  const printed = (node) => (node.matches?.(".exact, svg") ? "" : (node.nodeValue ?? [...node.childNodes].map(printed).join("")));
  const textOf = (node) => [...node.children].map(printed).join(" ");
  const items = all("[data-rolls]").map((node) => ({ node, text: folded(textOf(node)), tags: node.dataset.tags.split(" ") }));

  // A row such as "10+" counts only if no row names the roll.
  function rowsFor(typed, root) {
    if (!/^[-+]?\d+$/.test(typed)) return [];
    const number = /^00+$/.test(typed) ? 10 ** typed.length : Number(typed);
    const spans = (node) => JSON.parse(node.dataset.rolls).filter(([low, high]) => number >= (low ?? -Infinity) && number <= (high ?? Infinity));
    const rows = all("[data-rolls]", root).filter((node) => spans(node).length);
    const named = rows.filter((node) => !spans(node)[0].includes(null));
    return named.length ? named : rows;
  }

  function filter() {
    const wanted = folded(words.value).split(/\s+/).filter(Boolean);
    const tags = toggles.filter((each) => each.getAttribute("aria-pressed") === "true").map((each) => each.dataset.tag);
    const filtering = wanted.length + tags.length > 0;
    const [, verb, typed = ""] = wanted.join(" ").match(/^((?:i |we )?roll(?:ed)? (?:an? |of )?)?(-?\d+)$/) ?? [];
    const rolled = new Set(rowsFor(typed, document));
    const says = (text, word) => (/^\d+$/.test(word) ? text.split(/\D+/).includes(word) : text.includes(word));
    for (const item of items) {
      const isFound = rolled.has(item.node) || (!(verb && rolled.size) && wanted.every((word) => says(item.text, word)));
      item.node.hidden = !(isFound && tags.every((tag) => item.tags.includes(tag)));
    }
    for (const section of all("main section")) {
      section.hidden = filtering && !section.querySelector("[data-rolls]:not([hidden])");
    }
    const shown = items.filter((item) => !item.node.hidden).length;
    status.textContent = !filtering ? "" : shown ? `Showing ${shown} of ${items.length}.` : "Nothing matches.";
  }

  function clear() {
    words.value = "";
    for (const toggle of toggles) toggle.setAttribute("aria-pressed", "false");
    filter();
  }

  function show(node) {
    if (node.closest("[hidden]")) clear();
    location.hash = node.id;
    node.scrollIntoView();
    node.focus({ preventScroll: true });
  }

  function jump(event) {
    event.preventDefault();
    const { table, roll } = finder.querySelector("form").elements;
    const typed = folded(roll.value).replace(/\s/g, "");
    const [row] = rowsFor(typed, document.getElementById(table.value));
    if (row) {
      filter();
      show(row);
      roll.value = "";
    } else {
      status.textContent = typed ? `${table.selectedOptions[0].text} has no roll of ${roll.value}.` : "Type a roll first.";
    }
  }

  // All cards step down together, so that the page is laid out once for each size, not once for each card.
  function fitCards() {
    document.body.classList.add("measuring");
    let cards = all(".card");
    for (let size = 10; size >= 6.5 && cards.length; size -= 0.5) {
      for (const card of cards) card.style.setProperty("--fit", `${size}pt`);
      cards = cards.filter((card) => card.getBoundingClientRect().height > parseFloat(getComputedStyle(card).minHeight) + 0.1);
    }
    document.body.classList.remove("measuring");
    return cards;
  }

  const made = (tag, className, textContent) => Object.assign(document.createElement(tag), { className, textContent });

  // Marks the cards that even the smallest type does not fit, and gives a sentence about them.
  function markOverflow() {
    const cards = fitCards();
    for (const card of cards) card.append(made("p", "on-screen overflow", "Too much text for a card of this size: it will print taller."));
    const titles = cards.slice(0, 5).map((card) => `“${card.querySelector("h3 a").textContent}”`).join(", ");
    return cards.length ? `Too much text for the size of the card: ${titles}${cards.length > 5 ? ` and ${cards.length - 5} more` : ""}.` : "";
  }

  function offerChanges(anchors, prepare) {
    for (const { node } of items.filter((item) => anchors.includes(item.node.id) && !item.node.querySelector(".change"))) {
      const link = made(parent === window ? "a" : "button", "on-screen change", "Change this rule");
      prepare(link, node.id);
      (node.matches(".card") ? node : node.lastElementChild).append(link);
    }
  }

  // Puts `wrap(words)`, if it gives anything, in the place of each match in the rules' text.
  function markUp(pattern, wrap) {
    const walker = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
    const texts = [];
    while (walker.nextNode()) texts.push(walker.currentNode);
    for (const text of texts.filter((each) => pattern.test(each.data))) {
      text.replaceWith(...text.data.split(pattern).map((part, at) => (at % 2 && wrap(part, text.parentNode)) || part));
    }
  }

  // A tap on the node shows the chart's row for it just below, and a second tap puts it away.
  function explains(node, row) {
    let meaning;
    Object.assign(node, { tabIndex: 0, role: "button", ariaExpanded: false }).classList.add("explained");
    node.onkeydown = (event) => [" ", "Enter"].includes(event.key) && (event.preventDefault(), node.click());
    node.onclick = (event) => {
      event.preventDefault();
      node.ariaExpanded = !meaning;
      if (meaning) return void (meaning = meaning.remove());
      const text = all(".text > :not(.on-screen, .exact, .diagram)", row).map((part) => part.innerText || part.textContent);
      meaning = made("div", "on-screen meaning", text.join("\n"));
      meaning.prepend(made("b", "", `${row.querySelector(".name a").textContent}: `));
      const cell = node.closest("tr")?.querySelector(".text");
      node.closest(".name") ? cell.prepend(meaning) : (node.closest(".text > *, .intro") ?? node).after(meaning);
    };
    return node;
  }

  function explainTagsAndTerms() {
    const tags = new Map(all("section.tags [data-rolls]").map((row) => [row.dataset.tags, row]));
    for (const badge of all("section:not(.tags) .rows .badge")) if (tags.has(badge.textContent)) explains(badge, tags.get(badge.textContent));
    for (const link of all(".rows a.term, .intro a.term")) explains(link, document.getElementById(link.getAttribute("href").slice(1)));
    // "To be hit (TBH)†" is found by either name.
    const namesOf = (row) => row.querySelector(".name a").textContent.toLowerCase().split(/[()]/).map((each) => each.replace(/^\s+|[^\p{L}\p{N}]+$/gu, ""));
    const terms = new Map(all("section.terms [data-rolls]").flatMap((row) => namesOf(row).filter(Boolean).map((name) => [name, row])));
    const names = [...terms.keys()].sort((one, other) => other.length - one.length).map((name) => name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
    if (!names.length) return;
    markUp(new RegExp(`\\b(${names.join("|")})(?![\\p{L}\\p{N}])`, "iu"), (words, place) => {
      const row = terms.get(words.toLowerCase());
      return row && place.closest(".text, .intro") && !place.closest("a, .explained, svg, summary") && !row.contains(place) && explains(made("span", "", words), row);
    });
  }

  explainTagsAndTerms();
  markUp(/((?:\b[A-Z][a-z]+ )?\b\d+-\d+[A-Z]?\b)/, (words) => made("span", "unbroken", words)); // as "Table 5-2"
  finder.hidden = false;
  words.addEventListener("input", filter);
  // Not the form's own submit event, which a sandboxed frame never sends.
  finder.querySelector("form button")?.addEventListener("click", jump);
  finder.querySelector("[name=roll]")?.addEventListener("keydown", (event) => event.key === "Enter" && jump(event));
  for (const toggle of toggles) {
    toggle.disabled = false;
    toggle.addEventListener("click", () => {
      toggle.setAttribute("aria-pressed", toggle.getAttribute("aria-pressed") !== "true");
      filter();
    });
  }
  document.addEventListener("click", (event) => {
    const target = document.getElementById(event.target.closest("a[href^='#']")?.getAttribute("href").slice(1));
    if (!target || event.defaultPrevented) return;
    event.preventDefault();
    show(target);
  });
  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape") clear();
    if (event.key === "/" && !event.target.matches("input, select")) {
      event.preventDefault();
      words.focus();
    }
  });
  addEventListener("beforeprint", fitCards);
  let overflow;
  if (parent === window) status.textContent = markOverflow();

  // A site names the rules that its playground can change. A copy of the page that is saved elsewhere has no playground.
  const changes = location.protocol.startsWith("http") && document.querySelector("meta[name=rulecard-changes]");
  if (changes) offerChanges(changes.content.split(" "), (link, id) => (link.href = `../playground.html#change=${id}`));

  // The playground shows this page in a frame that it can't reach into.
  addEventListener("message", ({ source, data }) => {
    if (source !== parent || parent === window) return;
    if (data.print) return print();
    document.body.classList.toggle("bare", data.bare);
    overflow ??= markOverflow();
    offerChanges(data.changes ?? [], (link, id) => (link.onclick = () => parent.postMessage({ change: id }, "*")));
    const node = document.getElementById(data.show);
    if (node) scrollBy(0, node.getBoundingClientRect().top - (data.bare ? 12 : 70));
    parent.postMessage({ overflow }, "*");
  });
})();

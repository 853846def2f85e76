"use strict";
// Filters by text and tag, jumps to a roll, and fits cards for paper. The page reads well without it.
(() => {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const finder = document.querySelector(".finder");
  if (!finder) return;
  const words = finder.querySelector("[name=words]");
  const status = finder.querySelector("[role=status]");
  const toggles = all("[data-tag]");
  const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").replace(/[−–]/g, "-").replace(/’/g, "'").toLowerCase();
  const items = all("[data-rolls]").map((node) => ({ node, text: folded(node.textContent), tags: node.dataset.tags.split(" ") }));

  function filter() {
    const wanted = folded(words.value).split(/\s+/).filter(Boolean);
    const tags = toggles.filter((each) => each.getAttribute("aria-pressed") === "true").map((each) => each.dataset.tag);
    const filtering = wanted.length + tags.length > 0;
    for (const item of items) {
      item.node.hidden = !(wanted.every((word) => item.text.includes(word)) && tags.every((tag) => item.tags.includes(tag)));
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
    const number = /^[-+]?\d+$/.test(typed) ? (/^00+$/.test(typed) ? 10 ** typed.length : Number(typed)) : NaN;
    const covers = ([low, high]) => number >= (low ?? -Infinity) && number <= (high ?? Infinity);
    const row = all("[data-rolls]", document.getElementById(table.value)).find((node) => JSON.parse(node.dataset.rolls).some(covers));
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
  }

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
    if (!target) return;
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

  // The playground shows this page in a frame that it can't reach into.
  addEventListener("message", ({ source, data }) => {
    if (source !== parent || parent === window) return;
    if (data.print) return print();
    document.body.classList.toggle("bare", data.bare);
    const node = document.getElementById(data.show);
    if (node) scrollBy(0, node.getBoundingClientRect().top - (data.bare ? 12 : 70));
  });
})();

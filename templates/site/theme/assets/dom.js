// Everything on the page is built here, from text nodes, so that no one's words can become markup.

export const $ = (selector) => document.querySelector(selector);

export function make(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

export const row = (...children) => make("p", { className: "row" }, ...children);

/** Fills a node, and hides it if there is nothing to put there. */
export function fill(node, ...children) {
  node.replaceChildren(...children.filter(Boolean));
  node.hidden = !node.childNodes.length;
}

/** The engine puts what can be typed between backticks. */
export const withCode = (text) => text.split(/`([^`]*)`/).map((part, at) => (at % 2 ? make("code", {}, part) : part));

export function button(label, onclick, properties = {}) {
  return make("button", { type: "button", onclick, ...properties }, ...[label].flat());
}

/** A file's bytes, for Python to read. */
export async function base64Of(file, mostBytes) {
  if (file.size > mostBytes) throw new Error(`${file.name} is past the limit of ${mostBytes / 1_000_000} MB.`);
  const reader = new FileReader();
  await new Promise((resolve, reject) => {
    reader.onload = resolve;
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
  return reader.result.split(",")[1] ?? "";
}

export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

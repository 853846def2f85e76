// "Change this rule": puts a rule's own lines into an overlay, or finds them there.
const MARK = "#change=";

export const anchorIn = (hash) => (hash.startsWith(MARK) ? decodeURIComponent(hash.slice(MARK.length)) : null);

/** Whether the text is an overlay on the pack that `extends` calls `called`. */
export const buildsOn = (text, called) => (text.match(/^pack\b.*\bextends\b(.*)/im)?.[1] ?? "").split(/[,#]/).some((each) => each.trim() === called);

const startOf = (line) => line.toLowerCase().match(/^\s*[^"“„:([#]*/)[0].trim().replace(/\s+/g, " ");

/** The number, from 0, of the line at which the text says this block already; or -1. */
function lineOf(text, block) {
  const [head, inner] = block.split("\n").filter((line) => !line.startsWith("#")).map(startOf);
  const isInner = /^amend (table|list) /.test(head);
  const name = (isInner ? inner : head.split(" ").slice(0, 2).join(" ")).split(" ").pop();
  let top;
  return text.split("\n").findIndex((line) => {
    if (/^[^\s#]/.test(line)) top = startOf(line);
    if ([`amend rule ${name}`, `amend tag ${name}`].includes(startOf(line))) return true;
    return isInner ? top === head && startOf(line) === inner : /^\S/.test(line) && startOf(line) === head;
  });
}

/** Gives the text to add at the end, which may be none, and the line of the rule once it is added. */
export function additionFor(text, blocks) {
  const found = lineOf(text, blocks[0]);
  if (found >= 0) return { added: "", line: found };
  // From its comment on, the blocks are those of another rule that this one works as, which may be there already.
  const twin = blocks.findIndex((block) => block.startsWith("#"));
  const wanted = twin > 0 && lineOf(text, blocks[twin]) >= 0 ? blocks.slice(0, twin) : blocks;
  const added = `${text.endsWith("\n") ? "" : "\n"}\n${wanted.join("\n\n")}\n`;
  return { added, line: lineOf(text + added, blocks[0]) };
}

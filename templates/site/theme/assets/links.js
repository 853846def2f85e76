// Rule text in a link: "#rules1=" and then the text, deflated, in base64url. It never reaches a server.
const MARK = "#rules1=";
const MOST_BYTES = 5_000_000;

export const isShared = (hash) => hash.startsWith(MARK);

export async function linkTo(text) {
  const packed = await new Response(new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const letters = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  return new URL(MARK + letters.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", ""), location).href;
}

export async function sharedText(hash) {
  const pieces = [];
  let size = 0;
  try {
    const letters = hash.slice(MARK.length).match(/^[\w-]*/)[0]; // forums add full stops and brackets
    const packed = Uint8Array.from(atob(letters.replaceAll("-", "+").replaceAll("_", "/")), (each) => each.charCodeAt(0));
    const reader = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate")).getReader();
    for (let piece; size <= MOST_BYTES && !(piece = await reader.read()).done; size += piece.value.length) pieces.push(piece.value);
  } catch {
    throw new Error("This link is cut short or damaged. Ask for it again, or for the text as a file.");
  }
  if (size > MOST_BYTES) throw new Error("The text in this link is past the limit of 5 MB.");
  return new Blob(pieces).text();
}

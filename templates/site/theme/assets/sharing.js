// The two ways out of the playground: a link, and a file.
import { $, button, download } from "./dom.js";
import { linkTo } from "./links.js";

const LONG_LINK = 2000; // Discord's limit for a message

export async function share(text) {
  const link = await linkTo(text);
  const bare = text.replace(/^[ \t]*#.*\n?/gm, "").replace(/\n{3,}/g, "\n\n");
  const wouldFit = link.length > LONG_LINK && (await linkTo(bare)).length <= LONG_LINK;
  $("#link").hidden = false;
  $("#link input").value = link;
  $("#link input").select();
  const copied = await navigator.clipboard?.writeText(link).then(() => true, () => false);
  const said = [copied ? "The link is copied." : "Copy the link."];
  if (link.length > LONG_LINK) {
    said.push(` It has ${link.length.toLocaleString("en")} characters, and Discord cuts a link at 2,000. `);
    said.push(wouldFit ? button("Leave out the comments, so that it fits", () => share(bare)) : "There, send the file that Download gives.");
  }
  $("#link p").replaceChildren(...said);
}

/** `files` are the names of the site's own rule files. A file that extends one of them must not be saved over any. */
export function downloadRules(text, files) {
  const [, wanted = "house_rules", rest = ""] = text.match(/^pack[ \t]+([\p{L}\p{N}_]+)(.*)/imu) ?? [];
  const parents = rest.toLowerCase().match(/\bextends\b(.*)/)?.[1] ?? "";
  const taken = files.some((each) => parents.includes(each)) ? files : [];
  let name = wanted;
  for (let number = 2; taken.includes(name.toLowerCase()); number++) name = `${wanted}_${number}`;
  download(`${name}.rules`, text);
}

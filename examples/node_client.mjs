// Plays a few steps of a game through `rulecard run`, with no package but Node's own.
//
//   node node_client.mjs [SEED]

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

const engine = spawn("rulecard", ["run", "tft", "--seed", process.argv[2] ?? "7"], {
  stdio: ["pipe", "pipe", "inherit"],
});
engine.on("error", (error) => fail(`Could not start rulecard: ${error.message}`));
engine.stdin.on("error", () => {}); // `send` finds out when no reply comes
const replies = createInterface({ input: engine.stdout })[Symbol.asyncIterator]();

function fail(message) {
  console.error(message);
  process.exit(1);
}

/** One line in, one line out. */
async function send(request) {
  engine.stdin.write(JSON.stringify(request) + "\n");
  const { value, done } = await replies.next();
  if (done) fail("rulecard ended without a reply.");
  const reply = JSON.parse(value);
  if (!reply.ok) fail(reply.error.message);
  return reply;
}

/** Finishes a request. A real client would put each question to the player. */
async function play(request) {
  let reply = await send(request);
  while (reply.question) {
    console.log(`${reply.question.text} ${reply.question.default}`);
    reply = await send({ op: "answer", value: reply.question.default });
  }
  for (const effect of reply.effects) console.log(effect.text);
  return reply;
}

const { pack } = await send({ op: "describe" });
console.log(pack.title);
await play({ op: "set", facts: { in_formation: true } });
await play({ op: "roll", table: pack.tables[0].name });
const { data } = await play({ op: "signal", moment: "wave", data: { count: 4 } });
console.log(`Fighters left: ${data.count}`);
engine.stdin.end();

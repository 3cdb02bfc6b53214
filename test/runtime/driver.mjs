// Answers each line of [function, arguments] with [result, it is the same value, the arguments are intact].
import { createInterface } from "node:readline";
import * as helper from "../../dist/runtime/paging.mjs";

/** From then on, calls go to a pager with a store of its own. */
function usePager({ folder, expireAfterSeconds, countsWords, ...options }) {
  const store = folder
    ? helper.diskStore(folder, { expireAfterSeconds })
    : helper.memoryStore({ expireAfterSeconds });
  const count = countsWords ? (text) => text.split(" ").length : undefined;
  pager = helper.createPager({ store, count, ...options });
}
let pager = helper;

for await (const line of createInterface({ input: process.stdin })) {
  const [name, args] = JSON.parse(line);
  const before = JSON.stringify(args);
  const result = await (name === "usePager" ? usePager : pager[name])(...args);
  console.log(JSON.stringify([result, result === args[0], JSON.stringify(args) === before]));
}

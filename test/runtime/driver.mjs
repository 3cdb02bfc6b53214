// Answers each line of [function, arguments] with [result, it is the same value, the arguments are intact].
import { createInterface } from "node:readline";
import * as helper from "../../dist/runtime/paging.mjs";

for await (const line of createInterface({ input: process.stdin })) {
  const [name, args] = JSON.parse(line);
  const before = JSON.stringify(args);
  const result = helper[name](...args);
  console.log(JSON.stringify([result, result === args[0], JSON.stringify(args) === before]));
}

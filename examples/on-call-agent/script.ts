// What the stand-in says at each turn. It knows only what the results have shown it, and searches where a page offers that.
import type { Block, MessagesRequest } from "../research-agent/stand-in/request";

interface Step {
  file: string;
  /** What to search for, and how to know the answer, given the answer to the step before. */
  query: (clue: string) => string;
  answer: (clue: string) => RegExp;
}

const STEPS: Step[] = [
  { file: "checkout.log", query: () => "ERROR", answer: () => /ERROR checkout: order (\d+)/ },
  { file: "orders.json", query: (id) => id, answer: (id) => new RegExp(`"id":${id},[^}]*"rule":"(\\w+)"`) },
  { file: "rules.ts", query: (rule) => rule, answer: (rule) => new RegExp(`${rule}\\(.*\\n.*return (.*);`) },
];

export function investigate({ messages }: MessagesRequest): { turn: number; content: Block[] } {
  const results = messages
    .flatMap<Block>(({ content }) => content)
    .flatMap((block) => (block.type === "tool_result" ? [block.content] : []))
    .map((content) => (typeof content === "string" ? content : content.map(({ text }) => text).join("")));
  const turn = results.length + 1;
  const say = (text: string): { turn: number; content: Block[] } => ({
    turn,
    content: [{ type: "text", text }],
  });
  const call = (input: object): { turn: number; content: Block[] } => ({
    turn,
    content: [{ type: "tool_use", id: `toolu_turn${turn}_1`, name: "read", input: { ...input } }],
  });

  const clues: string[] = [];
  for (const { file, query, answer } of STEPS) {
    const clue = clues.at(-1) ?? "";
    let result = results.shift();
    if (result === undefined) return call({ file });
    const search = /\w+:find=/.exec(result)?.[0];
    if (search && !answer(clue).test(result)) {
      result = results.shift();
      if (result === undefined) return call({ file, page_ref: search + query(clue) });
    }
    const found = answer(clue).exec(result)?.[1];
    if (found === undefined) return say(`I could not find it in ${file}.`);
    clues.push(found);
  }
  const [order = "", rule = "", condition = ""] = clues;
  return say(`Order ${order} was refused by ${rule}, which requires ${condition}.`);
}

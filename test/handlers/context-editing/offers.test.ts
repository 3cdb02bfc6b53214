import { describe, expect, test } from "vitest";
import { DEFAULT_TOOL_CLEARING } from "../../../src/simulate/strategy";
import { offersFor, rewritten } from "./rewrite";
import { NODE_AGENTS, PYTHON_AGENTS } from "./samples";

const BETA = '"context-management-2025-06-27"';
const TS = 'import Anthropic from "@anthropic-ai/sdk";\nconst client = new Anthropic();\n';
const PY = "from anthropic import Anthropic\nclient = Anthropic()\n";
const ts = (more = "", path = "messages") =>
  `const reply = await client.${path}.create({ model: "claude-opus-4-6", messages${more} });\n`;
const py = (more = "", path = "messages") =>
  `reply = client.${path}.create(model="claude-opus-4-6", messages=messages${more})\n`;
const outcomes = async (...args) => (await offersFor(...args)).map(({ reason }) => reason ?? "offered");

describe("the rewrite", () => {
  test("follows the file's layout", async () => {
    const text = await rewritten("a.ts", NODE_AGENTS["namespaced.ts"]);
    expect(text).toContain(`client.beta.messages.create({
      model: "claude-sonnet-4-5",
      max_tokens: 100,
      tools,
      messages, // so far
      betas: [${BETA}],
      context_management: {
        edits: [
          {
            type: "clear_tool_uses_20250919",
            trigger: { type: "input_tokens", value: 100000 },
            keep: { type: "tool_uses", value: 3 },
            exclude_tools: ["write_file"],
          },
        ],
      }
    });`);
  });

  test("keeps CRLF, tabs, quotes and comments", async () => {
    const text = await rewritten("a.ts", NODE_AGENTS["imported.ts"]);
    expect(text).not.toMatch(/[^\r]\n|"|;/);
    expect(text).toContain("// one message");
    expect(text).toContain("\r\n\t\t\tedits: [");
  });

  test.each(Object.entries({ ...NODE_AGENTS, ...PYTHON_AGENTS }))(
    "of %s is not offered again",
    async (path, text) => {
      expect(await outcomes(path, await rewritten(path, `\ufeff${text}`))).toEqual([]);
    },
  );

  test.each([
    ["a.ts", ', betas: ["a"]', `betas: ["a", ${BETA}]`],
    ["a.ts", `, betas: [${BETA}]`, `betas: [${BETA}], context`],
    ["a.ts", ", betas", `betas: [...(betas ?? []), ${BETA}]`],
    ["a.ts", ', betas: on ? ["a"] : []', `betas: [...(on ? ["a"] : []), ${BETA}]`],
    ["a.ts", ', betas: on ? ["a"] : undefined', `betas: [...((on ? ["a"] : undefined) ?? []), ${BETA}]`],
    ["a.py", ', betas=["a"]', `betas=["a", ${BETA}]`],
    ["a.py", ", betas=flags", `betas=[*(flags or []), ${BETA}]`],
  ])("merges %s's %s", async (path, more, expected) => {
    const text = path === "a.ts" ? TS + ts(more, "beta.messages") : PY + py(more, "beta.messages");
    expect(await rewritten(path, text)).toContain(expected);
  });

  test("clears thinking first, and only where the call thinks", async () => {
    const strategy = { clearTools: DEFAULT_TOOL_CLEARING, clearThinking: { keep: 2 } };
    const edits = async (more) =>
      (await rewritten("a.ts", TS + ts(more), { strategy })).match(/clear_\w+_\d+/g);
    expect(await edits(', thinking: { type: "adaptive" }')).toEqual([
      "clear_thinking_20251015",
      "clear_tool_uses_20250919",
    ]);
    for (const more of [
      "",
      ', thinking: { type: "disabled" }',
      ", thinking",
      ', thinking: { type: "adaptive" }, ...rest',
    ])
      expect(await edits(more)).toEqual(["clear_tool_uses_20250919"]);
    expect(await outcomes("a.py", PY + py(), { strategy: { clearThinking: { keep: 1 } } })).toEqual([
      expect.stringContaining("unless thinking is enabled"),
    ]);
  });

  test("leaves the other calls of an untyped file alone", async () => {
    expect((await rewritten("a.py", PY + py() + py())).match(/\.beta\./g)).toHaveLength(1);
  });
});

test.each([
  ["a.ts", 'import twilio from "twilio";\nconst client = twilio();\nclient.messages.create({ to, body });'],
  ["a.ts", `${TS}import twilio from "twilio";\nconst sms = twilio();\nsms.messages.create(options);`],
  ["a.ts", `${TS}openai.beta.threads.messages.create(id, { role: "user", content });`],
  ["a.ts", `${TS}this.client.messages.create(options);`],
  ["a.py", `${PY}self.sms.messages.create(to=to, body=body)`],
  ["a.py", `${PY}self.sms.messages.create(**message)`],
  ["a.py", PY + py(', extra_body={"context_management": {}}')],
])("is not offered in %s: %s", async (path, text) => {
  expect(await outcomes(path, text)).toEqual([]);
});

test.each([
  ["a.ts", `import { client } from "./client";\n${ts()}`, "made in another file"],
  ["a.py", `from anthropic import AnthropicBedrock\nclient = AnthropicBedrock()\n${py()}`, "cloud platform"],
  ["a.py", PY + py(', extra_headers={"anthropic-beta": "a"}'), "set by hand"],
  ["a.py", PY + py(", **options"), "built elsewhere"],
  ["a.py", `${PY}api = given or Anthropic()\napi.messages.create(**options)`, "built elsewhere"],
  ["a.py", `${PY}more = {}\nmore["betas"] = ["a"]\n${py(", **more", "beta.messages")}`, "set outside"],
  ["a.py", `from anthropic.types import *\n${PY}${py()}`, "import *"],
  ["a.py", `from anthropic import TextEvent\n${PY}${py()}`, "TextEvent"],
  ["a.py", PY + py().replace("claude-opus-4-6", "other-1"), "not for a Claude model"],
  ["a.ts", `${TS}let a: Anthropic.Container;\n${ts()}`, "Container"],
  ["a.ts", `${TS}${ts()}client.messages.batches.create({});`, "Line 4"],
  ["a.ts", `${TS}${ts()}const rest: never = reply.stop_reason;`, "every kind"],
  ["a.ts", TS + ts(', thread: { type: "create" }', "beta.messages"), "thread"],
  ["a.ts", `${TS}${ts()}function (`, "syntax error"],
])("declines in %s: %s", async (path, text, reason) => {
  expect(await outcomes(path, text)).toEqual([expect.stringContaining(reason)]);
});

describe("with other files", () => {
  const SHOW =
    'import type Anthropic from "@anthropic-ai/sdk";\nexport function show(block: Anthropic.ContentBlock) {}';
  const agent = (use) => `import { show } from "./show.js";\n${TS}${ts()}${use}`;
  const declined = (name) => [expect.stringContaining(name)];

  test.each([
    "show(reply.content[0]);",
    "for (const block of reply.content) show(block);",
    "reply.content.forEach((block) => show(block));",
    "reply.content.forEach(show);",
    "export { reply };",
    "export const blocks = reply.content;",
    "export function last() { return reply; }",
    "export function add(list) { list.push({ content: reply.content }); }",
  ])("declines where a reply reaches stable types: %s", async (use) => {
    const others = { "/p/show.ts": SHOW };
    expect(await outcomes("/p/agent.ts", agent(use), { others })).toEqual(declined("show.ts"));
    expect(await outcomes("/p/agent.ts", agent(use), { others: null })).toEqual(declined("Open its folder"));
  });

  test("offers where only text leaves, or the files are not linked", async () => {
    const text = agent('export const text = reply.content.map((block) => block.text).join("");');
    expect(await outcomes("/p/agent.ts", text, { others: { "/p/show.ts": SHOW } })).toEqual(["offered"]);
    const others = { "/p/elsewhere.ts": SHOW };
    expect(await outcomes("/p/agent.ts", agent("show(reply);"), { others })).toEqual(["offered"]);
  });

  test("follows a path alias, and tells two files of one name apart", async () => {
    const text = agent("show(reply);").replace("./show.js", "@ui");
    const tsconfig = JSON.stringify({ compilerOptions: { paths: { "@ui": ["./view/show.ts"] } } });
    const aliased = { "/p/tsconfig.json": tsconfig, "/p/view/show.ts": SHOW };
    expect(await outcomes("/p/agent.ts", text, { others: aliased })).toEqual(declined("show.ts"));
    const others = { "/p/show.ts": "export function show(block: unknown) {}", "/p/old/show.ts": SHOW };
    expect(await outcomes("/p/agent.ts", agent("show(reply);"), { others })).toEqual(["offered"]);
  });

  test("declines where a caller hands the reply to an isinstance, or a test mocks the client", async () => {
    const text = `${PY}def ask():\n    ${py()}    return reply\n`;
    const others = {
      "/p/main.py": "from agent import ask\nfrom ui.show import show\nshow(ask())",
      "/p/ui/show.py": "from anthropic.types import TextBlock",
    };
    expect(await outcomes("/p/agent.py", text, { others })).toEqual(declined("show.py"));
    const tests = { "/p/test_agent.py": "import agent\nagent.client.messages.create.return_value = 1" };
    expect(await outcomes("/p/agent.py", text, { others: tests })).toEqual(declined("mock"));
  });
});

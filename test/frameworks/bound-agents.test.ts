// boundTools, pagingMiddleware and boundAgent in the real agent loops. A script plays the model behind `fetch`.
import { createOpenAI } from "@ai-sdk/openai";
import { tool as langChainTool } from "@langchain/core/tools";
import { ChatOpenAI } from "@langchain/openai";
import { Agent, OpenAIChatCompletionsModel, Runner, RunState, tool as agentTool } from "@openai/agents";
import { convertToModelMessages, generateText, stepCountIs, streamText } from "ai";
import { createAgent } from "langchain";
import OpenAI from "openai";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import {
  boundAgent,
  boundTools,
  memoryStore,
  paginate,
  pagingMiddleware,
  READ_PAGE,
  readPage,
} from "../../src/runtime/paging";
import { HEADER, tokensOf, UNKNOWN } from "../runtime/helpers";
import { findRef, LOG, NEEDLE, ORDERS, PIXEL } from "./samples";

vi.stubEnv("CONTEXT_BUDGET_STORE", "off");
vi.stubEnv("LANGSMITH_TRACING", "false");

/** A step is a tool's name, or a function from the last result to a name and arguments. */
function script(...steps) {
  const model = { prompts: [], results: [], offered: [] };
  async function fetch(_, init) {
    const { messages, tools = [], stream } = JSON.parse(init.body);
    model.results = messages.filter(({ role }) => role === "tool").map(({ content }) => content);
    model.offered = tools.map((tool) => tool.function.name).sort();
    const id = `call_${model.prompts.push(model.results)}`;
    const step = steps.shift();
    const [name, args = {}] = typeof step === "function" ? step(model.results.at(-1)) : [step];
    const call = { index: 0, id, type: "function", function: { name, arguments: JSON.stringify(args) } };
    const message = { role: "assistant", ...(name ? { tool_calls: [call] } : { content: "Done" }) };
    const choice = { index: 0, message, delta: message, finish_reason: name ? "tool_calls" : "stop" };
    const body = JSON.stringify({ id, choices: [choice] });
    return new Response(stream ? `data: ${body}\n\ndata: [DONE]\n\n` : body, {
      headers: { "content-type": stream ? "text/event-stream" : "application/json" },
    });
  }
  return Object.assign(model, { client: { apiKey: "dummy", baseURL: "http://127.0.0.1/v1", fetch } });
}

const search = (last) => [/call (\w+) with/.exec(last)[1], findRef(last)];
const NONE = z.object({});

const aiOptions = (model, tools) => ({
  model: createOpenAI(model.client).chat("stand-in"),
  prompt: "Go",
  stopWhen: stepCountIs(9),
  tools,
});
const langChainAgent = (model, tools, options?) =>
  createAgent({
    model: new ChatOpenAI({ model: "stand-in", apiKey: "dummy", configuration: model.client }),
    contextSchema: z.object({ user: z.string().optional() }),
    tools,
    middleware: [pagingMiddleware(options)],
  });
const runner = new Runner({ tracingDisabled: true });
const openAiAgent = (model, config) =>
  new Agent({
    name: "Reader",
    model: new OpenAIChatCompletionsModel(new OpenAI(model.client), "stand-in"),
    ...config,
  });
const logTool = (config?) =>
  agentTool({ name: "log", description: "", parameters: NONE, execute: () => LOG, ...config });

describe.each([
  {
    name: "AI SDK",
    scope: (call) => call.experimental_context.user,
    run(model, tools, options, context) {
      const entries = tools.map(({ name, schema, ...rest }) => [name, { inputSchema: schema, ...rest }]);
      const bounded = boundTools(Object.fromEntries(entries), options);
      return generateText({ ...aiOptions(model, bounded), experimental_context: context });
    },
  },
  {
    name: "LangChain",
    scope: ({ context }) => context.user,
    run(model, tools, options, context) {
      const made = tools.map(({ execute, ...rest }) => langChainTool(execute, rest));
      return langChainAgent(model, made, options).invoke({ messages: "Go" }, { context });
    },
  },
  {
    name: "OpenAI Agents",
    scope: ({ context }) => context.user,
    run(model, tools, options, context) {
      const made = tools.map(({ schema, ...rest }) => agentTool({ parameters: schema, ...rest }));
      return runner.run(boundAgent(openAiAgent(model, { tools: made }), options), "Go", { context });
    },
  },
])("$name", (framework) => {
  const tool = (name, execute, rest?) => ({ name, description: "A tool", schema: NONE, execute, ...rest });
  const run = (model, tools, options = {}, user = "ann") => framework.run(model, tools, options, { user });

  test("the answer is one call away, and earlier results never change", async () => {
    const [model, execute] = [script("log", search, "log"), vi.fn(() => LOG)];
    await run(model, [tool("log", execute)]);
    expect(model.offered).toEqual(["log", "read_page"]);
    expect(model.results[0]).not.toContain(`case 799 handles`);
    expect(model.results[1]).toContain(NEEDLE);
    expect(model.prompts).toEqual([0, 1, 2, 3].map((turn) => model.results.slice(0, turn)));
    expect(execute).toHaveBeenCalledTimes(2);
  });

  test("errors, small results and exempt tools pass, budgets count, and a list gets the list form", async () => {
    const model = script("fails", "small", "export", "short", "orders");
    const tools = [
      tool("fails", () => Promise.reject(new Error("No such file"))),
      tool("small", () => "Fine"),
      ...["export", "short"].map((name) => tool(name, () => LOG)),
      tool("orders", () => ORDERS),
    ];
    await run(model, tools, { exempt: ["export"], budgets: { short: 300 } });
    const [failure, small, whole, short, orders] = model.results;
    expect([failure, small, whole]).toEqual([
      expect.stringMatching(/No such file|An error occurred/),
      "Fine",
      LOG,
    ]);
    expect(tokensOf(short)).toBeLessThanOrEqual(300);
    expect(orders.replaceAll("\\", "")).toContain('{"total":1000,"items":[{"id":0,"item":"item 0"}');
  });

  test("the user's own read_page stays, and is bounded too", async () => {
    const model = script("read_page", search);
    await run(model, [tool("read_page", () => LOG)]);
    expect(model.offered).toEqual(["read_page", "read_result_page"]);
    expect(model.results[1]).toContain(NEEDLE);
  });

  test("a tool that a fix has paged keeps working beside another store", async () => {
    const model = script("fixed", search, "plain", search);
    const reader = { description: READ_PAGE, schema: z.object({ page_ref: z.string() }) };
    const tools = [
      tool("fixed", () => paginate(LOG, "read_page")),
      tool("plain", () => LOG),
      tool("read_page", ({ page_ref }) => readPage(page_ref), reader),
    ];
    await run(model, tools, { store: memoryStore() });
    expect(model.offered.filter((name) => name === "read_page")).toHaveLength(1);
    expect(model.results.map((result) => result.includes(NEEDLE))).toEqual([false, true, false, true]);
  });

  test("a scope keeps one user's result from another", async () => {
    const [tools, options, first] = [[tool("log", () => LOG)], { scope: framework.scope }, script("log")];
    await run(first, tools, options, "ann");
    const [ann, bob] = [0, 1].map(() => script(() => search(first.results[0])));
    await run(bob, tools, options, "bob");
    await run(ann, tools, options, "ann");
    expect([ann.results[0], bob.results[0]]).toEqual([expect.stringContaining(NEEDLE), UNKNOWN]);
  });
});

describe("only in the AI SDK", () => {
  const log = { inputSchema: NONE, execute: () => LOG };

  test("a streaming tool's outputs stay whole, and its own toModelOutput is bounded", async () => {
    const model = script("log", search);
    const streaming = {
      inputSchema: NONE,
      async *execute() {
        yield { lines: [] };
        yield { lines: LOG.split("\n") };
      },
      toModelOutput: ({ output }) => ({ type: "text", value: output.lines.join("\n") }),
    };
    const result = streamText(aiOptions(model, boundTools({ log: streaming }, { scope: () => "ann" })));
    expect((await result.steps)[0].toolResults[0].output.lines).toHaveLength(1000);
    expect(model.results).toEqual([expect.stringMatching(HEADER), expect.stringContaining(NEEDLE)]);
    expect((await result.response).messages[1].content[0].output.value).toBe(model.results[0]);
  });

  const replayed = async (tools, output = LOG) => {
    const part = { type: "tool-log", toolCallId: "call_1", state: "output-available", input: {}, output };
    const messages = await convertToModelMessages([{ role: "assistant", parts: [part] }], { tools });
    return messages[1].content[0].output.value;
  };

  test.each([undefined, () => "ann"])(
    "a later request sends the same page, with the scope %s",
    async (scope) => {
      const [model, options] = [script("log"), { scope, store: memoryStore() }];
      await generateText(aiOptions(model, boundTools({ log }, options)));
      expect(model.results[0]).toMatch(HEADER);
      expect(await replayed(boundTools({ log }, options))).toBe(model.results[0]);
    },
  );

  test("a tool with no execute gains none, and is paged unless its scope is unknown", async () => {
    const tools = { log: { inputSchema: NONE } };
    expect(boundTools(tools).log.execute).toBeUndefined();
    expect(await replayed(boundTools(tools))).toMatch(HEADER);
    expect(await replayed(boundTools(tools, { scope: () => "ann", store: memoryStore() }))).toBe(LOG);
  });

  test("media keeps its place beside a page", async () => {
    const image = { type: "image-data", mediaType: "image/png", data: PIXEL };
    const toModelOutput = ({ output }) => ({
      type: "content",
      value: [image, { type: "text", text: output }],
    });
    expect(await replayed(boundTools({ log: { ...log, toModelOutput } }))).toEqual([
      image,
      { type: "text", text: expect.stringMatching(HEADER) },
    ]);
  });

  test("nothing is cut while activeTools hides the reader", async () => {
    const model = script("log");
    await generateText({ ...aiOptions(model, boundTools({ log })), activeTools: ["log"] });
    expect(model.results).toEqual([LOG]);
  });
});

test("LangChain's state keeps the whole message and its artifact", async () => {
  const model = script("log");
  const log = langChainTool(() => [LOG, ORDERS], {
    name: "log",
    schema: NONE,
    responseFormat: "content_and_artifact",
  });
  const { messages } = await langChainAgent(model, [log]).invoke({ messages: "Go" });
  expect(model.results[0]).toMatch(HEADER);
  expect(messages[2]).toMatchObject({ content: LOG, artifact: ORDERS });
});

describe("only in OpenAI Agents", () => {
  test("the tools of an MCP server are bounded, in a clone too", async () => {
    const model = script("log", search);
    const server = {
      name: "docs",
      listTools: async () => [{ name: "log", inputSchema: { type: "object", properties: {} } }],
      callTool: async () => [{ type: "text", text: LOG }],
    };
    await runner.run(boundAgent(openAiAgent(model, { mcpServers: [server] })).clone({}), "Go");
    expect(model.results).toEqual([expect.stringMatching(HEADER), expect.stringContaining(NEEDLE)]);
  });

  test("the user's guardrail sees the whole output", async () => {
    const model = script("log");
    const run = async ({ output }) => ({
      behavior: output.includes(NEEDLE) ? { type: "rejectContent", message: "Withheld" } : { type: "allow" },
    });
    const tools = [logTool({ outputGuardrails: [{ name: "secrets", run }] })];
    await runner.run(boundAgent(openAiAgent(model, { tools })), "Go");
    expect(model.results).toEqual(["Withheld"]);
  });

  test("a run with a page in it can be saved, approved and resumed", async () => {
    const model = script("log", "guarded", search);
    const tools = [logTool(), logTool({ name: "guarded", needsApproval: true })];
    const agent = boundAgent(openAiAgent(model, { tools }));
    const state = await RunState.fromString(agent, (await runner.run(agent, "Go")).state.toString());
    state.approve(state.getInterruptions()[0]);
    await runner.run(agent, state);
    expect(model.results[2]).toContain(NEEDLE);
  });

  test("a final output stays whole, and so does that of another agent with the same tool", async () => {
    const [tools, other] = [[logTool()], script("log")];
    const agent = boundAgent(openAiAgent(script("log"), { tools, toolUseBehavior: "stop_on_first_tool" }));
    expect((await runner.run(agent, "Go")).finalOutput).toBe(LOG);
    await runner.run(openAiAgent(other, { tools }), "Go");
    expect(other.results).toEqual([LOG]);
  });
});

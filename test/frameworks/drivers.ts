// Two ways to put a Reader in front of a program. Both give back the program's standard error.
import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { json, text } from "node:stream/consumers";
import { promisify } from "node:util";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect } from "vitest";
import { tokensOf } from "../runtime/helpers";

const environment = (home) => ({
  PATH: process.env.PATH,
  HOME: home,
  USERPROFILE: home,
  PYTHONUTF8: "1",
  OPENAI_AGENTS_DISABLE_TRACING: "1",
  LANGSMITH_TRACING: "false",
  FASTMCP_CHECK_FOR_UPDATES: "off",
  CREWAI_DISABLE_TELEMETRY: "true",
  CREWAI_TRACING_ENABLED: "false",
  OTEL_SDK_DISABLED: "true",
  HF_HUB_OFFLINE: "1",
  DISABLE_TELEMETRY: "1",
  MASTRA_TELEMETRY_DISABLED: "1",
  MASTRA_OFFLINE: "true",
});

const textIn = (content) => (Array.isArray(content) ? content[0].text : content);

function anthropicReply(reader, { tools, messages }) {
  const call = reader.next(tools, textIn(messages.at(-1).content[0].content));
  const block = call && {
    type: "tool_use",
    id: `toolu_${messages.length}`,
    name: call.name,
    input: call.args,
  };
  return {
    type: "message",
    role: "assistant",
    content: [block ?? { type: "text", text: "Done" }],
    stop_reason: call ? "tool_use" : "end_turn",
    usage: { input_tokens: 0, output_tokens: 0 },
  };
}

function openAiReply(reader, { tools, messages }) {
  const last = messages.at(-1);
  const call = reader.next(tools, last?.role === "tool" ? textIn(last.content) : undefined);
  const id = `call_${reader.results.length}`;
  const toolCall = call && {
    id,
    type: "function",
    function: { name: call.name, arguments: JSON.stringify(call.args) },
  };
  const message = {
    role: "assistant",
    ...(call ? { content: null, tool_calls: [toolCall] } : { content: "Done" }),
  };
  const choices = [{ index: 0, message, finish_reason: call ? "tool_calls" : "stop" }];
  return { id, object: "chat.completion", created: 1, model: "stand-in", choices };
}

function responsesReply(reader, { tools, input }) {
  const call = reader.next(tools, Array.isArray(input) ? textIn(input.at(-1).output) : undefined);
  const id = `call_${reader.results.length}`;
  const item = call
    ? { type: "function_call", call_id: id, name: call.name, arguments: JSON.stringify(call.args) }
    : {
        type: "message",
        role: "assistant",
        content: [{ type: "output_text", text: "Done", annotations: [] }],
      };
  return { id, object: "response", status: "completed", output: [{ id, status: "completed", ...item }] };
}

function geminiReply(reader, { tools, contents }) {
  const response = contents.at(-1).parts[0].functionResponse?.response;
  const declared = tools.flatMap((tool) => tool.functionDeclarations);
  const call = reader.next(
    declared,
    response && (response.output ?? response.result ?? JSON.stringify(response)),
  );
  const parts = [call ? { functionCall: call } : { text: "Done" }];
  return { candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }] };
}

const REPLIES = {
  "/chat/": openAiReply,
  "/responses": responsesReply,
  ":generateContent": geminiReply,
  "/": anthropicReply,
};

/** Runs an agent to its end against a stand-in for its provider, on loopback. */
export async function driveAgent([program, ...args], folder, reader) {
  const server = createServer(async (request, response) => {
    const [, reply] = Object.entries(REPLIES).find(([path]) => request.url.includes(path));
    try {
      const body = JSON.stringify(reply(reader, await json(request)));
      response.writeHead(200, { "content-type": "application/json" }).end(body);
    } catch (error) {
      response.writeHead(400).end(String(error));
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  const providers = {
    ANTHROPIC_BASE_URL: url,
    OPENAI_BASE_URL: url,
    GOOGLE_GEMINI_BASE_URL: url,
    GEMINI_API_KEY: "dummy",
    ANTHROPIC_API_KEY: "dummy",
    OPENAI_API_KEY: "dummy",
  };
  try {
    const options = { cwd: folder, env: { ...environment(folder), ...providers }, timeout: 120_000 };
    return (await promisify(execFile)(program, args, options)).stderr;
  } finally {
    server.close();
  }
}

/** Calls a server through the real MCP client, which also checks results against output schemas. */
export async function driveMcp([command, ...args], folder, reader, afterwards?) {
  const transport = new StdioClientTransport({
    command,
    args,
    cwd: folder,
    env: environment(folder),
    stderr: "pipe",
  });
  const stderr = text(transport.stderr);
  const client = new Client({ name: "reader", version: "1.0.0" });
  try {
    await client.connect(transport);
    const { tools } = await client.listTools();
    for (let call = reader.next(tools); call;) {
      const result = await client.callTool({ name: call.name, arguments: call.args });
      expect(tokensOf(result.structuredContent ?? "")).toBeLessThanOrEqual(2000);
      call = reader.next(tools, textIn(result.content));
    }
    await afterwards?.(client);
  } finally {
    await client.close();
  }
  return stderr;
}

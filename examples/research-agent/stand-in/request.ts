// The part of the Messages API's request that the stand-in understands, and the rules it enforces.
import { z } from "zod";

const text = z.object({ type: z.literal("text"), text: z.string().min(1) });
const toolUse = z.object({
  type: z.literal("tool_use"),
  id: z.string().regex(/^[\w-]+$/),
  name: z.string(),
  input: z.record(z.string(), z.unknown()),
});
const toolResult = z.object({
  type: z.literal("tool_result"),
  tool_use_id: z.string(),
  content: z.union([z.string(), z.array(text)]).default(""),
});

/** The API reads a string as one text block. */
const asBlocks = (content: unknown): unknown =>
  typeof content === "string" ? [{ type: "text", text: content }] : content;

const message = z.discriminatedUnion("role", [
  z
    .object({
      role: z.literal("user"),
      content: z.preprocess(asBlocks, z.array(z.discriminatedUnion("type", [text, toolResult])).min(1)),
    })
    .strict(),
  z
    .object({
      role: z.literal("assistant"),
      content: z.preprocess(asBlocks, z.array(z.discriminatedUnion("type", [text, toolUse])).min(1)),
    })
    .strict(),
]);

const tool = z.object({
  name: z.string().regex(/^[\w-]{1,128}$/),
  description: z.string().optional(),
  input_schema: z.looseObject({ type: z.literal("object") }),
});

export type Block = z.infer<typeof text | typeof toolUse | typeof toolResult>;
type Message = z.infer<typeof message>;

const callIds = (message?: Message): string[] =>
  message?.content.flatMap((block) => (block.type === "tool_use" ? [block.id] : [])) ?? [];
const resultIds = (message?: Message): string[] =>
  message?.content.flatMap((block) => (block.type === "tool_result" ? [block.tool_use_id] : [])) ?? [];
const hasRepeats = (values: string[]): boolean => new Set(values).size < values.length;

function* brokenPairings(messages: Message[]): Generator<string> {
  if (hasRepeats(messages.flatMap(callIds))) yield "tool_use ids must be unique";
  for (const [index, message] of messages.entries()) {
    const results = resultIds(message);
    for (const id of callIds(message)) {
      if (!resultIds(messages[index + 1]).includes(id))
        yield `tool_use ${id} has no tool_result in the next message`;
    }
    for (const id of results) {
      if (!callIds(messages[index - 1]).includes(id))
        yield `tool_result ${id} has no tool_use in the previous message`;
    }
    if (hasRepeats(results)) yield "each tool_use must have a single tool_result";
    if (message.content.slice(0, results.length).some((block) => block.type !== "tool_result")) {
      yield "tool_result blocks must come before any text";
    }
  }
}

export const requestSchema = z
  .object({
    model: z.string().min(1),
    max_tokens: z.int().positive(),
    stream: z.literal(false, "the stand-in does not stream").optional(),
    system: z.union([z.string(), z.array(text)]).default(""),
    tools: z.array(tool).default([]),
    messages: z.array(message).min(1),
  })
  .superRefine(({ tools, messages }, context) => {
    if (hasRepeats(tools.map(({ name }) => name))) context.addIssue("tool names must be unique");
    for (const problem of brokenPairings(messages)) context.addIssue(problem);
  });

export type MessagesRequest = z.infer<typeof requestSchema>;

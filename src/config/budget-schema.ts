import * as z from "zod";

const TOKENS = "must be a whole number of tokens above 0";
const CONTEXT = `${TOKENS}, or a share of the window such as "60%"`;
const tokens = z.int(TOKENS).positive(TOKENS);
const PRICE = "must be US dollars for a million tokens, 0 or more";
const price = z.number(PRICE).nonnegative(PRICE).max(1e6, PRICE);
const GLOB = "must be a glob";
const glob = z.string(GLOB).min(1, GLOB);

const modelSetting = z.strictObject({
  window: tokens.optional().describe("The model's context window, in tokens."),
  prices: z
    .strictObject({
      input: price,
      output: price,
      cacheRead: price.optional().describe("As input, if not given."),
      cacheWrite: price.optional().describe("As input, if not given."),
      cacheWriteHour: price.optional().describe("As cacheWrite, if not given."),
    })
    .optional()
    .describe("US dollars for a million tokens, in place of the list prices."),
});

/** The keys that the budget file and the editor's settings share. */
export const budgetLayerSchema = z.object({
  toolResult: tokens.optional().meta({ description: "Tokens allowed in one tool result.", default: 2000 }),
  perTool: z
    .record(z.string(), tokens, "must map tool names to tokens")
    .optional()
    .describe("Exceptions to toolResult, by tool name. `search` also matches `mcp__server__search`."),
  system: tokens.optional().describe("Tokens allowed in the system prompt."),
  toolDefinitions: tokens.optional().describe("Tokens allowed in all tool definitions together."),
  context: z
    .union([tokens, z.string().regex(/^(100|[1-9]\d?(\.\d+)?|0\.\d*[1-9]) ?%$/, CONTEXT)], CONTEXT)
    .optional()
    .meta({
      description: "Tokens allowed in the whole prompt, or a share of the model's window.",
      default: "60%",
    }),
  models: z
    .record(z.string(), modelSetting, "must map model ids to a window or prices")
    .optional()
    .describe("Your own windows and prices, by model id. `claude-*` matches every id that starts so."),
});

const texts = z.record(z.string(), z.string("must be a text"));

const server = z
  .strictObject({
    command: z.string().optional().describe("The program that starts it, in the folder of this file."),
    args: z.array(z.string("must be a text")).optional(),
    env: texts.optional().describe("Write `${NAME}` for a secret."),
    cwd: z.string().optional(),
    url: z.string().optional().describe("In place of a command, a server that is running."),
    headers: texts.optional(),
    calls: z
      .array(z.strictObject({ tool: z.string(), arguments: z.record(z.string(), z.unknown()).optional() }))
      .optional()
      .describe("Calls to make. Each result is held to its budget."),
  })
  .refine(({ command, url }) => !command !== !url, 'must have either a "command" or a "url"');

const mcp = z.strictObject({
  exempt: z.array(z.string()).optional().describe("Tools whose results `mcp wrap` passes whole."),
  servers: z.record(z.string(), server).optional().describe("Servers that `check --start-servers` measures."),
  timeoutSeconds: z.number().positive().max(86_400).optional().describe("How long it waits for each answer."),
});

export const budgetFileSchema = z.strictObject({
  $schema: z.string().optional(),
  version: z
    .literal(1, "must be 1; a later version needs a newer Context Budget")
    .optional()
    .describe("The version of this file's format."),
  ...budgetLayerSchema.shape,
  ignore: z
    .array(
      z.strictObject({
        rule: z.string("must be a rule's id").describe("The rule's id, such as `unbounded-result`."),
        tool: z.string("must be a tool's name").optional().describe("Only for this tool."),
        path: glob.optional().describe("Only in these files: a glob, relative to this file."),
      }),
      "must be a list of objects, each with a rule",
    )
    .optional()
    .describe("Findings that are not reported."),
  exclude: z
    .array(glob, "must be a list of globs")
    .optional()
    .describe("Files that are left out of a folder: globs, relative to this file."),
  mcp: mcp.optional().describe("For `mcp wrap` and `check --start-servers`."),
});

export type BudgetFile = z.infer<typeof budgetFileSchema>;

export function budgetFileJsonSchema(): object {
  return {
    title: "Context Budget: budgets",
    allowComments: true,
    allowTrailingCommas: true,
    ...z.toJSONSchema(budgetFileSchema, { target: "draft-7" }),
  };
}

// What the pages send to their host. They show untrusted text, so it is checked. They import only the types.
import * as z from "zod";
import { strategySchema as strategy } from "../simulate/strategy-schema";

const message = <const Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  shape: Shape,
): z.ZodObject<{ type: z.ZodLiteral<Type> } & Shape> => z.object({ type: z.literal(type), ...shape });

const requestId = z.number();
const threadId = z.string();
const turn = z.int().positive();
const blockId = z.int().nonnegative();
const tool = z.string();

/** Sent on every load of a page: the host answers with its present state. */
const ready = message("ready", {});
/** Opens the setting for windows and prices. */
const openModelSetting = message("openModelSetting", {});
/** Writes what the page shows as a self-contained one. */
const share = message("share", {});
const openHandler = message("openHandler", { tool });

const chartMessage = z.discriminatedUnion("type", [
  ready,
  openModelSetting,
  openHandler,
  share,
  message("cancel", {}),
  message("reload", {}),
  message("openAsText", {}),
  message("copy", { text: z.string() }),
  message("countExactly", { threadId, turn }),
  // The What if controls have come to rest. Empty when all are switched off.
  message("chooseStrategy", { strategy }),
  // `pagedTools` are those whose results the strategy pages, heaviest first.
  message("applyStrategy", { strategy, pagedTools: z.array(tool) }),
  message("exportRequest", { threadId, turn, strategy }),
  // What is on screen, for commands from the palette. A thread may have no turn yet.
  message("showing", { threadId, turn: turn.optional(), strategy }),
  // Overrides `toolResult` for this transcript while it is open. Null takes the override back.
  message("setBudget", { tokens: z.int().positive().nullable() }),
  message("saveBudget", { tokens: z.int().positive() }),
  // With a query, the answer also says where the whole payload holds it.
  message("getPayload", { requestId, threadId, blockId, query: z.string().optional() }),
  message("openPayload", { threadId, blockId }),
  // Asks whether this tool has a handler in the workspace, or a server in a configuration file.
  message("findHandler", { requestId, tool }),
  message("search", { requestId, threadId, query: z.string() }),
]);

const liveMessage = z.discriminatedUnion("type", [
  ready,
  openModelSetting,
  openHandler,
  message("retry", {}),
  message("pin", { path: z.string() }),
  message("unpin", {}),
  message("openChart", {}),
  message("openResult", { threadId, blockId }),
]);

const compareMessage = z.discriminatedUnion("type", [
  ready,
  share,
  message("swap", {}),
  message("reload", {}),
  message("openChart", { side: z.enum(["before", "after"]) }),
]);

/** What the comparison's page leaves with the editor, which hands it back after a reload of the window. */
const savedComparison = z.object({ version: z.literal(1), before: z.string(), after: z.string() });

export type SavedComparison = z.infer<typeof savedComparison>;
export type ViewMessage = z.infer<typeof chartMessage>;
export type LiveViewMessage = z.infer<typeof liveMessage>;
export type CompareViewMessage = z.infer<typeof compareMessage>;

export const parseViewMessage = (raw: unknown): ViewMessage | undefined => chartMessage.safeParse(raw).data;
export const parseLiveViewMessage = (raw: unknown): LiveViewMessage | undefined =>
  liveMessage.safeParse(raw).data;
export const parseCompareViewMessage = (raw: unknown): CompareViewMessage | undefined =>
  compareMessage.safeParse(raw).data;
export const parseSavedComparison = (raw: unknown): SavedComparison | undefined =>
  savedComparison.safeParse(raw).data;

/** Set when the view waits for an answer, even to a message that is not valid. */
export function requestIdOf(raw: unknown): number | undefined {
  return z.object({ requestId }).safeParse(raw).data?.requestId;
}

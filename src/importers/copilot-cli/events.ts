// What one of Copilot's events puts into the context.
import type { Usage } from "../../model/draft";
import type { Piece } from "../../model/piece";
import { attachmentContent } from "../dialects/attachments";
import { callPiece, contentPieces, joinContents, thinkingPiece, type Content } from "../dialects/content";
import { wholeUsage } from "../dialects/framework-usage";
import { splitAround } from "../dialects/injected";
import { asCount } from "../figures";
import type { RunFacts } from "../format";
import { asObject, asObjects, asString, asText, type JsonObject } from "../json";

export function piecesOf(event: JsonObject): Piece[] {
  const data = asObject(event.data);
  const text = asText(data.content);
  switch (event.type) {
    case "system.message":
      return contentPieces("system", { text });
    case "user.message":
      return promptPieces(data);
    case "assistant.reasoning":
      return [thinkingPiece(text)];
    case "assistant.message":
      return replyPieces(data);
    case "tool.execution_complete":
      return [resultPiece(data)];
    case "system.notification":
      return [{ kind: "injected", label: "notification", text }];
    case "skill.invoked":
      return [{ kind: "injected", label: skillLabel(data.name), text }];
    case "skill.context_delivered":
      return [{ kind: "injected", label: sourceLabel(asText(data.source)), text }];
    case "session.compaction_complete":
      return data.success === false ? [] : contentPieces("summary", { text: asText(data.summaryContent) });
    default:
      return [];
  }
}

export const skillLabel = (name: unknown): string => `skill: ${asText(name)}`;

const sourceLabel = (source: string): string => source.replace(/^skill-/, skillLabel(""));

/** `content` is what the timeline shows, and `transformedContent` what was sent. */
function promptPieces(data: JsonObject): Piece[] {
  const sent = asText(data.transformedContent ?? data.content);
  const source = data.isAutopilotContinuation === true ? "autopilot" : asText(data.source);
  // Another agent's message is this one's task.
  if (!/^(user|agent-.*|)$/.test(source))
    return [{ kind: "injected", label: sourceLabel(source), text: sent }];
  return [
    ...splitAround(sent, asText(data.content)),
    ...mediaIn(data.attachments).flatMap((content) => contentPieces("user", content)),
  ];
}

function replyPieces(data: JsonObject): Piece[] {
  const hasThought = data.reasoningText || data.reasoningOpaque || data.encryptedContent;
  return [
    ...(hasThought ? [thinkingPiece(asText(data.reasoningText))] : []),
    ...contentPieces("assistant", { text: asText(data.content) }),
    ...asObjects(data.toolRequests).map((request) => {
      const [server, tool] = [asString(request.mcpServerName), asString(request.mcpToolName)];
      const name = server && tool ? `mcp__${server}__${tool}` : request.name;
      return callPiece(request.toolCallId, name, request.arguments);
    }),
  ];
}

/** `detailedContent` and `contents` are copies for display. */
function resultPiece(data: JsonObject): Piece {
  const result = asObject(data.result);
  const text = asText(result.content ?? asObject(data.error).message ?? data.error);
  if (data.isUserRequested === true) return { kind: "injected", label: "shell command", text };
  const content: Content =
    (data.result ?? data.error)
      ? joinContents([{ text }, ...mediaIn(result.binaryResultsForLlm)])
      : { text, visibility: "hidden" };
  return {
    kind: "toolResults",
    callId: asText(data.toolCallId),
    isError: data.success === false,
    ...content,
  };
}

function mediaIn(list: unknown): Content[] {
  return asObjects(list)
    .filter(({ mimeType }) => /^(image\/|audio\/|application\/pdf)/.test(asText(mimeType)))
    .map((item) => attachmentContent(item, item.type));
}

/** Early versions name a compaction's figures differently. */
export function readUsage(usage: JsonObject): Usage {
  return wholeUsage(
    {
      input: asCount(usage.inputTokens ?? usage.input) || null,
      output: asCount(usage.outputTokens ?? usage.output),
      thinking: asCount(usage.reasoningTokens) || null,
      cacheRead: asCount(usage.cacheReadTokens ?? usage.cachedInput),
      cacheWrite: asCount(usage.cacheWriteTokens),
    },
    null,
  );
}

export function runFacts(event: JsonObject): RunFacts {
  const data = asObject(event.data);
  if (event.type === "user.message")
    return { title: piecesOf(event).find(({ kind }) => kind === "user")?.text };
  return { id: asString(data.sessionId), cwd: asString(asObject(data.context).cwd) };
}

// A session of OpenCode 2, whose messages are flat and each have a type.
import type { DraftBlock, DraftThread } from "../../model/draft";
import { previewOf, type Piece } from "../../model/piece";
import { billSideCall } from "../builder/side-call";
import { ThreadBuilder, type TurnReport } from "../builder/thread-builder";
import {
  callPiece,
  contentPieces,
  joinContents,
  readBlock,
  serverResultPiece,
  thinkingPiece,
  type Content,
} from "../dialects/content";
import { asCount, asStatedCost, asTime } from "../figures";
import { mayHoldContext, type RecordContext } from "../format";
import { asObject, asObjects, asString, asText, type JsonObject } from "../json";
import { fileContent, readUsage } from "./steps";

const SENT = ["user", "assistant", "synthetic", "system", "skill", "shell", "compaction"];

export class Session2Reader {
  private readonly builder: ThreadBuilder;
  private readonly history: DraftBlock[] = [];

  constructor(id: string) {
    this.builder = new ThreadBuilder(id);
  }

  /** The whole export, or the next part of a long one. */
  readPart(session: JsonObject, context: RecordContext): DraftThread {
    const info = asObject(session.info);
    const { builder, history } = this;
    builder.title = previewOf(asText(info.title)) || null;
    // A fork's copy of its parent was billed there.
    const forkedAt = (info.fork ? asTime(asObject(info.time).created) : null) ?? 0;
    for (const message of asObjects(session.messages)) {
      const type = asText(message.type);
      if (!SENT.includes(type) && mayHoldContext(message)) context.skipUnknown(type);
      const call = readCall(message);
      const isCall = call !== null && (call.startedAt ?? forkedAt) >= forkedAt;
      if (isCall && type === "assistant") builder.addTurn(call);
      else if (isCall && call.usage) billSideCall(builder.turns.at(-1), call.usage, call.model ?? undefined);
      if (isCompaction(message)) {
        for (const block of history.splice(0)) builder.end(block);
        builder.note("compaction");
      }
      for (const piece of messagePieces(message)) {
        const isReply =
          isCall && type === "assistant" && !(piece.kind === "toolResults" && "callId" in piece);
        history.push(builder.add(context.place(piece), { isReply }));
      }
    }
    return builder.draft();
  }
}

const isCompaction = ({ type, status = "completed" }: JsonObject): boolean =>
  type === "compaction" && status === "completed";

export function messagePieces(message: JsonObject): Piece[] {
  const text = asText(message.text);
  const injected = (label: string, added: string): Piece[] => [{ kind: "injected", label, text: added }];
  switch (message.type) {
    case "user":
      return [
        ...contentPieces("user", { text }),
        ...asObjects(message.skills).flatMap((skill) =>
          skill.text ? injected(`skill: ${asText(skill.name)}`, asText(skill.text)) : [],
        ),
        ...asObjects(message.files).flatMap((file) =>
          ["text/plain", "application/x-directory"].includes(asText(file.mime))
            ? injected(
                asText(file.name) || "attached file",
                Buffer.from(asText(file.data), "base64").toString(),
              )
            : contentPieces("user", attachment(file)),
        ),
      ];
    case "assistant": {
      const content = asObjects(message.content);
      return [...content.flatMap(replyPieces), ...content.flatMap(resultPieces)];
    }
    case "synthetic":
      return injected(text.includes("<system-reminder>") ? "reminder" : "added text", text);
    case "system":
      return injected("instructions", text);
    case "skill":
      return injected(`skill: ${asText(message.name)}`, text);
    case "shell": {
      const output = asText(asObject(message.output).output ?? asString(message.output));
      return injected("shell command", `${asText(message.command)}\n\n${output}`);
    }
    default: {
      if (!isCompaction(message)) return [];
      // The latest messages are kept as text beside the summary. A provider's own compaction is encrypted.
      const kept = joinContents([{ text: asText(message.summary) }, { text: asText(message.recent) }]);
      return [{ kind: "summary", text: kept.text, visibility: kept.text ? "whole" : "hidden" }];
    }
  }
}

function replyPieces(item: JsonObject): Piece[] {
  if (item.type === "reasoning") return [thinkingPiece(asText(item.text))];
  if (item.type !== "tool") return contentPieces("assistant", readBlock(item));
  const call = callPiece(item.id, item.name, asObject(item.state).input);
  return [item.executed === true ? { ...call, callId: undefined } : call];
}

/** `state.metadata` is for display. */
function resultPieces({ type, id, name, state, executed }: JsonObject): Piece[] {
  const { status, content, error, structured } = asObject(state);
  if (type !== "tool" || (status !== "completed" && status !== "error")) return [];
  if (executed === true) return [serverResultPiece(asText(name), content)];
  const parts = asObjects(content).map((part) => (part.type === "file" ? attachment(part) : readBlock(part)));
  const fault = { text: asText(asObject(error).message ?? error) };
  const sent = joinContents([fault, ...(parts.length > 0 || error ? parts : [{ text: asText(structured) }])]);
  return [
    { kind: "toolResults", callId: asText(id), label: asText(name), isError: status === "error", ...sent },
  ];
}

const attachment = ({ mime, data, uri }: JsonObject): Content => fileContent({ mime, url: data ?? uri });

/** Null for a message that no model wrote, and for a call that failed or still runs. */
function readCall({
  type,
  tokens,
  cost,
  model,
  time,
  finish,
  error,
  content,
}: JsonObject): TurnReport | null {
  const { created, streamed, completed } = asObject(time);
  const { output, reasoning } = asObject(tokens);
  const usage = readUsage(asObject(tokens), null);
  if (usage.input === null && (type !== "assistant" || !finish || error)) return null;
  const ranTool = asObjects(content).some((item) => item.type === "tool");
  const visible = asCount(output);
  return {
    model: asString(asObject(model).id) ?? null,
    usage: {
      ...usage,
      output: visible === null ? null : visible + (asCount(reasoning) ?? 0),
      statedCost: asStatedCost(cost),
    },
    outputIsFinal: !error,
    outputWasCut: finish === "length",
    startedAt: asTime(created),
    // A message is complete only once its tools have run.
    endedAt: asTime(streamed ?? (ranTool ? null : completed)),
  };
}

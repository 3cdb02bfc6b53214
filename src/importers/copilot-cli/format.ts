// The `events.jsonl` of the Copilot CLI, whose harness also runs Copilot in VS Code.
import type { DraftThread } from "../../model/draft";
import { previewOf } from "../../model/piece";
import { asTime } from "../figures";
import { skipForeign, type Format, type Importer, type RecordContext } from "../format";
import { asIndex, asObject, asString, asText, isObject, type JsonObject } from "../json";
import { AgentThread } from "./agent-thread";
import { piecesOf, runFacts, skillLabel } from "./events";

export const copilotCli: Format = {
  id: "copilot-cli",
  description: "a Copilot session's events.jsonl",
  recognises: ({ type, data }) =>
    isObject(data) &&
    ((type === "session.start" && ("copilotVersion" in data || /copilot/.test(asText(data.producer)))) ||
      (type === "user.message" && "transformedContent" in data) ||
      (type === "assistant.message" && "messageId" in data && "content" in data)),
  pieces: piecesOf,
  createImporter: () => new CopilotImporter(),
  listing: { agent: "Copilot", facts: runFacts },
};

const MAIN = "main";
/** Calls whose prompt is not the agent's window. */
const SIDE_CALL = /compaction|background|sampling/;

class CopilotImporter implements Importer {
  private readonly agents = new Map<string, AgentThread>();
  /** The thread that made each call, and the subagent that a call started. */
  private readonly callers = new Map<unknown, string>();
  private readonly started = new Map<unknown, string>();
  private hasSaidResultsAreMissing = false;

  read(event: JsonObject, context: RecordContext): void {
    const { type, data } = event;
    // `copilot --output-format json` ends with a result.
    if (type === "result") return;
    if (!isObject(data)) return skipForeign(event, context, "The record is not an event.");
    if (type === "subagent.started") return this.startSubagent(event, data);
    const usage = type === "session.usage_record" ? asObject(data.usage) : data;
    const agent = this.agent(this.agentId(event.agentId, usage.parentToolCallId) ?? MAIN);
    const pieces = piecesOf(event).map(context.place);
    const time = asTime(event.timestamp);
    switch (type) {
      case "session.start":
      case "session.resume":
      case "session.model_change":
      case "session.auto_mode_resolved":
        return agent.useModel(data.selectedModel ?? data.newModel ?? data.chosenModel);
      case "session.shutdown":
        agent.builder.assumedModel = asString(data.currentModel) ?? null;
        return;
      case "system.message":
        return pieces[0] && agent.setPrompt(`${asText(data.role)} ${asText(data.name)}`, pieces[0]);
      case "assistant.turn_start":
        return agent.startCall(time);
      case "assistant.reasoning":
        return agent.noteThought(pieces);
      case "assistant.usage":
      case "session.usage_record": {
        const purpose = asText(usage.interactionType) + asText(usage.initiator);
        // The event that ends a compaction has its usage.
        if (purpose.includes("compaction")) return;
        return SIDE_CALL.test(purpose) ? agent.billSideCall(usage) : agent.addUsage(usage, time);
      }
      case "assistant.message":
        for (const { callId } of pieces) if (callId) this.callers.set(callId, agent.builder.id);
        return agent.addReply(data, pieces, time);
      case "tool.execution_complete":
        if (pieces[0]?.visibility === "hidden" && data.success !== false) this.sayResultsAreMissing(context);
        agent.learnModel(data.model);
        return agent.addInput(pieces);
      case "skill.invoked_ref":
        return agent.repeatSkill(skillLabel(data.name));
      case "abort":
        return agent.abort();
      case "session.compaction_start":
        return agent.startCompaction();
      case "session.compaction_complete":
        agent.billSideCall(asObject(data.compactionTokensUsed));
        return data.success === false ? undefined : agent.compact(pieces);
      case "session.truncation":
        return agent.truncate(asIndex(data.messagesRemovedDuringTruncation) ?? 0);
      case "session.context_cleared":
        return agent.clear();
      default:
        if (pieces.length > 0) agent.addInput(pieces);
        else if (mayHaveBeenSent(event, data)) context.skipUnknown(asText(type));
    }
  }

  threads(): DraftThread[] {
    const drafts = [
      this.agent(MAIN),
      ...[...this.agents].flatMap(([id, agent]) => (id === MAIN ? [] : agent)),
    ]
      .map(({ builder }) => builder.draft())
      .filter(({ turns, blocks }) => turns.length + blocks.length > 0);
    const ids = new Set<string | null>(drafts.map(({ id }) => id));
    return drafts.map((draft) => (ids.has(draft.parentId) ? draft : { ...draft, parentId: null }));
  }

  /** Early versions tell a subagent's events only by the call that started it. */
  private agentId(agentId: unknown, callId: unknown): string | undefined {
    return asString(agentId) || this.started.get(callId) || asString(callId) || undefined;
  }

  private agent(id: string): AgentThread {
    let agent = this.agents.get(id);
    if (!agent) {
      this.agents.set(id, (agent = new AgentThread(id)));
      agent.builder.parentId = id === MAIN ? null : MAIN;
    }
    return agent;
  }

  private startSubagent({ agentId }: JsonObject, data: JsonObject): void {
    const id = this.agentId(agentId, data.toolCallId);
    if (id === undefined || this.agents.has(id) || id === MAIN) return;
    const agent = this.agent(id);
    if (data.toolCallId !== undefined) this.started.set(data.toolCallId, id);
    agent.builder.parentId = this.callers.get(data.toolCallId) ?? MAIN;
    agent.builder.title = previewOf(asText(data.agentDisplayName ?? data.agentName)) || null;
    agent.useModel(data.model);
  }

  private sayResultsAreMissing(context: RecordContext): void {
    if (!this.hasSaidResultsAreMissing)
      context.warn("The log leaves out the text of tool results, so their sizes are unknown.");
    this.hasSaidResultsAreMissing = true;
  }
}

/** Copilot has over a hundred kinds of event, and gains more with each release. Those for the model hold a text. */
function mayHaveBeenSent({ type, ephemeral }: JsonObject, { content, text }: JsonObject): boolean {
  return ephemeral !== true && type !== "user.message" && Boolean(asString(content ?? text)?.trim());
}

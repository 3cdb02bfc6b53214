// What `record` says when the command has ended.
import { failedCallsText } from "../analysis/failed-calls";
import { plural } from "../analysis/wording";
import type { Agent } from "../recorder/agents/agent";
import type { Exit } from "../recorder/child";
import type { Tally } from "../recorder/recorder";

const ANY_AGENT =
  "The agent must take its base URL from ANTHROPIC_BASE_URL, OPENAI_BASE_URL or GOOGLE_GEMINI_BASE_URL: " +
  "remove one that is fixed in its code or settings, or pass that variable to its client. " +
  "To reach a server of your own, name it with --upstream. " +
  "Codex and pi are recorded only as the command itself, not inside a script or a shell's line.";

export function endingLines(tally: Tally, exit: Exit, path: string, agent: Agent | undefined): string[] {
  const crash = crashOf(exit);
  if (tally.calls === 0) return withoutCalls(tally, crash, agent, agent?.whenRefusing?.[exit.code ?? 0]);
  const others = tally.calls - (tally.failedCalls?.count ?? 0);
  const recorded =
    others > 0
      ? `Recorded ${plural(others, "call")} in ${path}`
      : `No call succeeded. What was sent is in ${path}`;
  return [
    tally.isComplete ? recorded : `${path} is incomplete, because writing to it failed.`,
    ...(tally.failedCalls ? [failedCallsText(tally.failedCalls)] : []),
    ...(crash ? [`${crash}.`] : []),
  ];
}

function withoutCalls({ requests }: Tally, crash?: string, agent?: Agent, refusal?: string): string[] {
  if (crash) return [`${crash} before any model call was seen.`, ...(refusal ? [refusal] : [])];
  if (requests > 0)
    return [`No model call was seen, though the recorder passed on ${plural(requests, "other request")}.`];
  return [
    agent
      ? `No model call was seen from ${agent.name}. ${agent.whenUnseen}`
      : `No model call was seen. ${ANY_AGENT}`,
  ];
}

/** Ctrl+C is how many agents are meant to end. */
function crashOf({ code, signal }: Exit): string | undefined {
  if (code === 0 || code === 130 || signal === "SIGINT") return undefined;
  return signal ? `The command was ended by ${signal}` : `The command failed with status ${code ?? 1}`;
}

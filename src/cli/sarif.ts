// SARIF 2.1.0, in the subset that GitHub code scanning reads.
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { version } from "../../package.json";
import type { GateFinding } from "./gate";
import { inert } from "./terminal";

/** GitHub refuses a run with more. */
const MAX_RESULTS = 25_000;
const MAX_TEXT_LENGTH = 1000;

const SUMMARIES: Record<string, string> = {
  "over-budget": "A tool result is over its budget",
  "context-over-budget": "A prompt is over the context budget",
  "system-over-budget": "The system prompt is over its budget",
  "definitions-over-budget": "The tool definitions are over their budget",
  "transcript-not-read": "Most of a transcript could not be read",
  "server-not-measured": "An MCP server could not be measured",
  "unbounded-result": "A handler returns a result of any size",
  "lossy-truncation": "A handler cuts its result, and the rest is lost",
};

export function sarifLog(all: GateFinding[]): object {
  const findings = all.slice(0, MAX_RESULTS);
  const examples = [...new Map(findings.map((finding) => [finding.rule, finding])).values()];
  const root = repositoryRoot(process.cwd()) ?? process.cwd();
  const occurrences = new Map<string, number>();

  const results = findings.map((finding) => {
    const { rule, tool, place } = finding;
    const uri = relative(root, place.file).split(sep).map(encodeURIComponent).join("/");
    // Not a hash of the line: a whole transcript may be one line, and a handler's alert should outlive an edit.
    const identity = JSON.stringify([rule, uri, tool, place.thread, place.turn]);
    const occurrence = (occurrences.get(identity) ?? 0) + 1;
    occurrences.set(identity, occurrence);
    const hash = createHash("sha256").update(identity).digest("hex").slice(0, 16);
    return {
      ruleId: rule,
      ruleIndex: examples.findIndex((example) => example.rule === rule),
      level: levelOf(finding),
      message: { text: plainText(`${finding.message} ${finding.remedy}`) },
      locations: [
        { physicalLocation: { artifactLocation: { uri }, region: { startLine: place.line ?? 1 } } },
      ],
      partialFingerprints: { primaryLocationLineHash: `${hash}:${occurrence}` },
    };
  });
  const driver = { name: "Context Budget", semanticVersion: version, rules: examples.map(ruleOf) };
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [{ tool: { driver }, results }],
  };
}

function ruleOf(example: GateFinding): object {
  const { rule, remedy, fails } = example;
  const summary = SUMMARIES[rule] ?? rule.charAt(0).toUpperCase() + rule.slice(1).replaceAll("-", " ");
  return {
    id: rule,
    name: rule.replace(/(?:^|-)(.)/g, (_, letter: string) => letter.toUpperCase()),
    shortDescription: { text: summary },
    fullDescription: { text: `${summary}. This ${fails ? "fails" : "does not fail"} the check.` },
    help: { text: plainText(remedy) },
    defaultConfiguration: { level: levelOf(example) },
    properties: { tags: ["performance"] },
  };
}

function levelOf({ fails, severity }: GateFinding): string {
  return fails ? "error" : severity === "info" ? "note" : "warning";
}

/** In SARIF, `[a](b)` is a link and `{0}` a placeholder. Viewers also make HTML, links and mentions of plain text. */
function plainText(text: string): string {
  return inert(text.slice(0, MAX_TEXT_LENGTH))
    .replace(/[\\[\]]/g, "\\$&")
    .replace(/[{}]/g, "$&$&")
    .replace(/<|@|:(?=\/\/)|www(?=\.)/gi, "$& ");
}

function repositoryRoot(folder: string): string | undefined {
  if (existsSync(join(folder, ".git"))) return folder;
  return dirname(folder) === folder ? undefined : repositoryRoot(dirname(folder));
}

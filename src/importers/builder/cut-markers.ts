// The words with which agents tell the model that a result is not whole.
import type { Piece } from "../../model/piece";
import type { Cut } from "../../model/text-facts";

/** A pattern for the `whole` text is anchored at its start, so it reads on only when that matches. */
type Place = "start" | "middle" | "end" | "whole";
/** Each pattern names its figure `whole` or `omitted`, and the unit `unit` unless the entry gives one. */
type Marker = [how: Cut["how"], places: Place[], pattern: RegExp, unit?: string];

/** The first that matches counts, so those that say most come first. */
// prettier-ignore
const MARKERS: Marker[] = [
  // Claude Code
  ["moved", ["start"], /^<persisted-output>\s*Output too large \((?<whole>[\d.]+) ?(?<unit>\w+)\)/],
  ["moved", ["start"], /^(?:Error: )?result \((?<whole>[\d,]+) (?<unit>characters)[^)]*\) exceeds maximum allowed tokens/],
  ["refused", ["start"], /^(?:<tool_use_error>|Error: )*(?:File content|MCP tool "[^"]+" response) \((?<whole>[\d,.]+) ?(?<unit>\w+)\) exceeds maximum allowed/],
  ["moved", ["end"], /^Output truncated \((?<whole>\d+)(?<unit>KB) total\)\. Full output saved to/m],
  ["paged", ["start"], /^(?:<system-reminder>\s*)?\[Truncated: PARTIAL view(?:.*? total \((?<whole>[\d,]+) (?<unit>tokens))?/],
  ["lost", ["end"], /^\[OUTPUT TRUNCATED - exceeded \d+ token limit\]/m],
  ["lost", ["middle", "end"], /^\.\.\. \[(?<omitted>\d+) (?<unit>lines|characters) truncated\] \.\.\.$/m],
  // Codex
  ["lost", ["start"], /^Warning: truncated output \(original token count: (?<whole>\d+)\)/m, "tokens"],
  ["lost", ["start"], /^Original token count: (?<whole>\d+)\nOutput:\nTotal output lines: \d/m, "tokens"],
  ["lost", ["middle"], /…(?<omitted>\d+) (?<unit>tokens|chars) truncated…/],
  ["lost", ["middle", "end"], /(?:^|\\n)\[\.\.\. omitted \d+ of (?<whole>\d+) (?<unit>lines) \.\.\.\]/m],
  // Gemini CLI, whose results may be wrapped in JSON
  ["moved", ["whole"], /^(?:\{"\w+":")?(?:<tool_output_masked>\s*)?Output too large\. Showing (?:[^]*?\.\.\. \[(?<omitted>\d[\d,.]*) characters omitted\])?/, "characters"],
  ["paged", ["start"], /^(?:\{"\w+":")?(?:\s|\\n)*IMPORTANT: The file content has been truncated\.(?:\s|\\n)+Status: Showing lines \d+-\d+ of (?<whole>\d+)/, "lines"],
  // Copilot Chat
  ["moved", ["start"], /^Large tool result \((?<whole>\d+)(?<unit>KB)\) written to file/],
  // Copilot CLI
  ["moved", ["start"], /^Output too large to read at once \((?<whole>[\d.]+) ?(?<unit>\w+)\)\. Saved to/],
  // Qwen Code
  ["paged", ["start"], /^Showing lines \d+-\d+ of (?<whole>\d+) total lines\./, "lines"],
  ["moved", ["start"], /^Tool output was too large and has been truncated\.\s+The full output has been saved/],
  // OpenCode
  ["moved", ["start"], /^\.\.\.output truncated\.\.\.\s+Full output saved to/],
  ["moved", ["start", "middle", "end"], /^(?:\.\.\. |\[)(?:output|(?<omitted>\d+) (?<unit>lines|bytes)|1 line) truncated; full (?:content|output) saved to/m],
  ["moved", ["start", "end"], /^(?:\.\.\.(?<omitted>\d+) (?<unit>bytes|lines) truncated\.\.\.\s+)?The tool call succeeded but the output was truncated\. Full output saved/m],
  ["paged", ["end"], /^\(Output capped at \d+ KB\. Showing lines/m],
  // pi
  ["moved", ["end"], /^\[Showing lines \d+-\d+ of (?<whole>\d+)[^\]\n]*Full output: /m, "lines"],
  ["moved", ["end"], /^\[Showing last [\d.]+\w+ of line \d+ \(line is (?<whole>[\d.]+)(?<unit>\w+)\)\. Full output: /m],
  ["paged", ["end"], /^\[Showing lines \d+-\d+ of (?<whole>\d+)[^\]\n]*Use offset=\d/m, "lines"],
  // Cline
  ["lost", ["end"], /^\[FILE TRUNCATED: This content is (?<whole>[\d.]+) (?<unit>\w+) but/m],
  ["lost", ["middle", "end"], /\[\.\.\. output truncated: (?<whole>\d+) (?<unit>chars) total/],
  ["lost", ["middle", "end"], /\.\.\.\[truncated (?<omitted>\d+) (?<unit>chars)\]\.\.\./],
  // SWE-agent, mini-swe-agent and OpenHands
  ["lost", ["end"], /<response clipped><NOTE>Observations should not exceed\w* \d+ characters\. (?<omitted>\d+) (?<unit>characters)/],
  ["lost", ["middle"], /<elided_chars>\s*(?<omitted>\d+) (?<unit>characters) elided/],
  ["paged", ["middle", "end"], /<response clipped><NOTE>(?:Due to the max output limit|To save on context)/],
  ["lost", ["middle"], /^\[\.\.\. Observation truncated due to length \.\.\.\]$/m],
  // A tool's own cut, as its last words
  ["lost", ["end"], /(?:[[(<](?:\.\.\. ?|… ?)?(?:(?:output|content|result|response|text) )?truncated(?: ?\.\.\.)?[\])>]|(?:\.\.\.|…) ?truncated)(?:\.\.\.)?\s*$/i],
];

/** Every marker has one of these, so most results are passed over after one quick search. */
const HINT = /truncated|too large|exceeds max|omitted|clipped|elided|Showing l|Total output|Large tool/i;
const REACH = 800;
const CHARACTERS_IN: Partial<Record<string, number>> = { KB: 1024, MB: 1024 ** 2, GB: 1024 ** 3 };

/** Looks only where agents put a marker: at the two ends, and halfway for a cut that keeps both ends. */
export function findCut(text: string): Cut | undefined {
  if (text.length <= 4 * REACH && !HINT.test(text)) return undefined;
  const half = text.length >> 1;
  const hinted = (part: string): string => (HINT.test(part) ? part : "");
  const parts: Record<Place, string> = {
    start: hinted(text.slice(0, REACH)),
    middle: hinted(text.slice(Math.max(0, half - REACH), half + REACH)),
    end: hinted(text.slice(-REACH)),
    whole: text,
  };
  if (!parts.start && !parts.middle && !parts.end) return undefined;
  for (const [how, places, pattern, unit] of MARKERS) {
    for (const place of places) {
      const match = pattern.exec(parts[place]);
      if (match) return { how, size: sizeOf({ unit, ...match.groups }), shown: text.length };
    }
  }
  return undefined;
}

/** For a result that an importer has cut as its agent does. The file does not hold that text, so usage outranks it. */
export function markAsCut(result: Piece, size: Cut["size"]): void {
  result.cut = { how: "lost", size, shown: result.text.length };
  result.visibility = "partial";
}

function sizeOf({ whole, omitted, unit = "" }: Partial<Record<string, string>>): Cut["size"] {
  // Thousands are marked as the user's locale marks them.
  const figure = Number((whole ?? omitted)?.replace(/[,.](?=\d{3})/g, ""));
  if (!Number.isFinite(figure)) return null;
  return {
    of: whole ? "whole" : "omitted",
    amount: Math.round(figure * (CHARACTERS_IN[unit] ?? 1)),
    unit: unit === "tokens" ? "tokens" : unit === "lines" ? "lines" : "characters",
  };
}

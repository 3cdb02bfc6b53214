import type { Block, BlockKind, Transcript } from "../model/transcript";
import type { StandaloneComparison } from "./compare-protocol";
import { escapeHtml, newNonce, pageHead } from "./page";
import type { StandaloneData } from "./protocol";

/** The contents of a page's two files in dist/. The style has the colours for the class `standalone`. */
export interface Bundle {
  script: string;
  style: string;
}

/** The view as one file that needs no network. Without payloads it holds no message text at all. */
export function standalonePage({ data, ...bundle }: Bundle & { data: StandaloneData }): string {
  const { name, transcript } = data.document;
  const shared: StandaloneData = data.payloads
    ? data
    : { ...data, document: { name, transcript: withoutText(transcript) } };
  return pageOf(name, shared, bundle);
}

export function standaloneComparison(data: StandaloneComparison, bundle: Bundle): string {
  return pageOf(`${data.names.before} → ${data.names.after}`, data, bundle);
}

function pageOf(name: string, shared: object, { script, style }: Bundle): string {
  const nonce = newNonce();
  return `<!doctype html>
<html lang="en" class="standalone">
<head>
${pageHead(nonce)}
<title>${escapeHtml(name)} · Context Budget</title>
<style nonce="${nonce}">${withoutSourceMap(style)}</style>
</head>
<body>
<noscript>This page draws its chart with JavaScript. It makes no network requests.</noscript>
<script type="application/json" id="data">${JSON.stringify(shared).replaceAll("<", "\\u003c")}</script>
<script nonce="${nonce}">${withoutSourceMap(script).replace(/<(?=\/script|!--)/gi, "\\x3c")}</script>
</body>
</html>
`;
}

/** Whether a file that opens so is a page of ours. Every release's page must match. */
export function isStandalonePage(opening: string): boolean {
  return /^<!doctype html>\s*<html lang="en" class="standalone">[^]* · Context Budget<\/title>/.test(opening);
}

function withoutSourceMap(bundle: string): string {
  return bundle.replace(/^\/[/*]# sourceMappingURL=.*$/m, "");
}

/** Any other label, such as the name of an injected file, is the transcript's own text. */
const LABELLED_BY_TOOL: BlockKind[] = ["tools", "toolCalls", "toolResults"];

function withoutText(transcript: Transcript): Transcript {
  const { format, agent, failedCalls, files, threads, warnings, isSynthetic } = transcript;
  return {
    ...(isSynthetic && { isSynthetic }),
    format,
    agent,
    failedCalls,
    files: files.map((file) => file.split(/[\\/]/).at(-1) ?? ""),
    threads: threads.map(({ id, parentId, turns, blocks, deferredTools }) => ({
      id,
      parentId,
      title: null,
      turns,
      deferredTools,
      blocks: blocksWithoutText(blocks),
    })),
    // A warning may quote its record.
    warnings: warnings.map(({ line }) => ({ line, message: "The text of this warning was left out." })),
  };
}

function blocksWithoutText(blocks: Block[]): Block[] {
  // A hash would confirm a guess at the text. The id of a block that has it tells only which are equal.
  const standIns = new Map(blocks.map(({ id, facts }) => [facts?.hash, id]));
  standIns.delete(undefined);
  return blocks.map((block) => ({
    ...block,
    label: LABELLED_BY_TOOL.includes(block.kind) ? block.label : "",
    preview: "",
    result: block.result && { ...block.result, callId: "" },
    facts: block.facts && {
      hash: standIns.get(block.facts.hash),
      cut: block.facts.cut,
      listItems: block.facts.listItems,
    },
  }));
}

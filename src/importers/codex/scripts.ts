import { detached, type Piece } from "../../model/piece";

const TOOL_CALL = /(?<![\w.$])tools(?:\.([\w$]{1,200})|\[["']([^"'\n]{1,200})["']\])\s*\(/g;
const OWN_VARIABLE = /\b(?:const|let|var)\s+tools\b/;

/** In code mode the model calls every tool from a script, through `exec`. This finds whose output a result is. */
export class Scripts {
  /** The one tool that a script uses, by the id of a call that runs it or waits for it. */
  private readonly toolsByCall = new Map<string | undefined, string>();
  private readonly toolsByCell = new Map<string | undefined, string>();

  noteCall({ label, callId, text }: Piece): void {
    let tool: string | undefined;
    if (label === "exec") tool = onlyToolIn(text);
    else if (label === "wait") tool = this.toolsByCell.get(/"cell_id":\s*"?([\w-]+)/.exec(text)?.[1] ?? "");
    if (tool) this.toolsByCall.set(callId, detached(tool));
  }

  /** Undefined for a script that uses several tools or none, and for any other result. */
  toolOf({ callId, text }: Piece): string | undefined {
    const tool = this.toolsByCall.get(callId);
    this.toolsByCall.delete(callId);
    const cell = /^Script running with cell ID ([\w-]+)/.exec(text)?.[1];
    if (tool && cell) this.toolsByCell.set(detached(cell), tool);
    else if (cell) this.toolsByCell.delete(cell);
    return tool;
  }
}

function onlyToolIn(script: string): string | undefined {
  const tools = new Set(Array.from(script.matchAll(TOOL_CALL), ([, plain, quoted]) => plain ?? quoted));
  return tools.size === 1 && !OWN_VARIABLE.test(script) ? [...tools][0] : undefined;
}

// Whether running a tool a second time could change something.
import { resolveFunction } from "../syntax/constants";
import { asCall } from "../syntax/expressions";
import type { Node } from "../syntax/tree";
import { sourceKindOf } from "./sources";

const WRITE_VERBS =
  /^(create|add|insert|update|edit|set|write|save|put|patch|delete|remove|send|post|publish|upload|submit|cancel|close|move|rename|commit|push|deploy|install|book|schedule|assign|merge|reply|toggle|start|stop|restart|register|approve)$/;
const READ_VERBS = /^(get|read|list|search|find|fetch|query|show|view|load|download|run|execute|exec)$/;

/** A tool named for a change answers with a receipt, even when that is an HTTP body. */
export function isNamedForWriting(tool: string): boolean {
  const words = tool.split(/[_\W]+|(?<=[a-z])(?=[A-Z])/).map((word) => word.toLowerCase());
  const verb = words.slice(0, 2).find((word) => WRITE_VERBS.test(word) || READ_VERBS.test(word));
  return (
    verb !== undefined &&
    WRITE_VERBS.test(verb) &&
    !words.some((word) => /^(request|command|query)$/.test(word))
  );
}

const WRITING_CALLS =
  /^(writeFile|appendFile|unlink|rename|rm|rmdir)(Sync)?$|^(write_text|write_bytes|rmtree|commit|put|patch|post)$/;

export function hasSideEffects(code: Node[], followed = new Set<Node>()): boolean {
  return code.some((root) =>
    root.descendants().some((node) => {
      if (node.is("string", "template_string"))
        return /^\w?["'`]+\s*(POST|PUT|PATCH|DELETE|insert into|update \w+ set)\b/i.test(node.text);
      const call = asCall(node);
      if (!call) return false;
      const fn = resolveFunction(call.callee);
      if (!fn) return WRITING_CALLS.test(call.name) || sourceKindOf(call) === "command";
      return !followed.has(fn) && hasSideEffects([fn], followed.add(fn));
    }),
  );
}

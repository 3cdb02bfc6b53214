import { resolveFunction } from "../../syntax/constants";
import { asCall, entryValue } from "../../syntax/expressions";
import { decoratorsOf } from "../../syntax/functions";
import { perNode, type Node, type SourceFile } from "../../syntax/tree";

const handlersUnder = perNode(({ file }) => (file.isPython ? inPython(file) : inScript(file)));

/** The functions that answer `tools/call` for a low-level MCP server. */
export function callHandlersIn(file: SourceFile): Node[] {
  return handlersUnder(file.root);
}

function inScript(file: SourceFile): Node[] {
  if (!file.text.includes("setRequestHandler")) return [];
  return file.nodesOfType("call_expression").flatMap((node) => {
    const call = asCall(node);
    const [request, handler] = call?.name === "setRequestHandler" ? call.args : [];
    if (!handler || !/CallToolRequest|tools\/call/.test(request?.text ?? "")) return [];
    const bound = asCall(handler);
    return resolveFunction(bound?.name === "bind" && bound.receiver ? bound.receiver : handler) ?? [];
  });
}

function inPython(file: SourceFile): Node[] {
  if (!file.text.includes("call_tool")) return [];
  const isRegistration = (node: Node): boolean => asCall(node)?.name === "call_tool";
  const decorated = file
    .nodesOfType("function_definition")
    .filter((fn) => decoratorsOf(fn).some(isRegistration));
  const passed = file.nodesOfType("call").flatMap((node) => {
    const call = asCall(node);
    const handler = call && isRegistration(call.callee) ? call.args[0] : entryValue(node, "on_call_tool");
    return (handler && resolveFunction(handler)) ?? [];
  });
  return [...decorated, ...passed];
}

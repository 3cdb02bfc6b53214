// The TypeScript flavours of Google ADK, LlamaIndex and Strands, which each take one object of options.
import type { Framework } from "../handler";
import { bodyFor } from "./body";
import { callsIn, type Declaration, declared, isFrom, nameIn, option } from "./declared/declaration";
import { acceptWithSchema, listedReader } from "./declared/javascript";

export const googleAdkNpm = withOptions("google-adk", /@google\/adk\b/, "parameters", "execute");
export const llamaIndexNpm = withOptions("llamaindex", /(^|["'@])llamaindex\b/, "parameters", "execute");
export const strandsNpm = withOptions("strands", /@strands-agents\/sdk\b/, "inputSchema", "callback");

function withOptions(id: string, modules: RegExp, schemaKey: string, codeKey: string): Framework {
  return declared({
    id,
    hint: modules,
    shape: "json",
    javascript: (file) =>
      callsIn(file).flatMap(({ node, callee, name: method, receiver, args }): Declaration[] => {
        const maker = method === "from" && receiver ? receiver : callee;
        if (!isFrom(maker, modules, "tool", "FunctionTool", "LongRunningFunctionTool")) return [];
        // LlamaIndex also takes the function first.
        const [options, given] = args.toReversed();
        const code = given ?? option(options, codeKey);
        // With no name of its own, an ADK tool has its function's.
        const own = code?.is("identifier") ? { text: code.text, anchor: code, isUnknown: true } : undefined;
        const name = nameIn(option(options, "name")) ?? own;
        if (!name || !code) return [];
        const make = `${node.is("new_expression") ? "new " : ""}${callee.text}`;
        return [
          {
            node,
            name,
            options,
            body: bodyFor(code, true),
            accept: (fn, writer) =>
              acceptWithSchema(fn, writer, { node, schema: option(options, schemaKey) }),
            addReader: listedReader(node, (parts) => {
              const reader = {
                name: parts.name,
                description: parts.description,
                [schemaKey]: parts.zodObject(),
              };
              return given
                ? `${make}(${parts.handler(false)}, ${parts.object(reader)})`
                : `${make}(${parts.object({ ...reader, [codeKey]: parts.handler(false) })})`;
            }),
          },
        ];
      }),
  });
}

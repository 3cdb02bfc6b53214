// Google's Gen AI SDK and Agent Development Kit, which take plain functions and read their signatures.
import { follow } from "../project/follow";
import { isSet, option, refuse } from "./declared/declaration";
import { isExportOf, type Library } from "./python/library";

export const googleGenAi: Library = {
  id: "google-genai",
  modules: /^google(\.(genai|generativeai)\b|$)/,
  takesFunctions: true,
  adapt: (declaration, { site }) => ({
    ...declaration,
    node: site?.fn?.file === declaration.node.file ? site.fn : declaration.node,
    addReader: () => refuse("a loop of its own may run the calls, and would not know the reader"),
  }),
};

const ADK = /^google\.adk\b/;

export const googleAdk: Library = {
  id: "google-adk",
  modules: ADK,
  makers: ["FunctionTool", "LongRunningFunctionTool"],
  takesFunctions: true,
  classes: { bases: /^BaseTool$/, methods: ["run_async"] },
  readyMade({ node, callee, args }) {
    const agent = isExportOf(ADK, callee, ["AgentTool"]) ? (option(node, "agent") ?? args[0]) : undefined;
    return agent && option(follow(agent), "name");
  },
  obstacle({ site }, fn) {
    if (!site) return "it declares and reads its own arguments";
    if (site.maker.text.endsWith("LongRunningFunctionTool")) return "its result comes later, from other code";
    if (isSet(site.options?.node, "require_confirmation"))
      return "each page would ask the user to confirm again";
    return fn?.text.includes("skip_summarization")
      ? "its result goes straight to the user, who cannot ask for another page"
      : undefined;
  },
  adapt: (declaration) => ({
    ...declaration,
    addReader: () => refuse("ADK names a tool after its function, and the helper has a read_page of its own"),
    // A pass-through would give the tool another name.
    ...(declaration.body.kind === "shared" && {
      obstacle: "other code uses its function too, or it is in another file",
    }),
  }),
};

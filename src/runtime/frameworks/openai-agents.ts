// Bounds an OpenAI agent's tools with a last output guardrail. Wrapping `invoke` would hide most of an output
// from the user's guardrails, and the SDK knows a tool by that function when it asks for approval.
import { READ_PAGE, READER, UNKNOWN_REF } from "../constants";
import { blockText, isFields, isMedia, type Fields } from "../kinds";
import { jsonOf } from "../sizes";
import {
  boundValue,
  readerNameBeside,
  readerParameters,
  readOwnPage,
  toolNamed,
  type BoundOptions,
} from "./bounds";

/** The SDK's RunContext. */
interface AgentRun {
  context: unknown;
}

interface AgentTool extends Fields {
  invoke?: (run: unknown, input: string, details: unknown) => Promise<unknown>;
  outputGuardrails?: unknown[] | undefined;
}

interface OpenAiAgent {
  tools: AgentTool[];
  toolUseBehavior: unknown;
  getAllTools: (...args: unknown[]) => Promise<AgentTool[]>;
  clone: (config: unknown) => object;
}

interface GuardedOutput {
  agent: OpenAiAgent;
  context: unknown;
  toolCall: { name: string; caller?: { type: string } };
  output: unknown;
}

/** Agents may share a tool, and only a bounded one has the reader. */
const boundAgents = new WeakMap<object, { reader: string; options: BoundOptions<unknown> }>();

const pagingGuardrail = {
  type: "tool_output",
  name: "paging",
  async run(guarded: GuardedOutput): Promise<Fields> {
    const message = await firstPageOf(guarded);
    return { behavior: message === undefined ? { type: "allow" } : { type: "rejectContent", message } };
  },
};

/** Bounds every function tool of an agent and of its MCP servers, and adds the reader. Returns the agent. */
export function boundAgent<Agent extends object, Context = AgentRun>(
  agent: Agent,
  options: BoundOptions<Context> = {},
): Agent {
  const hooked = agent as unknown as OpenAiAgent;
  const [getAllTools, clone] = [hooked.getAllTools.bind(agent), hooked.clone.bind(agent)];
  const state = { reader: READER, options: options as BoundOptions<unknown> };
  boundAgents.set(agent, state);
  hooked.tools.forEach(guardTool);
  hooked.clone = (config) => boundAgent(clone(config), options);
  hooked.getAllTools = async (...args) => {
    const tools = await getAllTools(...args);
    if (!tools.some((tool) => tool.invoke)) return tools;
    state.reader = readerNameBeside(toolNamed([...hooked.tools, ...tools], READER));
    const earlier: AgentTool | undefined = toolNamed(tools, state.reader);
    const others = tools.filter((tool) => tool !== earlier);
    others.forEach(guardTool);
    const readerTool: AgentTool = {
      type: "function",
      name: state.reader,
      description: READ_PAGE,
      parameters: readerParameters(),
      strict: true,
      needsApproval: () => Promise.resolve(false),
      isEnabled: () => Promise.resolve(true),
      outputGuardrails: earlier?.outputGuardrails?.filter((it) => it !== pagingGuardrail),
      invoke: async (run, input, details) =>
        (await readOwnPage(JSON.parse(input), run, state.options)) ??
        earlier?.invoke?.(run, input, details) ??
        UNKNOWN_REF,
    };
    return [...others, readerTool];
  };
  return agent;
}

/** The API holds an output to its tool's schema, so a tool that has one is left. */
function guardTool(tool: AgentTool): void {
  if (!tool.invoke || tool["outputSchema"]) return;
  const others = (tool.outputGuardrails ?? []).filter((it) => it !== pagingGuardrail);
  tool.outputGuardrails = [...others, pagingGuardrail];
}

/** Whether the output is, or may become, the run's final one. */
function endsRun({ toolUseBehavior: behavior }: OpenAiAgent, tool: string): boolean {
  const names = isFields(behavior) && behavior["stopAtToolNames"];
  return Array.isArray(names) ? names.includes(tool) : behavior !== "run_llm_again";
}

/** Undefined if the output stays as it is. A guardrail can answer only with a string, so media stays too. */
async function firstPageOf({ agent, context, toolCall, output }: GuardedOutput): Promise<string | undefined> {
  const state = boundAgents.get(agent);
  if (!state || endsRun(agent, toolCall.name) || toolCall.caller?.type === "program") return undefined;
  const parts: unknown[] = Array.isArray(output) ? output : [output];
  if (parts.some(isMedia)) return undefined;
  const texts = parts.map(blockText);
  const value = texts.includes(undefined) ? output : texts.join("\n");
  const call = { tool: toolCall.name, context, reader: () => state.reader };
  const bounded = await boundValue(value, call, state.options);
  if (bounded === value) return undefined;
  return typeof bounded === "string" ? bounded : jsonOf(bounded);
}

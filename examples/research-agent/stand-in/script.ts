// What the stand-in says at each turn. It never looks inside a result, so it plays the same run when
// results are paged or shortened, and it never asks for a second page.
import type { Block, MessagesRequest } from "./request";

interface Call {
  name: string;
  input: Record<string, string>;
}

const search = (query: string): Call => ({ name: "search", input: { query } });
const read = (id: string): Call => ({ name: "read", input: { id } });
const write = (heading: string, text: string): Call => ({ name: "write_section", input: { heading, text } });

const STEPS: [say: string, ...calls: Call[]][] = [
  ["I'll start with an overview of what the library holds on the project.", search("heat network")],
  ["The brief relies on a demand survey. I'll read that first.", read("doc-007")],
  ["Next, the state of the existing boilers and how heat is metered.", read("doc-008"), read("doc-022")],
  [
    "That is enough to describe demand.",
    write(
      "Demand",
      "The district's load is concentrated in a few large buildings near the quay, which suits a network (doc-007). Measured demand differs from the design figures in both directions, mostly because of poor controls and unbalanced radiators (doc-008). These faults should be fixed before the plant is sized. Several meters have gaps in their records, so the winter peak is uncertain (doc-022).",
    ),
  ],
  ["Now the heat source.", search("heat pump")],
  ["The trial's results depend on the river, so I need the full study.", read("doc-011")],
  ["The siting note raises noise as a concern.", read("doc-012")],
  ["It also says that the grid connection may limit the plant's size.", read("doc-013")],
  [
    "I can write up the heat source.",
    write(
      "Heat source",
      "A river heat pump worked through its first winter (doc-010). Output falls when silt blocks the screens and after snowmelt, so a standby boiler is still needed (doc-011). Noise can be handled by enclosing the plant (doc-012). The substation is the main open question: the work that it needs has not been priced (doc-013).",
    ),
  ],
  ["On to the pipe route.", search("pipe route")],
  ["The route note refers to two studies. I'll read both.", read("doc-015"), read("doc-016")],
  ["One crossing needs a permit. I'll check its conditions.", read("doc-017")],
  [
    "The route and storage are clear enough to summarise.",
    write(
      "Route and storage",
      "The preferred line follows the quay (doc-014), where high groundwater, old piles and unmapped cables will slow the digging (doc-015). More trial pits would narrow that risk at little cost. A storage tank would cover the morning peak and reduce stops and starts (doc-016). The bridge crossing needs notice well in advance (doc-017).",
    ),
  ],
  ["Now what customers would pay.", search("tariff")],
  ["The tariff comes from the cost model, so I'll check its assumptions.", read("doc-020")],
  ["I'll compare those assumptions with the risk register.", read("doc-021")],
  [
    "That covers cost.",
    write(
      "Cost",
      "The proposed tariff covers the network's costs only if the large buildings connect early (doc-018, doc-020). Electricity prices and late connections are the largest risks (doc-021). Responses to the consultation favour a cap on yearly increases (doc-019), which the model does not yet include.",
    ),
  ],
  ["Before I recommend anything, I want to see how the pilot went.", read("doc-023")],
  [
    "I have what I need for the recommendation.",
    write(
      "Recommendation",
      "Build the network in phases, starting with the large buildings on the quay. First fix the controls in those buildings, as the pilot did (doc-023), price the grid connection, and dig more trial pits. Decide on the terraces after two winters of metered data.",
    ),
  ],
];

const CLOSING =
  "The report is written, in five sections. It recommends building the network in phases, starting on the " +
  "quay. The evidence is thinnest on the winter peak and on the cost of the grid connection.";

/** Call ids carry their turn's number, so the script keeps its place even when old messages are dropped. */
function lastTurnIn({ messages }: MessagesRequest): number {
  const lastCall = messages
    .flatMap<Block>(({ content }) => content)
    .findLast((block) => block.type === "tool_use");
  return Number(/^toolu_turn(\d+)_/.exec(lastCall?.id ?? "")?.[1] ?? 0);
}

export function nextReply(request: MessagesRequest): { turn: number; content: Block[] } {
  const turn = lastTurnIn(request) + 1;
  const [text, ...calls] = STEPS[turn - 1] ?? [CLOSING];
  const callBlocks = calls.map((call, index): Block => ({
    type: "tool_use",
    id: `toolu_turn${turn}_${index + 1}`,
    ...call,
  }));
  return { turn, content: [{ type: "text", text }, ...callBlocks] };
}

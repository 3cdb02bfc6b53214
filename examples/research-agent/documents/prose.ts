import { COMMON_PHRASES, PHRASES, type Topic } from "./topics";

const HEADINGS = [
  "Scope",
  "Method",
  "Observations",
  "Winter conditions",
  "Comparison with the design",
  "Sensitivity",
  "Constraints",
  "Alternatives",
  "Open questions",
  "Further work",
];

const SENTENCES = [
  "At {place}, {measure} was {number}% {direction} the design figure in {month}.",
  "The most likely explanation is {cause}, although the records for {thing} are incomplete.",
  "We reviewed {thing} at {place} over {number} days and compared the results with the previous winter.",
  "If the project can {action} before {month}, {measure} should move by about {number}%.",
  "The earlier study made no allowance for {cause}, so its figure for {measure} should be treated with care.",
  "It would be cheaper to {action} now than to revisit {thing} once {place} is connected.",
  "Of the {number} readings taken in {month}, most put {measure} slightly {direction} the forecast.",
  "The operator of {place} has asked that any change to {thing} be agreed {number} weeks in advance.",
  "No clear link was found between {cause} and {measure}, but the sample is small.",
  "One option is to {action}, which would leave {thing} as it is for another {number} months.",
  "The model assumes that {measure} stays within {number}% of its present level.",
  "Because of {cause}, the figures for {place} were left out of the average.",
  "A second review in {month} confirmed that {thing} meets the specification.",
  "The contractor proposes to {action}; this has not yet been priced.",
  "In the worst case considered, {measure} ends up {number}% {direction} plan and {thing} has to be reconsidered.",
  "This matters most at {place}, where there is little room to work around {cause}.",
  "We recommend that the next phase {action} and report on {measure} every month.",
];

const WORDS_PER_SECTION = 420;

/** About `words` words of report-like Markdown. The same seed gives the same text. */
export function composeProse(topic: Topic, words: number, seed: number): string {
  const phrases: Record<string, string[]> = { ...COMMON_PHRASES, ...PHRASES[topic] };
  let state = seed;
  // The Park-Miller generator: Math.random cannot be seeded.
  const below = (limit: number): number => (state = (state * 48271) % 2147483647) % limit;
  const fill = (_: string, slot: string): string => {
    const choices = phrases[slot];
    return choices?.[below(choices.length)] ?? String(3 + below(38));
  };

  const parts: string[] = [];
  let sections = 0;
  for (let written = 0; written < words;) {
    if (written >= sections * WORDS_PER_SECTION) {
      parts.push(`## ${sections + 1}. ${HEADINGS[sections++ % HEADINGS.length] ?? ""}`);
    }
    const unused = [...SENTENCES];
    const sentences = Array.from({ length: 3 + below(4) }, () => unused.splice(below(unused.length), 1));
    const paragraph = sentences
      .flat()
      .join(" ")
      .replace(/\{(\w+)\}/g, fill);
    parts.push(paragraph);
    written += paragraph.split(" ").length;
  }
  return parts.join("\n\n");
}

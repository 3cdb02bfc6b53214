// A synthetic project library. The town, the studies and every figure in them are made up.
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { composeProse } from "./prose";
import type { Topic } from "./topics";

interface Entry {
  id: string;
  title: string;
  topic: Topic;
  words: number;
  cites?: string[];
}

const CATALOGUE: Entry[] = [
  {
    id: "doc-001",
    title: "Heat network: project brief",
    topic: "demand",
    words: 480,
    cites: ["doc-007", "doc-008"],
  },
  {
    id: "doc-002",
    title: "Heat network: options considered",
    topic: "source",
    words: 720,
    cites: ["doc-023"],
  },
  { id: "doc-003", title: "Heat network: phasing", topic: "route", words: 260 },
  { id: "doc-004", title: "Heat network: ownership", topic: "cost", words: 340, cites: ["doc-021"] },
  {
    id: "doc-005",
    title: "Heat network: connection policy",
    topic: "demand",
    words: 220,
    cites: ["doc-022"],
  },
  { id: "doc-006", title: "Heat network: funding round", topic: "cost", words: 300, cites: ["doc-020"] },
  { id: "doc-007", title: "Survey of heating demand", topic: "demand", words: 7300, cites: ["doc-008"] },
  { id: "doc-008", title: "Boiler room inspections", topic: "demand", words: 4100 },
  {
    id: "doc-009",
    title: "Heat pump siting note",
    topic: "source",
    words: 700,
    cites: ["doc-012", "doc-013"],
  },
  { id: "doc-010", title: "Heat pump trial: first winter", topic: "source", words: 2100, cites: ["doc-011"] },
  { id: "doc-011", title: "River temperature and abstraction study", topic: "source", words: 6200 },
  { id: "doc-012", title: "Compressor noise measurements", topic: "source", words: 950 },
  { id: "doc-013", title: "Grid connection study", topic: "source", words: 6700 },
  {
    id: "doc-014",
    title: "Pipe route: preferred line",
    topic: "route",
    words: 850,
    cites: ["doc-015", "doc-016"],
  },
  { id: "doc-015", title: "Ground conditions along the quay", topic: "route", words: 5600 },
  { id: "doc-016", title: "Thermal store sizing", topic: "route", words: 3300 },
  { id: "doc-017", title: "Bridge crossing permit", topic: "route", words: 400 },
  { id: "doc-018", title: "Tariff proposal", topic: "cost", words: 1200, cites: ["doc-020", "doc-022"] },
  { id: "doc-019", title: "Tariff consultation: responses", topic: "cost", words: 1700, cites: ["doc-021"] },
  { id: "doc-020", title: "Whole-life cost model", topic: "cost", words: 7500 },
  { id: "doc-021", title: "Risk register", topic: "cost", words: 1150, cites: ["doc-017"] },
  { id: "doc-022", title: "Metering standard", topic: "demand", words: 280 },
  { id: "doc-023", title: "Lessons from the pilot block", topic: "demand", words: 5300 },
];

/** Writes one Markdown file for each document. Every run writes the same bytes. */
export async function writeLibrary(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true });
  for (const [index, { id, title, topic, words, cites }] of CATALOGUE.entries()) {
    const parts = [
      `# ${title}`,
      "Synthetic document: the text and its figures are generated.",
      ...(cites ? [`See also: ${cites.join(", ")}.`] : []),
      composeProse(topic, words, index + 1),
    ];
    await writeFile(join(folder, `${id}.md`), `${parts.join("\n\n")}\n`);
  }
}

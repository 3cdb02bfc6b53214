// Each run works in a temporary folder of its own, which is kept so that its report can be read.
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const scratchFolder = mkdtempSync(join(tmpdir(), "research-agent-"));
export const documentsFolder = join(scratchFolder, "documents");
export const reportFile = join(scratchFolder, "report.md");

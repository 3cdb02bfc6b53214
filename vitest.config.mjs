import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

const SLOW = ["test/editor/**/*.test.ts", "test/frameworks/*.test.ts", "test/install/**/*.test.ts"];
const NEVER = ["test/agents/**", "**/node_modules/**"];
/** What `npm run test:quick` leaves out besides: tests that start browsers, servers, Python or many commands. */
const NOT_QUICK = [
  "test/{cli,count,examples,export,fuzz,limits,mcp,recorder,runtime,webview}/**",
  "**/{corpus*,python-imports,worker-client}.test.ts",
];

export default defineConfig(({ mode }) => ({
  test: {
    // Vitest would leave a core free, which is half of a small CI machine.
    maxWorkers: Math.min(availableParallelism(), 8),
    projects: [
      {
        test: {
          name: "unit",
          include: ["test/**/*.test.ts"],
          exclude: [...SLOW, ...NEVER, ...(mode === "quick" ? NOT_QUICK : [])],
          isolate: mode !== "quick",
          testTimeout: 60_000,
        },
      },
      {
        // These start editors and frameworks, and install the package.
        test: {
          name: "slow",
          include: SLOW,
          globalSetup: "test/support/install.ts",
          setupFiles: "test/editor/harness/on-failure.ts",
          sequence: { groupOrder: 1 },
          testTimeout: 300_000,
          hookTimeout: 300_000,
          expect: { poll: { timeout: 30_000, interval: 100 } },
        },
      },
    ],
  },
}));

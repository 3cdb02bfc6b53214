import { defineConfig } from "vitest/config";

const SLOW = ["test/editor/**/*.test.ts", "test/frameworks/*.test.ts", "test/install/**/*.test.ts"];

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: "unit",
          include: ["test/**/*.test.ts"],
          exclude: [...SLOW, "test/agents/**", "**/node_modules/**"],
          testTimeout: 60_000,
        },
      },
      {
        // These start editors and frameworks, and package the checkout, so they run alone, after the rest.
        test: {
          name: "slow",
          include: SLOW,
          globalSetup: "test/frameworks/install.ts",
          fileParallelism: false,
          sequence: { groupOrder: 1 },
          testTimeout: 300_000,
          hookTimeout: 300_000,
          expect: { poll: { timeout: 30_000, interval: 100 } },
        },
      },
    ],
  },
});

import { expect, test } from "vitest";
import { LastCommand } from "../../src/extension/runs/last-command";

const LINE = "MY_API_KEY=dummy-key-0123 node agent.js";

function workspace(storageUri, state = new Map(), secrets = new Map(), isLocked = false) {
  const unlocked = (work) => (isLocked ? Promise.reject(new Error("Locked")) : Promise.resolve(work()));
  return new LastCommand({
    storageUri,
    workspaceState: {
      get: (key) => state.get(key),
      update: async (key, value) => (value === undefined ? state.delete(key) : state.set(key, value)),
    },
    secrets: {
      get: (key) => unlocked(() => secrets.get(key)),
      store: (key, value) => unlocked(() => secrets.set(key, value)),
    },
  });
}

test("a command is kept as a secret, for its own workspace", async () => {
  const [state, secrets] = [new Map(), new Map()];
  await workspace("a", state, secrets).save(LINE);

  expect(await workspace("a", state, secrets).read()).toBe(LINE);
  expect(await workspace("b", new Map(), secrets).read()).toBe("");
  expect(state.size).toBe(0);
});

test.each([
  ["moves out of the workspace state", false, 0],
  ["stays while the keychain is locked", true, 1],
])("a command of version 1 %s", async (_name, isLocked, left) => {
  const state = new Map([["record.lastCommand.v1", LINE]]);

  expect(await workspace("a", state, new Map(), isLocked).read()).toBe(LINE);
  expect(state.size).toBe(left);
});

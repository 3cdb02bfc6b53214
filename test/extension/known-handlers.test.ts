import { expect, test, vi } from "vitest";
import { KnownHandlers } from "../../src/extension/live/known-handlers";

test("a live run's tools over budget are each looked for once, and only those found are offered", async () => {
  const feed = [
    { tool: "Bash", overBudget: true },
    { tool: "read", overBudget: true },
    { tool: "read", overBudget: true },
    { tool: "save", overBudget: false },
  ];
  const state = { reading: { status: "ready", summary: { feed } } };
  const search = vi.fn(async (tool) => (tool === "Bash" ? null : "handler"));
  const onChange = vi.fn();
  const handlers = new KnownHandlers(search, onChange);

  expect(handlers.addTo(state).toolHomes).toEqual([]);
  await vi.waitFor(() => expect(onChange).toHaveBeenCalledOnce());
  expect(handlers.addTo(state).toolHomes).toEqual([["read", "handler"]]);
  expect(search.mock.calls).toEqual([["Bash"], ["read"]]);
});

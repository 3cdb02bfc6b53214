import fc from "fast-check";
import { expect, test } from "vitest";
import { changesBetween, withChanges } from "../../src/view/transcript-changes";

const overTheWire = (value) => JSON.parse(JSON.stringify(value));
const transcript = (threads) => ({ format: "synthetic", files: [], warnings: [], threads });

test("a view that applies each change has each state", () => {
  const pool = Array.from({ length: 4 }, (_, tokens) => ({ tokens }));
  const list = fc.array(fc.constantFrom(...pool), { maxLength: 6 });
  const thread = fc.record({ id: fc.constantFrom("main", "a", "b"), turns: list, blocks: list });
  const states = fc.array(fc.uniqueArray(thread, { selector: ({ id }) => id }).map(transcript));
  const property = fc.property(states, (all) => {
    let shown;
    all.forEach((state, step) => {
      shown = withChanges(shown, overTheWire(changesBetween(all[step - 1], state)));
      expect(shown).toEqual(state);
    });
  });
  fc.assert(property, { seed: 1 });
});

test("only new objects are sent, and a view that missed an update says so", () => {
  const [kept, old, changed, added] = ["kept", "old", "changed", "added"].map((label) => ({ label }));
  const state = (...blocks) => transcript([{ id: "main", turns: [], blocks }]);
  const changes = changesBetween(state(kept, old), state(kept, changed, added));
  expect(JSON.stringify(changes).match(/kept|old|"label":"changed|added/g)).toEqual([
    '"label":"changed',
    "added",
  ]);
  expect(() => withChanges(undefined, changes)).toThrow("missing");
});

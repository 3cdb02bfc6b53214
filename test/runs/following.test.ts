import { expect, test } from "vitest";
import { Following } from "../../src/runs/following";

/** Each step is a time in seconds, and the runs that grew in it. The runs are listed as given: the first is the newest. */
function chosen(paths: string[], steps: Array<[number, ...string[]]>) {
  const following = new Following();
  const runs = paths.map((path) => ({ path }));
  return steps.map(([second, ...grown]) => {
    for (const path of grown) following.noteGrowth(path, 1000 * second);
    return following.choose(runs, 1000 * second)?.path;
  });
}

test("a newer file that does not grow gives way to a run that does, until that is idle", () => {
  expect(chosen(["copy", "busy"], [[0], [1, "busy"], [100], [122]]).join()).toBe("copy,busy,busy,copy");
});

test("two agents that write in turn do not flip", () => {
  const steps = [
    [0, "a"],
    [2, "b"],
    [4, "a"],
    [8, "a"],
    [14, "b"],
    [15, "a"],
    [29, "b"],
  ];
  expect(new Set(chosen(["b", "a"], steps))).toEqual(new Set(["a"]));
});

test("a short run that came during a pause gives way within five seconds", () => {
  const steps = [[0, "busy"], [20, "short"], [21, "short"], [23, "busy"], [26]];
  expect(chosen(["short", "busy"], steps).join()).toBe("busy,short,short,short,busy");
});

test("a long run that has ended gives way within thirty seconds", () => {
  const steps = [[0, "old"], [100, "old"], [129, "new"], [130]];
  expect(chosen(["new", "old"], steps).join()).toBe("old,old,old,new");
});

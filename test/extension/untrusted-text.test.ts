import { describe, expect, test } from "vitest";
import { failureTrace } from "../../src/extension/failures";
import { payloadFileName } from "../../src/extension/reading/payload-name";
import { plainLabel, withoutLinks } from "../../src/extension/plain-text";
import { parseViewMessage, requestIdOf } from "../../src/view/view-messages";

describe("a payload's title", () => {
  const result = (label: string, turn = 3) => ({
    kind: "toolResults",
    label,
    firstTurn: turn + 1,
    result: { turn },
  });

  test.for([
    [result("read"), '{"a": 1}', "read (result of turn 3).json"],
    [result("read"), '{"a": 1', "read (result of turn 3).txt"],
    [result("read"), "42", "read (result of turn 3).txt"],
    [result("検索", 0), "[]", "検索 (inherited result).json"],
    [result("../../a\n$(bug)\u202e.sh"), "", "a bug sh (result of turn 3).txt"],
    [result("x".repeat(500)), "", `${"x".repeat(60)} (result of turn 3).txt`],
    [{ kind: "system", label: "", firstTurn: 1 }, "Be brief.", "System prompt (from turn 1).txt"],
  ])("case %#", ([block, text, title]) => {
    expect(payloadFileName(block, text)).toBe(title);
  });
});

describe("a message from the view", () => {
  test("keeps only the fields of its type", () => {
    expect(parseViewMessage({ type: "setBudget", tokens: null, path: "/" })).toEqual({
      type: "setBudget",
      tokens: null,
    });
  });

  test.for([
    null,
    "ready",
    { type: "unknown" },
    { type: "setBudget", tokens: 0 },
    { type: "setBudget", tokens: "2000" },
    { type: "openPayload", threadId: "main", blockId: "length" },
    { type: "getPayload", requestId: 1, threadId: "main", blockId: -1 },
  ])("is refused when it is %j", (message) => {
    expect(parseViewMessage(message)).toBeUndefined();
  });

  test("can be answered even when it is refused", () => {
    expect(requestIdOf({ type: "search", requestId: 7 })).toBe(7);
  });
});

test("the log gets an error's place, but no line of its message", () => {
  const trace = failureTrace(new SyntaxError('Unexpected "secret\n    at secret"'));
  expect(trace).toMatch(/^SyntaxError\n +at .*untrusted-text/);
  expect(trace).not.toContain("secret");
});

test("a notification cannot be given a link", () => {
  expect(withoutLinks('Unknown key "[Fix](command:run)"')).toBe('Unknown key "[Fix] (command:run)"');
});

test("a tool's name in a lens or a message is one short line with no icon or link", () => {
  expect(plainLabel("$(bug)\n[go](command:quit)\u202e")).toBe("$ (bug) [go] (command:quit) ");
  expect(plainLabel("😀".repeat(61))).toBe(`${"😀".repeat(60)}…`);
});

// Synthetic runs whose use is known: the model writes what the test says.
import { expect, test } from "vitest";
import { withUse } from "../../src/reading/with-use";
import { simulate } from "../../src/simulate/simulate";
import { call, open, result, Session, text } from "../support/transcripts";

const lineAt = (n) => `const answer = await lookUp("the entry that is called", ${n});`;
const numbered = (lines) => lines.map((line, at) => `${String(at + 1).padStart(6)}→${line}`).join("\n");
const FILE = numbered(
  Array.from({ length: 1000 }, (_, at) => (at === 799 ? "function checkDailyLimit() {" : lineAt(at + 1))),
);
const edit = (old_string) => call("edit", "Edit", { file_path: "a", old_string, new_string: "" });

/** Turn 1 reads the file. Each further step is one turn's reply, or a function that adds records. */
async function runOf(payload, ...steps) {
  const session = new Session().user("Mend someName.ts");
  session.reply([call("read")], { input: 0 }).user([result("read", payload)]);
  for (const step of steps) {
    if (typeof step === "function") step(session);
    else session.reply([step], { input: 0 }).user(step.id ? [result(step.id, "ok")] : "Go on");
  }
  const [thread] = (await withUse(await open(session.records))).threads;
  return { thread, uses: thread.blocks.flatMap(({ use }) => use ?? []) };
}

test("an edit's old text, a quoted line and a rare name mark their lines, and the last turn", async () => {
  const { uses } = await runOf(
    FILE,
    edit(`${lineAt(10)}\n\t${lineAt(11)}`),
    call("patch", "apply_patch", { input: `@@\n-${lineAt(500)}\n+something else` }),
    text("The fault is in `checkDailyLimit`."),
    text("That is all."),
  );
  expect(uses).toMatchObject([
    {
      lines: 1000,
      usedLines: [
        [10, 11],
        [500, 500],
        [800, 800],
      ],
      lastUsedTurn: 4,
    },
  ]);
});

test("common words, a name that the user gave, and a line that is there twice are no sign", async () => {
  const twice = "return await somethingElse(first, second);".toLowerCase();
  const { uses } = await runOf(
    `${FILE}\nimport "someName.ts"\n${twice}\n${twice}`,
    text("The function in someName.ts"),
    edit(twice),
  );
  expect(uses).toMatchObject([{ usedLines: [], lastUsedTurn: null }]);
});

test("a quote is from the newest result that has it, and from none that has left the window", async () => {
  const readAgain = (session) => session.reply([call("again")], { input: 0 }).user([result("again", FILE)]);
  const startAfresh = (session) => session.user("A new task", { parentUuid: null });
  const { uses } = await runOf(FILE, readAgain, edit(lineAt(7)), startAfresh, edit(lineAt(9)));
  expect(uses.map(({ usedLines }) => usedLines)).toEqual([[], [[7, 7]]]);
});

test.each([
  [3, 0],
  [900, 1],
])("using row %i of one long line of JSON is expected to take %i further call", async (row, calls) => {
  const rows = Array.from({ length: 1000 }, (_, id) => ({ id: `order_${id}_x`, note: "as usual" }));
  const { thread, uses } = await runOf(JSON.stringify({ rows }), text(`It is order_${row}_x.`), text("Done"));
  expect(uses).toMatchObject([{ lines: 1, usedLines: [[1, 1]] }]);
  const { simulated, expected } = simulate(thread, { page: { tokens: 2000, tools: null } });
  expect(expected.turns.length - simulated.turns.length).toBe(calls);
});

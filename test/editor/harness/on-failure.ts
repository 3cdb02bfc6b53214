// Runs before each slow test file.
import { afterEach } from "vitest";
import { Editor } from "./editor";

afterEach(async ({ task }) => {
  if (task.result?.state !== "fail") return;
  for (const editor of Editor.running) console.error(await editor.account());
});

// Runs the CLI's `record` on the editor's own Node.
import { createRequire } from "node:module";
import { shellCommand, TASK_VARIABLE } from "./shell-command";

const [shell = "", line = ""] = (process.env[TASK_VARIABLE] ?? "")
  .split(".")
  .map((text) => Buffer.from(text, "base64url").toString());
Reflect.deleteProperty(process.env, TASK_VARIABLE);
const { argv, env } = shellCommand(shell, line);

// Left set, it would turn any Electron program that the command starts into a bare Node.
delete process.env.ELECTRON_RUN_AS_NODE;
Object.assign(process.env, env);
process.argv.splice(2, Infinity, "record", "--", ...argv);
createRequire(__filename)("./cli.js");

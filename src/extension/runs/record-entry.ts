// Runs the CLI's `record` for a task of the editor.
import { createRequire } from "node:module";
import { shellCommand, TASK_VARIABLE, withoutUpstream } from "./shell-command";

const [shell = "", typed = ""] = (process.env[TASK_VARIABLE] ?? "")
  .split(".")
  .map((text) => Buffer.from(text, "base64url").toString());
Reflect.deleteProperty(process.env, TASK_VARIABLE);
const { flags, line } = withoutUpstream(typed);
const { argv, env } = shellCommand(shell, line);

// Left set, it would turn any Electron program that the command starts into a bare Node.
delete process.env.ELECTRON_RUN_AS_NODE;
Object.assign(process.env, env);
process.argv.splice(2, Infinity, "record", ...flags, "--", ...argv);
createRequire(__filename)("./cli.js");

// Runs the CLI's `record` on the editor's own Node: record.js SHELL LINE, both in base64url.
import { createRequire } from "node:module";
import { shellCommand } from "./shell-command";

const [shell = "", line = ""] = process.argv
  .slice(2)
  .map((text) => Buffer.from(text, "base64url").toString());
const { argv, env } = shellCommand(shell, line);

// Left set, it would turn any Electron program that the command starts into a bare Node.
delete process.env.ELECTRON_RUN_AS_NODE;
Object.assign(process.env, env);
// Under Electron, commander otherwise takes the script's path for the first argument.
Object.assign(process, { defaultApp: true });
process.argv.splice(2, Infinity, "record", "--", ...argv);
createRequire(__filename)("./cli.js");

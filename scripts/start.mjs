// `npm start [-- FILE]`. Nothing may be installed yet, so the TypeScript is loaded only afterwards.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const install = fileURLToPath(new URL("install.mjs", import.meta.url));
const { status } = spawnSync(process.execPath, [install, "--build"], { stdio: "inherit" });
if (status !== 0) process.exit(status ?? 1);

const tsx = await import("tsx/cjs/api");
tsx.require("./start/main.ts", import.meta.url);

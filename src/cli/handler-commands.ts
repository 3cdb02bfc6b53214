// The work is imported on use, so that other commands do not load the parser.
import { Option, type Command } from "commander";
import { FIX_KINDS } from "../handlers/types";
import type { FixOptions } from "./fix";
import { parseTokens } from "./options";

export function addHandlerCommands(program: Command): void {
  program
    .command("handlers")
    .description("find tool handlers in source code, and what is wrong with them")
    .argument("<paths...>", "TypeScript, JavaScript or Python files, or folders of them")
    .option("--json", "print the list as JSON")
    .action(async (paths: string[], options: { json?: boolean }) => {
      const { listHandlers } = await import("./handlers");
      await listHandlers(paths, options.json === true);
    });

  program
    .command("fix")
    .description("rewrite handlers to return one page and a reference to the rest")
    .argument(
      "<paths...>",
      "a TypeScript, JavaScript or Python file; with --all or --update-helper, files or folders",
    )
    .option("--tool <name>", "a tool whose handler is rewritten; may repeat", (name, names?: string[]) => [
      ...(names ?? []),
      name,
    ])
    .addOption(new Option("--all", "rewrite every flagged tool").conflicts("tool"))
    .addOption(
      new Option(
        "--as <kind>",
        "the fix; the preferred one if not given. server pages every tool, with no --tool",
      ).choices([...FIX_KINDS, "server"]),
    )
    .addOption(
      new Option("--page-tokens <n>", "the size of a page; the tool's budget if not given").argParser(
        parseTokens,
      ),
    )
    .addOption(
      new Option("--update-helper", "replace out-of-date helpers, and give their calls the guide").conflicts([
        "tool",
        "all",
        "as",
        "pageTokens",
      ]),
    )
    .option("--write", "change the files instead of printing a diff")
    .action(async (paths: [string, ...string[]], options: FixOptions) => {
      const { fixHandlers, updateHelpers } = await import("./fix");
      await (options.updateHelper ? updateHelpers : fixHandlers)(paths, options);
    });
}

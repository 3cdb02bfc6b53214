import { expect, test } from "vitest";
import { namesServerTool, serverPrefixLength } from "../../src/analysis/tool-names";
import { readClientConfig } from "../../src/mcp/config";
import { unwrapEdits, wrapEdits, wrappedAt } from "../../src/mcp/wrap-edits";

const LAUNCHER = "C:\\bin\\context-budget";

function edited(path, text, change) {
  const config = readClientConfig(path, text, "/home/user");
  const { edits, reason } = change(config, config.servers[0], LAUNCHER);
  const lastFirst = edits?.toSorted((a, b) => b.start - a.start || b.end - a.end);
  return (
    reason ??
    lastFirst.reduce((rest, edit) => rest.slice(0, edit.start) + edit.text + rest.slice(edit.end), text)
  );
}
const fieldsIn = (path, text) => readClientConfig(path, text, "/home/user").servers[0].fields;
const json = (entry) =>
  `{\n  // Mine.\n  "mcpServers": {\n    "a": {\n      ${entry.join("\n      ")}\n    }\n  }\n}\n`;

const FILES = [
  [
    "mcp.json",
    json([
      '"command": "npx",',
      '"args": ["-y", "${input:package}", "--", "x"],',
      '"env": { "KEY": "s3cret" }',
    ]),
  ],
  [
    "mcp.json",
    json([
      '"args": [',
      "  // Why.",
      '  "serve", /* So. */',
      "],",
      '"command": "${env:HOME}\\u002fbin" // Here.',
    ]),
  ],
  ["mcp.json", json(['"command": "server", // Here.', '"type": "stdio"'])],
  ["mcp.json", json(['"command": "server"']).replaceAll("\n", "\r\n")],
  ["mcp.json", json(['"command": "server",', '"env": {},', '"args": []'])],
  ["mcp.json", '{"servers":{"a":{"command":"server"}}}'],
  ["config.toml", "# Mine.\n[mcp_servers.a]\ncommand = 'C:\\server' # Here.\nargs = [\n  'x', # Why.\n]\n"],
  [
    "config.toml",
    '[mcp_servers."a b".env]\nKEY = "s3cret"\n\n[mcp_servers."a b"]\ncommand = "server" # Here.',
  ],
  ["config.toml", '[mcp_servers]\na = { command = "server", env = { KEY = "s3cret" } }\n'],
  ["config.toml", 'mcp_servers.a.command = "server"\r\nmodel = "x"\r\n'],
];

test.each(FILES)("%s, case %#: only the command moves, and the reverse gives the file back", (path, text) => {
  const before = fieldsIn(path, text);
  const wrapped = edited(path, text, wrapEdits);
  expect(fieldsIn(path, wrapped)).toEqual({
    ...before,
    command: LAUNCHER,
    args: ["mcp", "wrap", "--", before.command, ...(before.args ?? [])],
  });
  const comments = (source) => source.match(/(\/\/|\/\*|#) \w+\./g);
  expect(comments(wrapped)).toEqual(comments(text));
  expect(wrapped.replaceAll("\r\n", "").includes("\n")).toBe(text.replaceAll("\r\n", "").includes("\n"));
  expect(edited(path, wrapped, unwrapEdits)).toBe(text);
});

test.each([
  ['"includeTools": ["search"]', ["read_page", "search"]],
  ['"includeTools": ["search", "read_page"]', ["read_result_page", "search", "read_page"]],
  ['"includeTools": ["*"]', ["*"]],
])("%s comes to allow the reader", (list, allowed) => {
  const text = json(['"command": "server",', list]);
  const wrapped = edited("settings.json", text, wrapEdits);
  expect(fieldsIn("settings.json", wrapped).includeTools).toEqual(allowed);
  expect(edited("settings.json", wrapped, unwrapEdits)).toBe(text);
});

test("a wrapper written by hand is known, and another program's is not", () => {
  const byHand = json([
    '"command": "npx",',
    '"args": ["context-budget", "mcp", "wrap", "--exempt", "x", "--", "uvx", "git"]',
  ]);
  expect(fieldsIn("mcp.json", edited("mcp.json", byHand, unwrapEdits))).toEqual({
    command: "uvx",
    args: ["git"],
  });
  expect(wrappedAt({ fields: { command: "other", args: ["mcp", "wrap", "--", "uvx"] } })).toBeUndefined();
});

test.each([
  ['"url": "http://127.0.0.1/mcp"', "stdio bridge"],
  ['"command": "npx -y server"', "holds arguments"],
  ['"command": "server", "args": "--flag"', "not a list"],
])("%s is declined", (entry, reason) => {
  expect(edited("mcp.json", json([entry]), wrapEdits)).toContain(reason);
});

test("a tool's name tells its server, as each agent writes it", () => {
  for (const name of ["mcp__my-db__run_sql", "mcp__my_db__run_sql", "mcp_my-db_run_sql", "my_db__run_sql"])
    expect(namesServerTool(name, "My-DB", "run_sql"), name).toBe(true);
  for (const name of ["mcp__my_db_2__run_sql", "my_db", "run_sql"])
    expect(serverPrefixLength(name, "my-db"), name).toBe(0);
});

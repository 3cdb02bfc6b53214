// A fixed Python module loads in every way that it did before.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { LANGUAGES } from "../runtime/helpers";
import { cli } from "../support/cli";
import { scratchFolder } from "../support/transcripts";

const PYTHON = process.platform === "win32" ? "python" : "python3";

const moduleWith = (imports) => `"""Synthetic."""
${imports}
TOOLS = [{"name": "read", "input_schema": {"type": "object", "properties": {}}}]


def run(name, arguments):
    if name == "read":
        return open(arguments["path"]).read()


print(run("read", {"path": __file__})[:7])
# ${"padding ".repeat(4000)}
`;

const byPath = (name) =>
  `import importlib.util as u; s = u.spec_from_file_location("${name}", "app/tools/notes.py"); s.loader.exec_module(u.module_from_spec(s))`;
const WAYS = {
  "in its package": [".", "-c", "import app.tools.notes"],
  "with -m": [".", "-m", "app.tools.notes"],
  "in its inner package": ["app", "-c", "import tools.notes"],
  "as a script": [".", "app/tools/notes.py"],
  "from a sibling script": [".", "app/tools/main.py"],
  "by its path": [".", "-c", byPath("plugin")],
  "by its path, under a dotted name": [".", "-c", byPath("plugins.notes")],
};
const PACKAGES = { "app/__init__.py": "", "app/tools/__init__.py": "" };
const DB = { "app/db.py": "db = 1", "app/tools/util.py": "def clean(): ..." };
const SECRETS = { "app/tools/secrets.py": "KEY = 'dummy'" };
const OTHER = "raise SystemExit('the wrong module')";

describe.runIf(LANGUAGES.includes("Python"))("a fixed module", () => {
  test.for([
    ["in a package", "", PACKAGES, 7, "app/tools/paging.py"],
    ["in a namespace package", "", {}, 7, "app/tools/paging.py"],
    ["with an absolute import", "from app.db import db", PACKAGES, 4, "app/paging.py"],
    ["with one in a namespace package", "from app.db import db", {}, 4, "app/tools/paging.py"],
    ["with one from the inner package", "from tools.util import clean", PACKAGES, 1, "app/tools/paging.py"],
    ["with an import from above", "from ..db import db", PACKAGES, 2, "app/paging.py"],
    ["with a relative import", "from .util import clean", PACKAGES, 3, "app/tools/paging.py"],
    ["with a sibling's import", "from util import clean", PACKAGES, 2, "app/tools/paging.py"],
    [
      "with an import that may fail",
      "try:\n    from ..db import db\nexcept ImportError:\n    pass",
      PACKAGES,
      7,
      "app/tools/paging.py",
    ],
    [
      "that sets its own path",
      "import sys\nsys.path.insert(0, __file__[:-18] or '.')\nfrom app.db import db",
      PACKAGES,
      7,
      "app/paging.py",
    ],
    ["beside a json.py", "import json", { ...PACKAGES, "app/tools/json.py": "" }, 7, "app/tools/paging.py"],
    ["beside a secrets.py that it uses", "from secrets import KEY", SECRETS, 2, "app/tools/paging.py"],
    [
      "beside one that it uses later",
      "def key():\n    from secrets import KEY\nkey()",
      SECRETS,
      2,
      "app/tools/paging.py",
    ],
    ["beside another paging.py", "", { "app/tools/paging.py": OTHER }, 7, "app/tools/tool_paging.py"],
    ["below another paging.py", "", { "paging.py": OTHER }, 7, "app/tools/tool_paging.py"],
  ])("%s", ([, imports, files, wayCount, helper]) => {
    const project = {
      ...DB,
      ...files,
      "app/tools/main.py": "import notes",
      "app/tools/notes.py": moduleWith(imports),
    };
    const folder = scratchFolder(project);
    const env = { PATH: process.env.PATH, HOME: folder, PYTHONPYCACHEPREFIX: scratchFolder() };
    const run = ([cwd, ...args]) =>
      spawnSync(PYTHON, args, { cwd: join(folder, cwd), env, encoding: "utf8" });
    const ways = Object.entries(WAYS).filter(([, way]) => run(way).status === 0);
    expect(ways).toHaveLength(wayCount);

    expect(cli(folder, "fix", "app/tools/notes.py", "--tool", "read", "--write").status).toBe(0);
    const sources = readdirSync(folder, { recursive: true }).map((name) => name.replaceAll("\\", "/"));
    expect(sources.filter((name) => name.endsWith(".py") && !(name in project))).toEqual([helper]);
    for (const [name, way] of ways) {
      const { stdout, stderr } = run(way);
      expect(stdout.trim(), `${name}: ${stderr}`).toBe("[Page 1");
    }
  });
});

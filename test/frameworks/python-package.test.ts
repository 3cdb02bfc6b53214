// The Python pager as it is generated, installed and type-checked.
import { execFileSync, spawnSync } from "node:child_process";
import { copyFileSync, cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { pythonHelper } from "../../scripts/helpers/python";
import { PYTHON_CONSTANTS, pythonConstants } from "../../scripts/helpers/python-constants";
import { canRun } from "../editor/harness/programs";
import { pythonIn, requireEnvironments } from "./python-environments";
import { RUNTIME, scratchFolder } from "../runtime/helpers";

function packageOf(files) {
  const folder = scratchFolder();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

test("the constants are current: npm run python-constants", () => {
  expect(readFileSync(PYTHON_CONSTANTS, "utf8").replaceAll("\r\n", "\n")).toBe(pythonConstants());
});

test("the helper holds each module once, after those that it imports, through subpackages", () => {
  const folder = packageOf({
    "__init__.py": 'from .inner import B\nfrom .base import A\n\n__all__ = ["A", "B"]\n',
    "base.py": "import re\nfrom typing import cast\n\nA = 1\n",
    "inner/__init__.py": 'from .leaf import B\n\n__all__ = ["B"]\n',
    "inner/leaf.py": "import re\nfrom typing import Any\nfrom ..base import (\n    A,\n)\n\nB = A\n",
  });
  expect(pythonHelper(folder).split(/\n+/).filter(Boolean)).toEqual([
    "from __future__ import annotations",
    "import re",
    "from typing import Any, cast",
    '__all__ = ["A", "B"]',
    "A = 1",
    "B = A",
  ]);
});

test.each([
  ["a name that two modules define", "from .base import B\n\ndef A(): ...\n", "both define A"],
  ["a renamed import", "from .base import A as C\n", "cannot be joined"],
  ["an import inside a function", "def f():\n    from .base import A\n", "cannot be joined"],
])("the build refuses %s", (_, other, message) => {
  const files = { "__init__.py": "from .other import f\n", "base.py": "A = B = 1\n", "other.py": other };
  expect(() => pythonHelper(packageOf(files))).toThrow(message);
});

describe.runIf(canRun("the Python frameworks, which micromamba installs", requireEnvironments))(
  "in Python",
  () => {
    const python = pythonIn("python-frameworks");
    const USE = [
      "async def use() -> tuple[list[int], str]:",
      '    pager = create_pager(store=memory_store(), family="o200k")',
      '    return paginate([1], "run", 500, guide=True), await pager.apaginate("text", scope="one")',
    ].join("\n");
    const useOf = (module) => `from ${module} import create_pager, memory_store, paginate\n${USE}\n`;

    test.each([
      ["mypy", "--strict"],
      ["pyright", "--pythonversion=3.9"],
    ])("the helper and a call to it pass %s %s", (...checker) => {
      const cwd = packageOf({ "use.py": useOf("paging") });
      copyFileSync(join(RUNTIME, "paging.py"), join(cwd, "paging.py"));
      const { status, stdout } = spawnSync(python, ["-m", ...checker, "paging.py", "use.py"], { cwd });
      expect(status, String(stdout)).toBe(0);
    });

    test("pip installs it on 3.9 from a git URL, with its types", () => {
      const [clone, cwd] = [scratchFolder(), packageOf({ "use.py": useOf("context_budget_paging") })];
      for (const name of ["pyproject.toml", "LICENSE", "python"])
        cpSync(name, join(clone, name), { recursive: true });
      const author = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
      for (const step of [["init"], ["add", "."], ["commit", "-m", "Copy"]])
        execFileSync("git", [...author, ...step, "--"], { cwd: clone, stdio: "pipe" });

      const installed = join(cwd, "venv/bin/python");
      const run = (program, ...args) => execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe" });
      run(pythonIn("python-oldest"), "-m", "venv", "venv");
      run(installed, "-m", "pip", "install", `git+file://${clone}`);
      const page = 'import context_budget_paging as it; print(it.paginate("word " * 9000, "run"))';
      expect(run(installed, "-c", page)).toMatch(/^\[Page 1 of \d+\. Next: call run /);
      expect(run(python, "-m", "mypy", "--strict", "--python-executable", installed, "use.py")).toContain(
        "Success",
      );
    });
  },
);

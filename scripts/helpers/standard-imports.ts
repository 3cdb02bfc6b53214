// A helper lies among a project's scripts, whose folder Python searches before its standard library.

const BEFORE = `import os
import sys


def _hiding_modules() -> dict[str, Any]:
    """Unloads a script's own json.py or secrets.py, which would be imported here in place of the standard one."""
    own = os.path.abspath(sys.path[0] if sys.path else "")
    hiding: dict[str, Any] = {}
    try:
        files = [] if own == _STANDARD else os.listdir(own)
    except OSError:
        files = []
    for name, extension in map(os.path.splitext, files):
        is_standard = any(os.path.isfile(os.path.join(_STANDARD, name + end)) for end in (".py", "/__init__.py"))
        if extension != ".py" or not is_standard:
            continue
        loaded = getattr(sys.modules.get(name), "__file__", None) or ""
        if name not in sys.modules or os.path.abspath(loaded) == os.path.join(own, name + extension):
            hiding[name] = sys.modules.pop(name, None)
    return hiding


_STANDARD = os.path.dirname(getattr(os, "__file__", ""))
_HIDING = _hiding_modules()
if _HIDING:
    sys.path.insert(0, _STANDARD)
`;

const AFTER = `if _HIDING:
    sys.path.remove(_STANDARD)
for _name, _module in _HIDING.items():
    sys.modules.pop(_name, None)
    if _module:
        sys.modules[_name] = _module
`;

/** Has the helper's imports reach the standard library, and leaves the project's own as they were. */
export function withStandardImports(helper: string): string {
  const imports = /^(?:(?:import|from(?! __future__)) .*\n)+/m.exec(helper)?.[0];
  if (!imports) throw new Error("The Python helper has no imports.");
  return helper.replace(imports, [BEFORE, imports.replace(/^import (os|sys)\n/gm, ""), AFTER].join("\n"));
}

// Follows what a call names back to a framework: through aliases, subclasses and the project's own modules.
import { isFrom } from "../frameworks/declared/declaration";
import { basesOf, follow, lineageOf } from "../project/follow";
import { bindingOf, loadedBy } from "../syntax/bindings";
import { importOf, isClass, type Import } from "../syntax/constants";
import { asMember, unwrap } from "../syntax/expressions";
import type { Node } from "../syntax/tree";
import { dialectOf, type Maker } from "./makers";

export interface Origin {
  maker: Maker;
  /** The project's own classes on the way, which may take other options. */
  subclasses: Node[];
}

export function originOf(callee: Node): Origin | undefined {
  const { object, name = "" } = asMember(callee) ?? {};
  const isFactory = ({ factories }: Maker): boolean => factories?.includes(name) ?? false;
  if (!object || !dialectOf(callee.file).makers.some(isFactory)) return originOfName(callee);
  const owner = originOfName(object);
  return owner && isFactory(owner.maker) ? owner : undefined;
}

function originOfName(expression: Node): Origin | undefined {
  const name = (expression.is("subscript") && expression.child("value")) || expression;
  // Following every call would parse all that the file imports, so only what is named like a class is followed.
  const node = /(^|\.)_?[A-Z]\w*$/.test(name.text) ? follow(name) : name;
  const subclasses = isClass(node) ? lineageOf(node) : [];
  const roots = isClass(node) ? subclasses.flatMap(basesOf).map((base) => follow(base)) : [node];
  const [maker] = roots.flatMap((root) => makerOf(root) ?? []);
  return maker && { maker, subclasses };
}

function makerOf(node: Node): Maker | undefined {
  const source = importOf(node) ?? takenFromModule(node);
  return dialectOf(node.file).makers.find(({ modules, names }) =>
    source ? modules.test(source.module) && names.includes(source.name) : isFrom(node, modules, ...names),
  );
}

/** `require("m").Name`, `(await import("m")).Name`, and `const { Name } = namespace`. */
function takenFromModule(node: Node): Import | undefined {
  const definition = bindingOf(node)?.definitions[0];
  const { object, name } =
    definition?.kind === "value"
      ? { object: definition.value, name: definition.fields[0] }
      : (asMember(node) ?? {});
  const module = object && (loadedBy(unwrap(object)) ?? importOf(object)?.module);
  return module && name ? { module, name } : undefined;
}

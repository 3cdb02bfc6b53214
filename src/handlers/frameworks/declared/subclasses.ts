// Tools that are written as a subclass of the framework's own.
import { classMember, resolve } from "../../syntax/constants";
import { asCall, entryValue } from "../../syntax/expressions";
import type { Node, SourceFile } from "../../syntax/tree";

/** The classes that extend a base, directly or through other classes of the file. */
export function subclassesOf(file: SourceFile, isBase: (base: Node) => boolean): Node[] {
  const extendsBase = (owner: Node, depth: number): boolean => {
    const heritage =
      owner.child("superclasses") ?? owner.children.find((it) => it.is("class_heritage"))?.children[0];
    return (
      depth > 0 &&
      (heritage?.children ?? []).some((base) => isBase(base) || extendsBase(resolve(base), depth - 1))
    );
  };
  return file.nodesOfType("class_declaration", "class_definition").filter((owner) => extendsBase(owner, 4));
}

/** A field's value, also where it is the default of a Pydantic `Field`, or is passed to `super().__init__`. */
export function fieldOf(owner: Node, field: string): Node | undefined {
  const value = classMember(owner, field);
  const call = value && asCall(value);
  if (call?.name === "Field") return entryValue(call.node, "default") ?? call.args[0];
  const inherited = (): Node | undefined => {
    const calls = classMember(owner, "__init__")?.descendants() ?? [];
    const init = calls.find((node) => asCall(node)?.name === "__init__");
    return init && entryValue(init, field);
  };
  return value ?? inherited();
}

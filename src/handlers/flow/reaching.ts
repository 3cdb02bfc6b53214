import type { Binding, Definition } from "../syntax/bindings";
import type { Node } from "../syntax/tree";

/** One variable often serves every branch of a dispatch. What another branch puts in it cannot reach this one. */
export function reachingDefinitions(use: Node, { definitions }: Binding): Definition[] {
  return definitions.filter(({ name }) => !inSeparateBranches(name, use));
}

export function inSeparateBranches(a: Node, b: Node): boolean {
  const common = a.closest((node) => node.contains(b));
  const [armA, armB] = [a, b].map((node) => common?.children.find((child) => child.contains(node)));
  const isArm = (arm: Node | undefined): boolean =>
    arm !== undefined &&
    (arm.field === "consequence" || arm.field === "alternative" || arm.is("switch_case", "case_clause"));
  if (isArm(armA) && isArm(armB)) return true;
  // A branch that ends in `return` never reaches what follows it.
  const block = a.closest((node) => node.field === "consequence" && node.parent?.is("if_statement") === true);
  return block !== undefined && !block.contains(b) && block.children.at(-1)?.is("return_statement") === true;
}

// A class for each tool, with its name in a field, a getter, a definition or the call of its base's constructor.
import { USE_SERVER } from "../../handler";
import { basesOf, lineageOf } from "../../project/follow";
import { bindingOf } from "../../syntax/bindings";
import { classMember } from "../../syntax/constants";
import { asCall } from "../../syntax/expressions";
import { decoratorsOf, isFunction, returnedBy } from "../../syntax/functions";
import type { Node, SourceFile } from "../../syntax/tree";
import { ownBody } from "../body";
import type { Declaration } from "../declared/declaration";
import { fixedText, TOOL_NAME, type ToolName } from "../declared/names";
import { fieldOf } from "../declared/subclasses";
import { fieldsOf, nameAt } from "./objects";
import { DEFINITION_KEYS, membersOf, NAME_KEYS, runOf, SCHEMA_KEY, toDeclaration } from "./parts";

const NAME_MEMBERS = [...NAME_KEYS, "getName", "get_name", "Name", "NAME", "TOOL_NAME"];
const DEFINITION_MEMBERS = [
  ...DEFINITION_KEYS,
  ...["toolDefinition", "getDefinition", "getToolDefinition", "get_definition", "get_tool_description"],
];

export function toolClasses(file: SourceFile): Declaration[] {
  return file.nodesOfType("class_declaration", "class_definition").flatMap((node) => toolOf(node) ?? []);
}

function toolOf(node: Node): Declaration | undefined {
  const heritage = node.children.find((it) => it.is("class_heritage"))?.text ?? "";
  const bases = [heritage, ...basesOf(node).map(({ text }) => text)].join(" ");
  const title = `${node.child("name")?.text} ${bases}`;
  if (!/tool(?!bar|tip)/i.test(title) || /(Error|Exception|Middleware|Agent)\b/.test(title)) return undefined;

  const passed = passedToBase(node);
  const definitions = [...DEFINITION_MEMBERS.flatMap((key) => valueOf(node, key) ?? []), ...passed];
  const definition = definitions.map((it) => fieldsOf(it)).find((fields) => fields.has("name"));
  const given = [
    ...NAME_MEMBERS.flatMap((key) => valueOf(node, key) ?? []),
    definition?.get("name"),
    passed[0],
    ...decoratorsOf(node).flatMap(
      (it) => (/tool/i.test(asCall(it)?.name ?? "") && asCall(it)?.args[0]) || [],
    ),
  ].find((it) => it && TOOL_NAME.test(fixedText(it) ?? ""));
  const name = given ? nameAt(given, node) : derivedName(node);
  if (!name) return undefined;

  const members = membersOf(node);
  const schemaKey = members.find((key) => SCHEMA_KEY.test(key));
  const schema =
    [...(definition ?? [])].find(([key]) => SCHEMA_KEY.test(key))?.[1] ??
    (schemaKey ? valueOf(node, schemaKey) : undefined);
  // A drawing tool has a name and a handler too, but tells no model about itself.
  const isDescribed =
    schema ?? (!given || passed.length > 1 || /description|\btool_?name\b/i.test(node.text) || definition);
  const run = isDescribed ? runOf(node) : undefined;
  if (!run) return undefined;
  const method = run.child("name")?.text ?? "";
  const isCalledHere =
    ["this", "self"].some((own) => node.text.includes(`${own}.${method}(`)) || isExtendedHere(node);
  const obstacle = !node.contains(run)
    ? `its code is in a class that other tools may use too. ${USE_SERVER}`
    : isCalledHere
      ? `other code uses ${method} too, and would get pages`
      : undefined;
  const hasOutputSchema = members.some((key) => /^output_?schema$/i.test(key));
  return { ...toDeclaration({ node, name, body: ownBody(run), schema, obstacle }), hasOutputSchema };
}

/** Where a base class works the name out from the class's own, as `ReadFileTool` gives `read_file`. */
function derivedName(owner: Node): ToolName | undefined {
  const anchor = owner.child("name");
  const rule = lineageOf(owner)
    .slice(1)
    .flatMap((base) => membersOf(base).flatMap((key) => (/name/i.test(key) && classMember(base, key)) || []))
    .find(({ text }) => /\b(cls|__class__)\.__name__|\bconstructor\.name\b/.test(text))?.text;
  if (!anchor || !rule || !owner.contains(runOf(owner) ?? owner.file.root)) return undefined;
  const short = /["'/]Tool\b/.test(rule) ? anchor.text.replace(/Tool$/, "") : anchor.text;
  const text = /lower|snake/i.test(rule) ? short.replace(/(?<!^)[A-Z]/g, "_$&").toLowerCase() : short;
  return { text, anchor, isUnknown: true };
}

function isExtendedHere(owner: Node): boolean {
  const name = owner.child("name");
  const references = (name && bindingOf(name)?.references) ?? [];
  return references.some(
    ({ parent }) => parent?.is("extends_clause") === true || parent?.field === "superclasses",
  );
}

/** A field's value, or what a getter or a method returns. */
function valueOf(owner: Node, key: string): Node | undefined {
  const value = fieldOf(owner, key);
  return value && isFunction(value) ? returnedBy(value)[0] : value;
}

function passedToBase(owner: Node): Node[] {
  const constructor = classMember(owner, "constructor") ?? classMember(owner, "__init__");
  const calls = constructor?.descendants().flatMap((it) => asCall(it) ?? []) ?? [];
  return calls.find(({ callee }) => /^super(\(\)\.__init__)?$/.test(callee.text))?.args ?? [];
}

// Gives the JavaScript helpers the types of the TypeScript one: as declarations for the package, as JSDoc for a copy.
import ts from "typescript";

const parse = (text: string): ts.SourceFile =>
  ts.createSourceFile("paging.ts", text, ts.ScriptTarget.Latest, true);

export function declarationsOf(source: string): string {
  const compilerOptions = { target: ts.ScriptTarget.ES2020, strict: true };
  return ts.transpileDeclaration(source, { compilerOptions }).outputText;
}

const printer = ts.createPrinter({ removeComments: true });
const printed = (node: ts.Node): string =>
  printer.printNode(ts.EmitHint.Unspecified, node, node.getSourceFile()).replace(/\s*\n\s*/g, " ");
const listed = (nodes: readonly ts.Node[] = [], separator = ", "): string =>
  nodes.map(printed).join(separator);

function typedefOf(node: ts.InterfaceDeclaration | ts.TypeAliasDeclaration): string {
  const templates = (node.typeParameters ?? []).map(({ constraint, name }) =>
    constraint ? `@template {${printed(constraint)}} ${name.text}` : `@template ${name.text}`,
  );
  const parts = ts.isInterfaceDeclaration(node)
    ? [...(node.heritageClauses?.[0]?.types ?? []).map(printed), `{ ${listed(node.members, " ")} }`]
    : [printed(node.type)];
  return `/** ${[...templates, `@typedef {${parts.join(" & ")}} ${node.name.text}`].join("\n * ")} */\n`;
}

/** Types each exported function where it stands. The types that they name go last. */
export function withJsDoc(script: string, declarations: string): string {
  const { statements } = parse(declarations);
  const signatures = new Map(statements.filter(ts.isFunctionDeclaration).map((it) => [it.name?.text, it]));
  const typed = parse(script)
    .statements.filter(ts.isFunctionDeclaration)
    .reduceRight((text, node) => {
      const declared = signatures.get(node.name?.text);
      if (!declared?.type) return text;
      const generics = declared.typeParameters ? `<${listed(declared.typeParameters)}>` : "";
      const tag = ` * @type {${generics}(${listed(declared.parameters)}) => ${printed(declared.type)}}\n */\n`;
      const start = node.getStart(undefined, true);
      const words = text.slice(start, node.getStart()).replace(/^\/\*\*\s*\*? ?|\s*\*\/\s*$/g, "");
      return `${text.slice(0, start)}/**\n${words && ` * ${words}\n`}${tag}${text.slice(node.getStart())}`;
    }, script);
  const types = statements.filter((it) => ts.isInterfaceDeclaration(it) || ts.isTypeAliasDeclaration(it));
  return `${typed}\n${types.map(typedefOf).join("")}`;
}

// Moves a call to `client.beta.messages`, with all in its file that must follow.
import { Refusal } from "../handler";
import { importsOf } from "../syntax/bindings";
import { insert, type Edit } from "../syntax/edits";
import { asMember } from "../syntax/expressions";
import type { SourceFile } from "../syntax/tree";
import { importsSdk, messagesCalls, SDK_MODULE, type MessagesCall } from "./calls";
import { isExported, replyEscapes } from "./escapes";
import { moveTypes } from "./move-types";
import { hasOwnStopReasons, refuseIfOthersBreak } from "./neighbours";

export function moveToBeta(call: MessagesCall, isInWorkspace: boolean): { edits: Edit[]; notes: string[] } {
  const { file } = call.node;
  const types = moveTypes(file);
  // Typed code cannot pass beta messages to a stable call, nor test a stable reply against a beta class.
  const movesAll = file.language === "typescript" || types.edits.length > 0;
  const calls = movesAll ? messagesCalls(file).filter(({ isBeta }) => !isBeta) : [call];
  calls.forEach(refuseUnsureClient);
  if (movesAll) refuseOtherUses(file, calls);
  if (file.language === "typescript") refuseClosedUnions(file);
  const shared = { replies: replyEscapes(file, calls), types: types.uses.some(isExported) };
  refuseIfOthersBreak(file, shared, isInWorkspace);

  const moves = calls.map(({ resource }) => insert(resource.end - "messages".length, "beta."));
  const notes = [
    ...(types.edits.length > 0 ? ["The file's message types are now the SDK's beta ones."] : []),
    ...(calls.length > 1
      ? ["Its other calls moved to the beta namespace too, with the same arguments."]
      : []),
  ];
  return { edits: [...moves, ...types.edits], notes };
}

function refuseUnsureClient({ client, clientKind, node: { file } }: MessagesCall): void {
  const hasCloudClient =
    importsOf(file).some(({ module }) => SDK_MODULE.test(module) && module.includes("-sdk")) ||
    /Anthropic(Bedrock|Vertex|Foundry|AWS|Google)/.test(file.text);
  if (clientKind === "cloud" || (clientKind === "unknown" && hasCloudClient))
    throw new Refusal("The client may be for a cloud platform, whose beta namespace has other methods.");
  if (clientKind === "unknown" && !importsSdk(file))
    throw new Refusal(`${client.text} is made in another file, so it may not be Anthropic's own client.`);
}

/** Batches, `parse`, a raw response or `typeof client.messages.create` would keep the stable types. */
function refuseOtherUses(file: SourceFile, calls: MessagesCall[]): void {
  const clients = new Set(calls.map(({ client }) => client.text));
  const other = file.nodesOfType("member_expression", "attribute").find((node) => {
    const { name = "", object = node } = asMember(node) ?? {};
    const isResource = /^(messages|with_\w+_response)$/.test(name) && clients.has(object.text);
    return isResource && !calls.some(({ resource }) => resource === node);
  });
  if (other)
    throw new Refusal(
      `Line ${file.lineAt(other.start)} uses ${other.text} in a way that cannot be moved with it.`,
    );
}

/** A beta reply has more kinds of block, and more reasons to stop. */
function refuseClosedUnions(file: SourceFile): void {
  const isExhaustive = /(:|satisfies)\s*never\s*[=;)]|\bassert(Never|Unreachable)\(/.test(file.text);
  const isKeyed = /(Record<|\bin )[\w.<]*(StopReason|\[["'](type|stop_reason)["']\])/.test(file.text);
  if (isExhaustive || isKeyed || hasOwnStopReasons(file.text))
    throw new Refusal("This file may list every kind of block or stop reason, and a beta reply has more.");
}

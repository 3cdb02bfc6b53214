/** A notification turns `[text](command:…)` into a link that runs the command. Text from a file must not do that. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "] (");
}

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { CopyLine } from "../../src/analysis/rules/rule";
import { useHost } from "../host/host";
import { Button } from "../toolkit";

export function LineToCopy({ where, text }: CopyLine): VNode {
  const host = useHost();
  const [isCopied, setCopied] = useState(false);
  const copy = (): void => {
    host.copy(text);
    setCopied(true);
  };
  return (
    <div class="line-to-copy">
      <span>
        <span class="muted">In {where}: </span>
        <code>{text}</code>
      </span>
      <Button label={`Copy the line for ${where}`} testId="copy-line" onClick={copy}>
        {isCopied ? "Copied" : "Copy"}
      </Button>
    </div>
  );
}

import type { VNode } from "preact";
import { exactTokens, plural } from "../../src/analysis/wording";
import type { Warning } from "../../src/model/transcript";
import { Icon } from "../common/icon";
import { useHost } from "../host/host";

const MOST_WARNINGS = 200;

/** What the view does not show of the file. */
export function Notices({ warnings }: { warnings: Warning[] }): VNode {
  return (
    <>
      {!useHost().hasText && (
        <p class="notice muted">
          <Icon name="info" /> This page was written without message text. <code>--include-text</code> adds
          it.
        </p>
      )}
      {warnings.length > 0 && (
        <details class="notice" data-testid="warnings">
          <summary>
            <Icon name="warning" /> {plural(warnings.length, "warning")} while reading the file
          </summary>
          <ul tabIndex={0} aria-label="Warnings">
            {warnings.slice(0, MOST_WARNINGS).map(({ line, message }) => (
              <li>
                {line !== undefined && <span class="muted">Line {line}: </span>}
                {message}
              </li>
            ))}
            {warnings.length > MOST_WARNINGS && (
              <li class="muted">and {exactTokens(warnings.length - MOST_WARNINGS)} more</li>
            )}
          </ul>
        </details>
      )}
    </>
  );
}

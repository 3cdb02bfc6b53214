import type { VNode } from "preact";
import { exactTokens, plural } from "../../src/analysis/wording";
import type { ViewDocument } from "../../src/view/protocol";
import { FailedCallsNotice } from "../common/failed-calls";
import { Icon } from "../common/icon";
import { useHost } from "../host/host";

const MOST_WARNINGS = 200;

/** What the view does not show of the file. */
export function Notices({ document }: { document: ViewDocument }): VNode {
  const { warnings, failedCalls } = document.transcript;
  return (
    <>
      {document.outOfDate !== undefined && (
        <p class="notice out-of-date" role="alert" data-testid="out-of-date">
          <Icon name="warning" /> <strong>These figures are out of date.</strong> {document.outOfDate} The
          chart updates when the file can be read again.
        </p>
      )}
      <FailedCallsNotice failed={failedCalls} />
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

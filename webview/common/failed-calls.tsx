import type { VNode } from "preact";
import { failedCallsText } from "../../src/analysis/failed-calls";
import type { FailedCalls } from "../../src/model/transcript";
import { Icon } from "./icon";

export function FailedCallsNotice({ failed }: { failed: FailedCalls | undefined }): VNode | null {
  return failed ? (
    <p class="notice" role="status" data-testid="failed-calls">
      <Icon name="warning" /> {failedCallsText(failed)}
    </p>
  ) : null;
}

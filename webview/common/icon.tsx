import back from "@vscode/codicons/src/icons/arrow-left.svg";
import previous from "@vscode/codicons/src/icons/chevron-left.svg";
import next from "@vscode/codicons/src/icons/chevron-right.svg";
import descending from "@vscode/codicons/src/icons/arrow-small-down.svg";
import ascending from "@vscode/codicons/src/icons/arrow-small-up.svg";
import close from "@vscode/codicons/src/icons/close.svg";
import error from "@vscode/codicons/src/icons/error.svg";
import info from "@vscode/codicons/src/icons/info.svg";
import search from "@vscode/codicons/src/icons/search.svg";
import warning from "@vscode/codicons/src/icons/warning.svg";
import zoomIn from "@vscode/codicons/src/icons/zoom-in.svg";
import zoomOut from "@vscode/codicons/src/icons/zoom-out.svg";
import type { VNode } from "preact";

const ICONS = {
  ascending,
  back,
  close,
  descending,
  error,
  info,
  next,
  previous,
  search,
  warning,
  zoomIn,
  zoomOut,
};

export function Icon({ name }: { name: keyof typeof ICONS }): VNode {
  return <span class={`icon icon-${name}`} aria-hidden dangerouslySetInnerHTML={{ __html: ICONS[name] }} />;
}

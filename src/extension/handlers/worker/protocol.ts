import type { Fix, FixRequest, HandlerInfo } from "../../../handlers/types";

export interface SearchScope {
  folders: { path: string; excludes: string[] }[];
  /** The text of files with unsaved changes, by path. */
  unsaved: Map<string, string>;
}

/** Where a tool's name is written. Lines and columns count from 1. */
export interface HandlerPlace extends Pick<HandlerInfo, "tool" | "framework"> {
  path: string;
  line: number;
  column: number;
}

export interface HandlerMethods {
  inspect: (path: string, text: string) => Promise<HandlerInfo[]>;
  fixes: (path: string, text: string, request: FixRequest) => Promise<Fix[]>;
  /** The handlers that a tool's name in a transcript may mean. */
  search: (name: string, scope: SearchScope) => Promise<HandlerPlace[]>;
}

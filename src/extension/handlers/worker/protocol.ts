import type { EditingOffer, EditingRequest } from "../../../handlers/context-editing/offers";
import type { Span } from "../../../handlers/syntax/tree";
import type {
  CreationInfo,
  CreationPlace,
  Fix,
  FixRequest,
  HandlerInfo,
  HelperUpdate,
  Offer,
  ServerFixRequest,
} from "../../../handlers/types";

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
  inspect: (path: string, text: string, unsaved: SearchScope["unsaved"]) => Promise<HandlerInfo[]>;
  fixes: (path: string, text: string, request: FixRequest) => Promise<Fix[]>;
  helperUpdate: (path: string, text: string) => Promise<HelperUpdate | undefined>;
  creations: (path: string, text: string) => Promise<CreationInfo[]>;
  creationsNear: (path: string, framework: string) => Promise<CreationPlace[]>;
  serverFix: (path: string, text: string, request: ServerFixRequest) => Promise<Offer | undefined>;
  /** The handlers that a tool's name in a transcript may mean. */
  search: (name: string, scope: SearchScope) => Promise<HandlerPlace[]>;
  editingOffers: (
    path: string,
    text: string,
    request: EditingRequest,
    scope: SearchScope,
  ) => Promise<EditingOffer[]>;
  /** It reads no other file, so it may be asked whenever the cursor moves. */
  hasCallAt: (path: string, text: string, at: Span) => Promise<boolean>;
  /** Every call in the workspace that has no context editing yet. */
  findCalls: (request: EditingRequest, scope: SearchScope) => Promise<Array<EditingOffer & { path: string }>>;
}

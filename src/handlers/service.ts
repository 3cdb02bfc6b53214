import { join } from "node:path";
import { diagnose, flowOf } from "./diagnose";
import { findHandlers, handlerAt, mayHoldTools } from "./find";
import { fixesFor } from "./rewrite/fixes";
import { parserFor, type Parse } from "./syntax/parser";
import type { Fix, FixRequest, HandlerInfo } from "./types";

/** Finds, diagnoses and rewrites the tool handlers in a source file. It never writes to the disk. */
export class HandlerService {
  /** `assets` is the folder that holds wasm/ and runtime/. */
  constructor(private readonly assets: string) {}

  async inspect(path: string, text: string): Promise<HandlerInfo[]> {
    if (!mayHoldTools(text)) return [];
    return findHandlers((await this.parser(path))(text)).map(diagnose);
  }

  /** The preferred fix is first. There are none where there is no function, or it is paged already. */
  async fixes(path: string, text: string, { offset, tool, pageTokens }: FixRequest): Promise<Fix[]> {
    const parse = await this.parser(path);
    const handler = handlerAt(parse(text), offset, tool);
    if (!handler || flowOf(handler).isPaged) return [];
    return fixesFor(handler, { parse, pageTokens, runtimeFolder: join(this.assets, "runtime") });
  }

  private parser(path: string): Promise<Parse> {
    return parserFor(path, join(this.assets, "wasm"));
  }
}

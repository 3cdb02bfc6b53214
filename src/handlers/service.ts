import { join } from "node:path";
import { diagnose, flowOf } from "./diagnose";
import { findHandlers, handlerAt, mayHoldTools } from "./find";
import { madeAtRunTime, TAKES_TOOLS } from "./frameworks/run-time";
import { headerOf } from "./helper/header";
import { helperUpdateFor } from "./helper/update";
import { withoutIgnored } from "./ignore-comments";
import { Project } from "./project/project";
import { fixesFor } from "./rewrite/fixes";
import { asPaged, isBoundBeside, runs } from "./server-fix/coverage";
import { findCreations, infoOf } from "./server-fix/creations";
import { MAY_CREATE } from "./server-fix/makers";
import { creationsNear, type ListSources } from "./server-fix/nearby";
import { serverFixFor } from "./server-fix/server-fix";
import { servedPagedIn } from "./server-fix/serving";
import type { Texts } from "./syntax/tree";
import type {
  CreationInfo,
  CreationPlace,
  Fix,
  FixRequest,
  HandlerInfo,
  HelperUpdate,
  Offer,
  RunTimePlace,
  ServerFixRequest,
} from "./types";

/** Finds, diagnoses and rewrites the tool handlers in a source file. It never writes to the disk. */
export class HandlerService {
  readonly project: Project;

  /** `assets` is the folder that holds wasm/ and runtime/. */
  constructor(private readonly assets: string) {
    this.project = new Project(join(assets, "wasm"));
  }

  async inspect(path: string, text: string, unsaved?: Texts): Promise<HandlerInfo[]> {
    if (!mayHoldTools({ path, text, project: this.project }) || headerOf(text)) return [];
    const file = await this.project.open(path, text, unsaved);
    const creations = /paging/.test(text) ? findCreations(file).map(infoOf) : [];
    const isServedPaged = servedPagedIn(file);
    return findHandlers(file).map((handler) => {
      const info = diagnose(handler);
      const isBound = isBoundBeside(info, creations) || isServedPaged(handler);
      return withoutIgnored(handler, isBound ? asPaged(info) : info);
    });
  }

  /** Where the file makes tools that have no name in the code, and so no verdict. */
  async runTimePlaces(path: string, text: string): Promise<RunTimePlace[]> {
    if ((!mayHoldTools({ path, text, project: this.project }) && !TAKES_TOOLS.test(text)) || headerOf(text))
      return [];
    const file = await this.project.open(path, text);
    return madeAtRunTime(file).map(({ start, end }) => ({
      line: file.lineAt(start),
      anchor: { start, end },
    }));
  }

  /** The preferred fix is first. There are none where there is no function, or it is paged already. */
  async fixes(path: string, text: string, request: FixRequest): Promise<Fix[]> {
    const { offset, tool, pageTokens, only, unsaved } = request;
    const handler = handlerAt(await this.project.open(path, text, unsaved), offset, tool);
    const parse = this.project.parserFor(path);
    if (!handler || flowOf(handler).isPaged) return [];
    return fixesFor(handler, { parse, pageTokens, runtimeFolder: join(this.assets, "runtime") }, only);
  }

  /** Where the file creates a server, or an agent with tools. A mounted server is a part of its parent. */
  async creations(path: string, text: string): Promise<CreationInfo[]> {
    if (!MAY_CREATE.test(text) || headerOf(text)) return [];
    const creations = findCreations(await this.project.open(path, text));
    return creations.filter(({ mountedIn }) => !mountedIn).map(infoOf);
  }

  /** The creations nearest to a file in its package, which may run its tools of this framework. */
  creationsNear(path: string, sourcesUnder: ListSources, framework?: string): Promise<CreationPlace[]> {
    return creationsNear(path, sourcesUnder, async (other, text) =>
      (await this.creations(other, text)).filter((it) => !framework || runs(it, { framework })),
    );
  }

  /** Undefined where nothing is created, or all of it pages its tools already. */
  async serverFix(path: string, text: string, request: ServerFixRequest): Promise<Offer | undefined> {
    const { budgets, line, framework } = request;
    const parse = this.project.parserFor(path);
    const chosen = findCreations(await this.project.open(path, text)).filter((creation) => {
      const info = infoOf(creation);
      return (line ?? info.line) === info.line && (!framework || runs(info, { framework }));
    });
    return serverFixFor(chosen, { parse, budgets, runtimeFolder: join(this.assets, "runtime") });
  }

  /** For a helper, or a file that imports one. Undefined when nothing is out of date. */
  async helperUpdate(path: string, text: string): Promise<HelperUpdate | undefined> {
    if (!text.includes("paging")) return undefined;
    return helperUpdateFor(await this.project.open(path, text), join(this.assets, "runtime"));
  }
}

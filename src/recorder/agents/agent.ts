import type { IncomingHttpHeaders } from "node:http";
import type { Environment } from "../upstreams";

export interface Agent {
  /** The format of its own log. */
  id: string;
  name: string;
  /** The name of its command. */
  program: string;
  /** In the name of its package, and in the path of any script or binary of it. */
  package: RegExp;
  userAgent: RegExp;
  /** For an agent that reads no base URL from its environment. `args` are those after its own name. */
  redirect?(args: string[], env: Environment, proxyFor: ProxyFor): Promise<Redirect>;
  /** What to set when it ran and no call was seen. */
  whenUnseen: string;
  /** By exit status: what to set when it would not start behind the recorder. */
  whenRefusing?: Partial<Record<number, string>>;
}

/** Gives a base URL that stands for `own`, or for what `pick` chooses for a request. `--upstream` overrules both. */
export type ProxyFor = (
  own: URL,
  pick?: (headers: IncomingHttpHeaders) => URL | undefined,
) => Promise<string>;

export interface Redirect {
  args: string[];
  cleanUp?: () => Promise<void>;
}

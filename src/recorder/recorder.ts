import type { FailedCalls } from "../model/transcript";
import type { Agent, ProxyFor, Redirect } from "./agents/agent";
import { agentIn } from "./agents/known";
import { CallLog } from "./call-log";
import { startProxy, type Proxy } from "./proxy";
import { commandName, RecordingFile } from "./recording-file";
import { namedRoute, routeFor, type Route } from "./route";
import { Secrets } from "./secrets";
import { RECORDER_VARIABLE } from "./stand-in";
import { inPlaceOf, supportingVariables, upstreamsFor, type Environment } from "./upstreams";

export interface RecorderOptions {
  command: string[];
  folder: string;
  env: Environment;
  out?: string;
  upstream?: string;
  /** Hears of each problem once. */
  tell: (message: string) => void;
}

export interface Recorder {
  path: string;
  /** Known if the command names it. */
  agent: Agent | undefined;
  /** The caller runs this, which may have more arguments than were given, with `variables` added to its environment. */
  command: string[];
  variables: Record<string, string>;
  /** Ends the calls still open. A recording with no call is removed, unless `out` named it. */
  stop(): Promise<Tally>;
}

export interface Tally {
  /** Of any kind. */
  requests: number;
  /** Model calls, failed ones included. */
  calls: number;
  failedCalls: FailedCalls | undefined;
  isComplete: boolean;
}

/** Starts one proxy for each base URL, all writing to one recording. */
export async function startRecorder(options: RecorderOptions): Promise<Recorder> {
  const { env, out, command, upstream: flag } = options;
  const upstreams = upstreamsFor(env, flag);
  const told = new Set<string>();
  const tell = (message: string): void => {
    if (!told.has(message)) options.tell(message);
    told.add(message);
  };
  const secrets = new Secrets(env, Object.values(upstreams), command);
  const { agent, at = 0 } = agentIn(command) ?? {};
  const name = agent?.program ?? commandName(command);
  const file = RecordingFile.create(options.folder, name, out);
  const log = new CallLog((line) => file.append(line), secrets, tell);
  log.start(name, agent?.id);

  const proxies: Proxy[] = [];
  const serve = async (route: Route): Promise<string> => {
    const proxy = await startProxy(route, {
      call: (request) => log.observe(request, route.basePath.replace(/\/$/, "")),
      unreachable: ({ origin }, cause) => tell(`Cannot reach ${origin}: ${cause}.`),
    });
    proxies.push(proxy);
    return proxy.origin + route.basePath;
  };
  const proxyFor: ProxyFor = (own, pick) => {
    secrets.addFromUrl(own);
    return serve(flag === undefined ? namedRoute(own, pick) : namedRoute(inPlaceOf(own, flag)));
  };
  let redirect: Redirect | undefined;
  const stop = async (remove = out === undefined): Promise<Tally> => {
    await Promise.all(proxies.map((proxy) => proxy.close()));
    const { requests, calls, failedCalls } = log;
    try {
      file.close({ remove: remove && calls === 0 });
      await redirect?.cleanUp?.();
    } catch (error) {
      tell(`Cannot close the recording: ${(error as Error).message}`);
    }
    return { requests, calls, failedCalls, isComplete: !log.isBroken };
  };

  const variables = supportingVariables(env);
  try {
    for (const [variable, upstream] of Object.entries(upstreams))
      variables[variable] = await serve(
        routeFor(variable, upstream, flag === undefined ? env[variable] : undefined),
      );
    redirect = await agent?.redirect?.(command.slice(at + 1), env, proxyFor);
  } catch (error) {
    await stop(true);
    throw error;
  }
  variables[RECORDER_VARIABLE] = proxies[0]?.origin ?? "";
  return {
    path: file.path,
    agent,
    command: redirect ? [...command.slice(0, at + 1), ...redirect.args] : command,
    variables,
    stop: () => stop(),
  };
}

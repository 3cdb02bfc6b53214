import { CallLog } from "./call-log";
import { startProxy } from "./proxy";
import { commandName, RecordingFile } from "./recording-file";
import { Secrets } from "./secrets";
import { routeFor } from "./route";
import { prefixOf, supportingVariables, upstreamsFor, type Environment } from "./upstreams";
import { RECORDER_VARIABLE } from "./stand-in";

export interface RecorderOptions {
  /** Names the recording. The caller runs it. */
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
  /** Add these to the command's environment. */
  variables: Record<string, string>;
  /** Ends the calls still open. A recording with no call is removed, unless `out` named it. */
  stop(): Promise<{ calls: number; isComplete: boolean }>;
}

/** Starts one proxy for each provider, both writing to one recording. */
export async function startRecorder(options: RecorderOptions): Promise<Recorder> {
  const { env, out } = options;
  const upstreams = upstreamsFor(env, options.upstream);
  const told = new Set<string>();
  const tell = (message: string): void => {
    if (!told.has(message)) options.tell(message);
    told.add(message);
  };
  const secrets = new Secrets(env, Object.values(upstreams), options.command);
  const command = commandName(options.command);
  const file = RecordingFile.create(options.folder, command, out);
  const log = new CallLog((line) => file.append(line), secrets, tell);
  log.start(command);

  const variables = supportingVariables(env);
  const proxies = await Promise.all(
    Object.entries(upstreams).map(async ([variable, upstream]) => {
      const route = routeFor(variable, upstream, options.upstream === undefined ? env[variable] : undefined);
      const proxy = await startProxy(upstream, route.pathFor, {
        call: (request) => log.observe(request, prefixOf(upstream)),
        unreachable: (cause) => tell(`Cannot reach ${upstream.origin}: ${cause}.`),
      });
      variables[variable] = proxy.origin + route.basePath;
      return proxy;
    }),
  );
  variables[RECORDER_VARIABLE] = proxies[0]?.origin ?? "";
  return {
    path: file.path,
    variables,
    stop: async () => {
      await Promise.all(proxies.map((proxy) => proxy.close()));
      try {
        file.close({ remove: log.calls === 0 && out === undefined });
      } catch (error) {
        tell(`Cannot close the recording: ${(error as Error).message}`);
      }
      return { calls: log.calls, isComplete: !log.isBroken };
    },
  };
}

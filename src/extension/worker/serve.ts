// A worker thread's end of the line.
import { parentPort } from "node:worker_threads";
import { InputError } from "../../model/input-error";
import type { Api, WorkerMessage, WorkerRequest } from "./protocol";

export function post(message: WorkerMessage): void {
  parentPort?.postMessage(message);
}

export function serve<Methods extends Api<Methods>>(methods: Methods): void {
  async function answer({ id, method, args }: WorkerRequest<Methods>): Promise<void> {
    try {
      const value: unknown = await Reflect.apply(methods[method], undefined, args);
      post({ type: "answer", id, value });
    } catch (error) {
      post({ type: "error", id, error, isInputError: error instanceof InputError });
    }
  }
  parentPort?.on("message", (request: WorkerRequest<Methods>) => void answer(request));
}

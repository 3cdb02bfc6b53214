// A worker thread's end of the line.
import { parentPort } from "node:worker_threads";
import { createBirpc, type BirpcReturn } from "birpc";
import { InputError } from "../../model/input-error";

/** What a worker may tell its host unasked. */
export interface ProgressEvents {
  onProgress: (fraction: number) => void;
}

/** An error loses its class between threads, so an InputError travels as this. */
export interface Refusal {
  refusal: string;
}

/** Answers the host's calls. Gives the way to send it events: `$callEvent`. */
export function serve<Methods extends object, Events extends object = ProgressEvents>(
  methods: Methods,
): BirpcReturn<Events, Methods, false> {
  return createBirpc<Events, Methods, false>(methods, {
    proxify: false,
    post: (message) => parentPort?.postMessage(message),
    on: (receive) => void parentPort?.on("message", receive),
    resolver:
      (_name, method) =>
      (...args: unknown[]) =>
        new Promise((resolve) => resolve(method(...args))).catch((error: unknown) => {
          const thrown: unknown = error instanceof InputError ? { refusal: error.message } : error;
          throw thrown;
        }),
  });
}
